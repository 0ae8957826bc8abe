/* Lines and tables for a terminal or as Markdown. What comes from a report stays text in both. */
#pragma once

#include <glib.h>

/* Returns `text` as one line without control characters, and with Markdown's marks escaped if asked. The
 * caller frees it. */
char *escaped(const char *text, gboolean as_markdown);

/* Prints `prefix` as it is, and `text` escaped. */
void print_line(const char *prefix, const char *text, gboolean as_markdown);

/* In a terminal's cells. */
glong text_width(const char *text);

typedef struct {
    gboolean as_markdown;
    guint width;        /* cells in a row: set it once the titles are added */
    guint text_columns; /* those before the figures, which are aligned right */
    GPtrArray *cells;   /* row after row, the titles first */
} TextTable;

TextTable text_table_new(gboolean as_markdown, guint text_columns);
void add_cell(TextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Two decimals, or two significant digits where those would show nothing; a dash for MISSING. */
void add_figure(TextTable *table, double figure, gboolean is_signed, const char *suffix);

/* Prints an empty line and the table, and frees its cells. */
void text_table_print(TextTable *table);
