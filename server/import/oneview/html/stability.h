/* A stability report's tables show one repeat, the median. Every repeat's figures are only in the scripts of
 * its charts: the run times on the index, and each function's and loop's on its own page. */
#pragma once

#include "import/oneview/html/reading.h"

/* In this order: with the index; after the main pages, to put the other repeats beside the median one; and,
 * if that added runs, with each function's and loop's page. */
void stability_read_times(HtmlReport *reading, const Page *page);
void stability_add_repeats(HtmlReport *reading, gboolean has_function_pages);
void stability_read_figures(const Page *page, const RowByRun *rows);
