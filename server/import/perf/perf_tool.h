/* Runs the perf program, for the command line alone. No shell is involved. */
#pragma once

#include <glib.h>

gboolean perf_tool_check_installed(GError **error);

/* Returns what perf printed, which the caller frees. If perf fails, the message is its own. */
char *perf_tool_capture(char **argv, GError **error);

/* Returns what `perf COMMAND -h` prints, which the caller frees. */
char *perf_tool_help(const char *command);

/* For output that may be long. A line may be changed, and lasts until the next; NULL follows the last. */
typedef struct PerfOutput PerfOutput;
PerfOutput *perf_output_open(const char *const *argv, GError **error);
char *perf_output_line(PerfOutput *output);

/* After the last line: returns whether perf succeeded. The caller frees the end of its standard error. */
gboolean perf_output_finish(PerfOutput *output, char **complaint);
void perf_output_free(PerfOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfOutput, perf_output_free)

/* Adds the build id, in hex, that the recording holds for each path. The table must own both. */
gboolean perf_tool_read_build_ids(const char *path, GHashTable *ids, GError **error);
