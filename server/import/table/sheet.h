/* The table within a text: found among titles, filter panels and code fences, split into cells, and with
 * its header read. */
#pragma once

#include "import/table/record.h"

typedef enum {
    SHEET_NONE,
    SHEET_WITHOUT_NAMES, /* a header with a time or coverage, and nothing to name the rows */
    SHEET_WITHOUT_FIGURES,
    SHEET_TOO_WIDE,
    SHEET_FOUND,
} SheetKind;

#define SEPARATOR_NONE '\0' /* a loops index whose cells have run together */

#define SEPARATOR_PRINTED ' ' /* see printed.h */

typedef struct {
    SheetKind kind;
    gsize offset; /* of the header in the text */
    guint line;
    char separator;
} SheetPlace;

/* Finds the first complete header in the first 64 KiB, or else the first partial one. */
SheetPlace sheet_find(const char *text);

typedef struct {
    Table *table; /* its first row holds the titles */
    Header *header;
    guint first_row;            /* after the header */
    gboolean is_grid;           /* a compare page, with a second header row that names the runs */
    gboolean has_second_header; /* also where it could not be read as a grid's */
    gboolean has_whole_rows;    /* its writer leaves out no empty cell at the end of a row */
} Sheet;

/* Splits `text`, which it may change and which must outlive the sheet, into cells from the header at `place`
 * on. That is SHEET_FOUND and has a separator. */
gboolean sheet_split(Sheet *sheet, const char *path, char *text, SheetPlace place, GError **error);

void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)
