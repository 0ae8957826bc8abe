#pragma once

#include "cli/command.h"
#include "import/import.h"

/* Reads files, folders and perf recordings, showing progress on a terminal. `options` may be NULL. */
Import *read_paths(char **paths, const ImportOptions *options, GError **error);

/* Saves the import, then prints its runs to stdout and its warnings and failures to stderr, or all of it as
 * JSON. An import with failures gives EXIT_FAILED without an error. */
ExitStatus save_and_print_import(Store *store, const Import *import, gboolean as_json, GError **error);
