/* What one column title means, in ONE View's words of any version or in other tools' common ones. */
#pragma once

#include "import/table/quantity.h"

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
    MetricId metric;  /* METRIC_NONE unless the role is COLUMN_METRIC */
    const Unit *unit; /* NULL where the title names none */
    TitleRank rank;
    gboolean says_inclusive;
    char *run_name; /* "1x52" for "Coverage 1x52 (%)", or NULL. The caller frees it */
} Title;

Title title_parse(const char *text);
