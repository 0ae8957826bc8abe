/* ONE View's loops index, copied in a way that lost every cell separator:
 * "12exe - mg.c:40-44relaxInnermost14.5212.5710.0452...". */
#pragma once

#include "import/table/sheet.h"

gboolean glued_is_header(const char *line);

/* Splits the text from the header at `place` on. A figure that the text leaves in doubt becomes an empty
 * cell, and `uncertain` counts those. */
gboolean glued_split(Sheet *sheet, const char *path, const char *text, SheetPlace place, guint *uncertain,
                     GError **error);
