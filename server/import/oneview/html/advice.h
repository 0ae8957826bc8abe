/* The code analyser's advice, from a loop's or function's page. */
#pragma once

#include "base/json.h"
#include "import/oneview/html/page.h"

/* Appends the advice on the average path, or else the first, to `advice` (see model/detail.h). */
void page_read_advice(const Page *page, cJSON *advice);
