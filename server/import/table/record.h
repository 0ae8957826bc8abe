/* Reading a data row under its header. */
#pragma once

#include "import/table/header.h"

/* One data row, as one of the header's runs sees it. */
typedef struct {
    const Header *header;
    const Table *table;
    guint row;
    guint run_index;
} Record;

/* Returns the cell with this role, or "". */
static inline const char *record_text(const Record *record, ColumnRole role) {
    return table_cell(record->table, record->row, record->header->by_role[role]);
}

Quantity record_quantity(const Record *record, int column);

/* Returns the figure in `column`, a time in seconds, or MISSING. */
double record_value(const Record *record, int column);

/* Whether the run has a coverage or a time in this row. A row that it lacks reads NA. */
gboolean record_is_present(const Record *record);

/* Reads "21-28" or "21" into the region's lines. Returns FALSE, and changes nothing, for other text. */
gboolean cell_lines(const char *cell, Region *region);

/* Gives `row`, of `run`, the record's metrics and compile options and, where the table has
 * columns for them, its level and source lines. A loop's plain Coverage or Time is its own, unless another
 * column holds that. Returns a column whose cell was neither a number nor blank, a coverage or time before
 * others, or -1. */
int record_fill(const Record *record, Run *run, Row *row);
