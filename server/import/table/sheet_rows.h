/* Tells a sheet's data rows from blank lines, repeated headers, totals and what stands below the table. */
#pragma once

#include "import/table/sheet.h"
#include "model/report.h"

typedef struct {
    GArray *rows; /* guint: the data rows */
    int total;    /* a row whose figures are those of the whole run, of which the rows are a part; or -1 */
} SheetRows;

/* Warns, on the runs of `report`, of lines that were left out. Fails on a row that does not fit the header,
 * and where there is no data row. */
gboolean sheet_rows_find(const Sheet *sheet, Report *report, SheetRows *found, GError **error);

void sheet_rows_clear(SheetRows *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SheetRows, sheet_rows_clear)

/* Fails with ERROR_MALFORMED and "PATH, line N: " before the message. */
gboolean sheet_fail(const Sheet *sheet, guint row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
