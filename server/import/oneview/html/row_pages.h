/* The pages that list a report's functions and loops. */
#pragma once

#include "import/oneview/html/reading.h"

/* fcts_and_loops.html, and a stability report's functions.html. */
gboolean read_tree_page(HtmlReport *reading, const Page *page, GError **error);

/* loops_index.html, and a stability report's loops.html. */
gboolean read_loops_page(HtmlReport *reading, const Page *page, GError **error);

/* expert_summary.html */
gboolean read_expert_page(HtmlReport *reading, const Page *page, GError **error);
