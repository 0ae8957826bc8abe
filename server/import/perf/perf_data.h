/* Imports a perf.data recording, with loops from the binaries that it sampled. It runs perf and opens the
 * paths in the recording, so it is for the command line alone. */
#pragma once

#include "import/perf/recorder.h"
#include "model/report.h"

#define PERF_DATA_MAGIC "PERFILE2"

/* Which rows get their source and assembly. */
typedef enum {
    LISTINGS_ALL,
    LISTINGS_PROGRAM, /* not those of libraries */
    LISTINGS_NONE,
} Listings;

typedef struct {
    Listings listings;
    gboolean without_host;
    gboolean without_originals;     /* for a run that will not be stored */
    const char *command, *date;     /* in place of what the recording says; or NULL */
    const RecorderOutcome *outcome; /* or NULL */
} PerfOptions;

/* Whether `path` is a regular file that starts as a recording does, or the folder that `perf record
 * --threads` writes. */
gboolean perf_data_recognise(const char *path);

/* Returns a Report for each event, with one finished run that is named after the executable. Its originals
 * are its run file and, with all listings, its samples and their code (kept_samples.h). `options` may be
 * NULL. A recording without samples is ERROR_INVALID. The caller frees the array. */
GPtrArray *perf_data_import(const char *path, const PerfOptions *options, GError **error);

/* Returns one report with the runs and originals of these, which are recordings of one command. */
Report *perf_data_join_repeats(const GPtrArray *reports);

/* As import_originals, but a recording's kept samples are analysed anew. */
Report *perf_data_reimport(const Report *kept, GError **error);
