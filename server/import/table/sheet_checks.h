/* A plain table does not say what its figures are, so whatever had to be assumed is said in a warning. */
#pragma once

#include "import/table/sheet_rows.h"

/* Reads shares of one as percentages, takes the profiled time from a totals row, and warns of a time
 * without a unit, of columns that compete and of figures that may count callees. */
void sheet_check_run(const Sheet *sheet, const SheetRows *found, guint run_index, Run *run);
