/* The pages that describe a report's runs as a whole. */
#pragma once

#include "import/oneview/html/reading.h"

/* index.html: the facts of each run. */
gboolean read_index_page(HtmlReport *reading, const Page *page, GError **error);

/* application.html: time by category, in a tree of runs (not in early versions), nodes, processes and
 * threads. */
gboolean read_application_page(HtmlReport *reading, const Page *page, GError **error);
