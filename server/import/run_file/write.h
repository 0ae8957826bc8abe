/* Our own JSON run file, described in docs/run-file.md. RUN_FILE_IMPORTER reads it. */
#pragma once

#include "model/run.h"

#define RUN_FILE_FORMAT "loopscope-run"
#define RUN_FILE_VERSION 1
#define RUN_FILE_SUFFIX ".loopscope.json"

/* Returns the whole of a finished run, whose rows, thread times and details are loaded. Importing the
 * result gives the same run, keys included. The caller frees it. */
GBytes *run_file_write(const Run *run);

/* The same with the member "rank", given as JSON: see import/ranks/rank_file.h. */
GBytes *run_file_write_rank(const Run *run, const char *rank);

/* The plain file, appended to `out` a line at a time. run_file_write_more returns FALSE once it has written
 * the end. */
typedef struct RunFileWriter RunFileWriter;
RunFileWriter *run_file_begin(const Run *run, GString *out);
gboolean run_file_write_more(gpointer state, GError **error);
void run_file_writer_free(RunFileWriter *file);
