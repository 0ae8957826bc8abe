/* The registry of importers: from a filled bundle to finished reports. */
#pragma once

#include "import/bundle/bundle.h"

/* Each may be NULL. They are laid over what the reports themselves say. */
typedef struct {
    const char *project;
    const char *name; /* of the one run; with several, the start of each name */
    const char *commit;
    const char *branch;
    const char *date;     /* as a person types it */
    const char *measure;  /* which to read, of a file that has several */
    const char *importer; /* the name of the only one to try */
} ImportOptions;

typedef struct {
    GPtrArray *reports;  /* Report, with finished runs; never empty */
    GPtrArray *failures; /* Failure: the inputs and reports of a batch that gave nothing */
    GPtrArray *warnings; /* texts: the runs' warnings, each once, and what was passed over */
    gboolean has_name, has_commit, has_branch, has_date; /* which labels the user gave */
} Import;

void import_free(Import *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Import, import_free)

/* Returns an empty bundle that takes what the importers want. `progress` may be NULL. */
Bundle *import_bundle_new(ProgressFunc progress, gpointer progress_data);

/* Returns a regular expression, valid in PCRE and JavaScript, for the paths that such a bundle takes from a
 * folder. The caller frees it. */
char *import_wanted_pattern(void);

/* Matches the file that stands for an experiment with CSVs. Its first group is the experiment's folder, whose
 * RESULTS/ need not be sent. */
#define IMPORT_EXPERIMENT_PATTERN "^(.*/|)shared/lprof[^/]*/lprof_functions\\.csv$"

/* Reads every report in the bundle. If none can be read, it fails with the failures' messages. `options` may
 * be NULL. */
Import *import_bundle(Bundle *bundle, const ImportOptions *options, GError **error);

/* Reads the example runs that are built into the program. */
Import *import_examples(GError **error);

/* Reads a report's kept files again, with its importer and measure, so that a newer reader never takes over
 * an old run. The caller frees the result. */
Report *import_originals(const Report *kept, GError **error);
