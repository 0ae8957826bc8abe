/* The flat profiles that gprof, perf report, cProfile and pprof print, with columns aligned by spaces. */
#pragma once

#include "import/table/table.h"

/* Whether `line` is the header of such a profile. */
gboolean printed_is_header(const char *line);

/* Reads the profile that `text` starts with, under titles of our own. Fails for a second profile in the same
 * text, and past a limit. The caller frees the table. */
Table *table_read_printed(const char *path, const char *text, GError **error);
