/* What a format must provide to be imported. The registry in import/import.c offers every unclaimed file
 * to each importer in turn, and finishes (model/finish.h) the runs that come back. */
#pragma once

#include "import/bundle/bundle.h"

typedef struct {
    const char *name;
    /* Regular expressions, valid in both PCRE and JavaScript and ending with NULL, for the paths worth
     * taking from a folder or archive. Loose files are always taken. */
    const char *const *wanted;
    /* Whether `file` is the file that stands for one report of this kind. */
    gboolean (*recognise)(Bundle *bundle, BundleFile *file);
    /* Adds that report's runs to `report`. A failure is ERROR_MALFORMED or ERROR_LIMIT, and its message
     * reads "PATH, line N: cause". */
    gboolean (*read)(Bundle *bundle, BundleFile *file, Report *report, GError **error);
    /* Whether `read` may succeed by only claiming files. */
    gboolean may_add_no_run;
} Importer;

/* In the registry's order. */
extern const Importer RANK_FILES_IMPORTER;
extern const Importer RUN_FILE_IMPORTER;
extern const Importer ONEVIEW_EXPERIMENT_IMPORTER;
extern const Importer ONEVIEW_HTML_IMPORTER;
extern const Importer ONEVIEW_LEFTOVERS_IMPORTER;
extern const Importer CUBE_IMPORTER;
extern const Importer PPROF_IMPORTER;
extern const Importer SPEEDSCOPE_IMPORTER;
extern const Importer CALLGRIND_IMPORTER;
extern const Importer PERF_SCRIPT_IMPORTER;
extern const Importer FOLDED_IMPORTER;
extern const Importer TEXT_TABLE_IMPORTER;
