/* Rows of cells: what the CSV, tab-separated, Markdown and HTML readers all give. */
#pragma once

#include <glib.h>

typedef struct {
    guint line;  /* in its file, from 1 */
    guint first; /* index into Table.cells */
    guint width;
} TableRow;

typedef struct {
    char *path;       /* for messages */
    GArray *rows;     /* TableRow, header rows included */
    GPtrArray *cells; /* texts, never NULL, row after row */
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

/* Returns the row's cells, until another is added. */
static inline char **table_cells(const Table *table, guint row) {
    return (char **)table->cells->pdata + table_row(table, row)->first;
}

/* Returns "" for a column that the row does not reach, and for -1. */
static inline const char *table_cell(const Table *table, guint row, int column) {
    return (guint)column < table_row(table, row)->width ? table_cells(table, row)[column] : "";
}

/* Returns how many cells the row has, not counting empty ones at its end. */
guint table_filled_width(const Table *table, guint row);

/* Returns the cells of the first row, which the table must have. The caller frees the array. */
GPtrArray *table_titles(const Table *table);

/* Fails with ERROR_LIMIT once the table, as it is being filled, has too many rows, columns or cells. */
gboolean table_check_size(const Table *table, GError **error);

/* Returns the column of the first row that is titled `title`, or -1. */
int table_column(const Table *table, const char *title);

/* Reads CSV with the given separator. Empty lines give no row. Fails only past a limit. The caller frees the
 * table. */
Table *table_read_csv(const char *path, const char *text, char separator, GError **error);

/* The same in half the memory: the cells are written over `text`, which must outlive the table. */
Table *table_split_csv(const char *path, char *text, char separator, GError **error);

/* Reads a row from each line, leaving out empty lines and rules such as "|---|". C++ names hold bars that
 * converters do not always escape, so a row with more than `width` cells gives its surplus back to the cell
 * in `name_column`, as far as that is an unfinished name. Pass -1 where the header is not known yet. Fails
 * only past a limit. The caller frees the table. */
Table *table_read_markdown(const char *path, const char *text, int name_column, guint width, GError **error);

/* Returns the number that a program wrote in `cell`, with a decimal point, or MISSING for "NA", "nan",
 * "inf", a range, an empty cell and any other text. */
double cell_number(const char *cell);

/* Returns the line that `*text` starts with, trimmed, and moves past it. The caller frees it. */
char *text_take_line(const char **text);
