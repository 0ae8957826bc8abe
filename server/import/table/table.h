/* Rows of cells: what the CSV, tab-separated, Markdown and HTML readers all give. */
#pragma once

#include <glib.h>

typedef struct {
    guint line;       /* in its file, from 1 */
    GPtrArray *cells; /* texts, never NULL */
} TableRow;

typedef struct {
    char *path;   /* for messages */
    GArray *rows; /* TableRow, header rows included */
    GStringChunk *texts;
    gboolean ends_in_quote; /* CSV: a quote in the last row is never closed */
} Table;

Table *table_new(const char *path);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_add_row(Table *table, guint line);

/* Copies `text` (`length` bytes, or all of it for -1) to the end of the last row. */
void table_add_cell(Table *table, const char *text, gssize length);

static inline const TableRow *table_row(const Table *table, guint row) {
    return &g_array_index(table->rows, TableRow, row);
}

/* Returns "" for a column that the row does not reach, and for -1. */
const char *table_cell(const Table *table, guint row, int column);

/* Returns the column of the first row that is titled `title`, or -1. */
int table_column(const Table *table, const char *title);

/* Reads CSV with the given separator. Empty lines give no row. The caller frees the table. */
Table *table_read_csv(const char *path, const char *text, char separator);

/* Returns the number that a program wrote in `cell`, with a decimal point, or MISSING for "NA", "nan",
 * "inf", a range, an empty cell and any other text. */
double cell_number(const char *cell);
