/* ONE View's pages as copied text: a compare page, the tree of functions and loops, and the loops index. */
#pragma once

#include "import/table/sheet_runs.h"

/* A browser breaks a Categories cell into a line per category. This joins them again in tab-separated text.
 */
void copied_page_join_categories(char *text);

/* If a second header row names the runs, as a compare page's does, replaces the sheet's header. */
void copied_page_find_runs(Sheet *sheet);

/* Whether a settled sheet holds anything that only read_copied_run understands. */
gboolean is_copied_page(const Sheet *sheet);
gboolean read_copied_run(SheetRun *reading, GError **error);

/* Gives the runs what the page says above its table, and drops maxima that cannot be true. */
void copied_page_finish(const char *text, SheetPlace place, Report *report);
