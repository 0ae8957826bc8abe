/* A table's header: which column holds what, for which run. Columns are found by title, never by position
 * or by a report's version. */
#pragma once

#include "import/table/quantity.h"
#include "import/table/table.h"
#include "model/run.h"

typedef enum {
    COLUMN_UNKNOWN,
    COLUMN_METRIC,
    COLUMN_NAME, /* "Name", and a loop's "Source Function" */
    COLUMN_MODULE,
    COLUMN_CATEGORIES,
    COLUMN_COMPILE_OPTIONS,
    COLUMN_LOOP_NUMBER,
    COLUMN_LOCATION, /* "module - file:a-b" */
    COLUMN_FILE,
    COLUMN_LINES,
    COLUMN_LEVEL,
    COLUMN_KIND, /* in our own lists: "function" or "loop" */
    COLUMN_ROLE_COUNT,
} ColumnRole;

/* Of two columns with one meaning, the one with the higher rank is read. */
typedef enum {
    RANK_WITH_CALLEES, /* "Total time": it may count callees, which a function's time here does not */
    RANK_VAGUE,
    RANK_USUAL,
    RANK_EXACT,
} TitleRank;

typedef struct {
    ColumnRole role;
    MetricId metric;         /* METRIC_NONE unless the role is COLUMN_METRIC */
    const MeasureUnit *unit; /* NULL where the title names none */
    TitleRank rank;
    gboolean says_inclusive;
    char *run_name; /* "1x52" for "Coverage 1x52 (%)", or NULL. The caller frees it */
} Title;

/* What a title means, in the words of any profiler that we know. */
Title title_parse(const char *text);

#define EVERY_RUN (-1)

typedef struct {
    Title title;
    int run; /* index into Header.run_names, or EVERY_RUN */
} HeaderColumn;

/* The columns that are read for one run. -1 stands for none. */
typedef struct {
    int categories;
    int metrics[METRIC_COUNT];
} RunColumns;

typedef struct {
    GArray *columns;      /* HeaderColumn, one per cell of a data row */
    GPtrArray *run_names; /* at least one, in the table's order; NULL where the titles name no run */
    GArray *run_columns;  /* RunColumns, one per run */
    int by_role[COLUMN_ROLE_COUNT]; /* the column of the name, the module and so on, or -1 */
    char decimal_mark;              /* for quantity_parse; '.' at first */
} Header;

/* The coverages and times, own and inclusive. */
#define SHARE_METRIC_COUNT 4
extern const MetricId SHARE_METRICS[SHARE_METRIC_COUNT];
gboolean title_is_share(const Title *title);

/* From one row of titles (texts), in which run names may stand: "Coverage run_0 (%)". */
Header *header_new(const GPtrArray *titles);

/* The same with a second row, as long as the first, that names the run of each column. */
Header *header_new_stacked(const GPtrArray *titles, const GPtrArray *run_names);

/* From the first row of `table`. */
Header *header_of_table(const Table *table);

/* From two rows, of which `titles` has each metric once and `run_names` each run once. The data
 * rows then go metric by metric, and within a metric run by run. Two runs may have one name. */
Header *header_new_grid(const GPtrArray *titles, const GPtrArray *run_names);

void header_free(Header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Header, header_free)

static inline const Title *header_title(const Header *header, int column) {
    return &g_array_index(header->columns, HeaderColumn, column).title;
}

/* Returns the column of `metric` for the run at `run_index`, or -1. */
static inline int header_metric_column(const Header *header, guint run_index, MetricId metric) {
    return g_array_index(header->run_columns, RunColumns, run_index).metrics[metric];
}

/* Returns the first column that is read as a coverage or a time of the run, or -1. */
int header_share_column(const Header *header, guint run_index);
