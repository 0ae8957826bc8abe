/* Tables whose cells are parted by bars. */
#pragma once

#include "import/table/table.h"

/* Reads a row from each line, leaving out empty lines and rules such as "|---|". C++ names hold bars that
 * converters do not always escape, so a row with more than `width` cells gives its surplus back to the cell
 * in `name_column`, as far as that is an unfinished name. Pass -1 where the header is not known yet. Fails
 * only past a limit. The caller frees the table. */
Table *table_read_markdown(const char *path, const char *text, int name_column, guint width, GError **error);
