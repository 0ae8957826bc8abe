/* loops/MODULE_ID.html and functions/MODULE_ID.html. All but the call chains holds for every run. */
#pragma once

#include "import/oneview/html/reading.h"

void read_detail_page(HtmlReport *reading, const Page *page, const RowByRun *rows);
