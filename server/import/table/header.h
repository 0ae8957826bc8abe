/* A table's header: which column holds what, for which run. Columns are found by title, never by position
 * or by a report's version. */
#pragma once

#include "import/table/table.h"
#include "import/table/title.h"
#include "model/run.h"

#define EVERY_RUN (-1)

typedef struct {
    Title title;
    int run; /* index into Header.run_names, or EVERY_RUN */
} Column;

/* The columns that are read for one run. -1 stands for none. */
typedef struct {
    int categories;
    int metrics[METRIC_COUNT];
} RunColumns;

typedef struct {
    GArray *columns;      /* Column, one per cell of a data row */
    GPtrArray *run_names; /* at least one, in the table's order; NULL where the titles name no run */
    GArray *run_columns;  /* RunColumns, one per run */
    int by_role[COLUMN_ROLE_COUNT]; /* the column of the name, the module and so on, or -1 */
    char decimal_mark;              /* for quantity_parse; '.' at first */
} Header;

/* Whether the title is that of a coverage or a time, own or inclusive. */
gboolean title_is_share(const Title *title);

/* From one row of titles (texts), in which run names may stand: "Coverage run_0 (%)". */
Header *header_new(const GPtrArray *titles);

/* From a compare page's two rows: `titles` has each metric once, and `run_names` each run once. The data
 * rows then go metric by metric, and within a metric run by run. Two runs may have one name. */
Header *header_new_grid(const GPtrArray *titles, const GPtrArray *run_names);

void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)

static inline const Title *header_title(const Header *header, int column) {
    return &g_array_index(header->columns, Column, column).title;
}

/* Returns the column of `metric` for the run at `run_index`, or -1. */
static inline int header_metric_column(const Header *header, guint run_index, MetricId metric) {
    return g_array_index(header->run_columns, RunColumns, run_index).metrics[metric];
}

/* Returns the first column that is read as a coverage or a time of the run, or -1. */
int header_share_column(const Header *header, guint run_index);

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

/* Gives `row`, of `run`, the record's metrics, categories and compile options and, where the table has
 * columns for them, its level and source lines. A loop's plain Coverage or Time is its own, unless another
 * column holds that. Returns a column whose cell was neither a number nor blank, a coverage or time before
 * others, or -1. */
int record_fill(const Record *record, Run *run, Row *row);
