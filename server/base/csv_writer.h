/* CSV for spreadsheets, from rows of titled cells. */
#pragma once

#include <glib.h>

typedef struct CsvWriter CsvWriter;

/* `columns` names the keys to write, comma-separated and in order; NULL writes all. */
CsvWriter *csv_writer_new(const char *columns);
void csv_begin_row(CsvWriter *writer);

/* The column's title is `key`, then `label` if it is not NULL. Text never starts as a formula would. */
void csv_add_text(CsvWriter *writer, const char *key, const char *label, const char *text);
void csv_add_number(CsvWriter *writer, const char *key, const char *label, double number);

/* Returns the whole file and frees the writer. */
GBytes *csv_writer_finish(CsvWriter *writer);
