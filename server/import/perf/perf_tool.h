/* Runs the perf program, for the command line alone. No shell is involved. */
#pragma once

#include "import/perf/script.h"

/* Runs `command` on our own standard streams, and records its CPU time in `path`, `frequency` times a second.
 * It fails if perf cannot record. How the command ended is in `wait_status`. Ctrl-C ends the command, and not
 * us. */
gboolean perf_tool_record(char *const *command, int frequency, const char *path, int *wait_status,
                          GError **error);

/* Returns the samples of the recording at `path`, closed and with their offsets. The caller frees them. */
Script *perf_tool_script(const char *path, GError **error);

/* Returns the build id, in hex, that the recording holds for each path. The caller frees the table. */
GHashTable *perf_tool_build_ids(const char *path, GError **error);
