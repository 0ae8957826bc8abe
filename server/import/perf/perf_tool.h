/* Runs the perf program, for the command line alone. No shell is involved. */
#pragma once

#include "import/perf/script.h"

gboolean perf_tool_check_installed(GError **error);

/* Returns what perf printed, which the caller frees. If perf fails, the message is its own. */
char *perf_tool_capture(char **argv, GError **error);

/* Returns the samples of the recording at `path`, closed and with their offsets. The caller frees them. */
Script *perf_tool_script(const char *path, GError **error);

/* Returns the build id, in hex, that the recording holds for each path. The caller frees the table. */
GHashTable *perf_tool_build_ids(const char *path, GError **error);
