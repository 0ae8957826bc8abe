/* A compare report's functions.html and loops.html. */
#pragma once

#include "import/oneview/html/reading.h"

gboolean read_compared_functions(HtmlReport *reading, const Page *page, GError **error);
gboolean read_compared_loops(HtmlReport *reading, const Page *page, GError **error);
