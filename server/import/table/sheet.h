/* The table within a text: found among titles, filter panels and code fences, split into cells, with its
 * header read and its data rows told from the rest. */
#pragma once

#include "import/table/record.h"
#include "model/report.h"

typedef enum {
    SHEET_NONE,
    SHEET_WITHOUT_NAMES, /* a header with a time or coverage, and nothing to name the rows */
    SHEET_WITHOUT_FIGURES,
    SHEET_TOO_WIDE,
    SHEET_FOUND,
} SheetKind;

#define SHEET_SEARCHED_BYTES (64 << 10)
#define SEPARATOR_PRINTED 'p' /* for these two, see printed.h */
#define SEPARATOR_ALIGNED ' '

/* What the bundle puts for bytes that are not UTF-8. */
#define NOT_UTF8 "\uFFFD"
#define NOT_UTF8_ADVICE "Open the file, save it as UTF-8 and import it again."

typedef struct {
    SheetKind kind;
    gsize offset; /* of the header in the text */
    guint line;
    char separator;
} SheetPlace;

/* Finds the first complete header in the first 64 KiB, or else the first partial one. One that is only
 * aligned by spaces counts where there is no other. */
SheetPlace sheet_find(const char *text);

typedef struct {
    Table *table; /* its first row holds the titles */
    Header *header;
    guint first_row;            /* after the header */
    gboolean is_grid;           /* a second header row names the runs */
    gboolean has_second_header; /* also where it could not be read as a grid's */
    gboolean has_whole_rows;    /* its writer leaves out no empty cell at the end of a row */
} Sheet;

/* Splits `text`, which it may change and which must outlive the sheet, into cells from the header at `place`
 * on, and reads the first row as the header. The caller may put a better one in its place, and then calls
 * sheet_settle, which fits the cells to it. */
gboolean sheet_split(Sheet *sheet, const char *path, char *text, SheetPlace place, GError **error);
gboolean sheet_settle(Sheet *sheet, const char *text, SheetPlace place, GError **error);

void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

typedef struct {
    GArray *rows; /* guint: the data rows */
    int total;    /* a row whose figures are those of the whole run, of which the rows are a part; or -1 */
} SheetRows;

/* Tells the data rows from blank lines, repeated headers, totals and what stands below the table. Warns, on
 * the runs of `report`, of lines that were left out. Fails on a row that does not fit the header, and where
 * there is no data row. */
gboolean sheet_rows_find(const Sheet *sheet, Report *report, SheetRows *found, GError **error);

void sheet_rows_clear(SheetRows *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SheetRows, sheet_rows_clear)

/* Fails with ERROR_MALFORMED and "PATH, line N: " before the message. */
gboolean sheet_fail(const Sheet *sheet, guint row, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
