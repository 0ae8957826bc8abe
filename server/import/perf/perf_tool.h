/* Runs the perf program, for the command line alone. No shell is involved. */
#pragma once

#include "import/perf/script.h"

gboolean perf_tool_check_installed(GError **error);

/* Returns what perf printed, which the caller frees. If perf fails, the message is its own. */
char *perf_tool_capture(char **argv, GError **error);

/* Returns what `perf COMMAND -h` prints, which the caller frees. */
char *perf_tool_help(const char *command);

/* For output that may be long. A line may be changed, and lasts until the next; NULL follows the last. */
typedef struct PerfOutput PerfOutput;
PerfOutput *perf_output_open(const char *const *argv, GError **error);
char *perf_output_line(PerfOutput *output);
void perf_output_free(PerfOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfOutput, perf_output_free)

/* Returns the samples of the recording at `path`, closed and with their offsets. The caller frees them. */
Script *perf_tool_script(const char *path, const char *shown_path, RecorderOutcome outcome, GError **error);

/* Returns the build id, in hex, that the recording holds for each path. The caller frees the table. */
GHashTable *perf_tool_build_ids(const char *path, GError **error);
