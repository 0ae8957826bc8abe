/* Tables whose columns are aligned by spaces: the flat profiles of gprof, cProfile and pprof, and others. */
#pragma once

#include "import/table/table.h"

/* Whether `line` is the header of one of those three. */
gboolean printed_is_header(const char *line);

/* Reads the profile that `text` starts with, under titles of our own. Fails for a second profile in the same
 * text, and past a limit. The caller frees the table. */
Table *table_read_printed(const char *path, const char *text, GError **error);

/* Reads any table whose cells lie two spaces or more apart, with its titles on the first line. It changes
 * `text`, and fails only past a limit. The caller frees the table. */
Table *table_read_aligned(const char *path, char *text, GError **error);
