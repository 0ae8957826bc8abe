/* ONE View's loops index, copied in a way that lost every cell separator:
 * "12exe - mg.c:40-44relaxInnermost14.5212.5710.0452...". */
#pragma once

#include "import/table/sheet.h"

/* Finds the header of such a page. */
SheetPlace glued_find(const char *text);

/* Adds the page's run. A figure that the text leaves in doubt is left out, with a warning. */
gboolean glued_read(const char *path, const char *text, SheetPlace place, Report *report, GError **error);
