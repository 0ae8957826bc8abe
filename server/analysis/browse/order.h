/* The order of a run's rows. Missing values come last, and ties keep the run's order, so pages are stable. */
#pragma once

#include "model/run.h"

typedef enum {
    BY_HEAT, /* coverage, or own coverage where that alone is known */
    BY_METRIC,
    BY_ID,
    BY_TOTAL_COVERAGE,
    BY_TOTAL_TIME,
    BY_TOTAL_AMOUNT,
    BY_NUMBER,
    BY_FIRST_LINE,
    BY_LAST_LINE,
    BY_FUNCTION,
    BY_PARENT,
    BY_KEY, /* texts from here on */
    BY_NAME,
    BY_MODULE,
    BY_FILE,
    BY_LEVEL,
    BY_NESTING,
    BY_CATEGORIES,
    BY_COMPILE_OPTIONS,
    BY_BOTTLENECKS,
    BY_LIMIT,
} SortField;

typedef struct {
    SortField field;
    MetricId metric;
    gboolean descending;
} RowOrder;

/* `key` is a field of the API's rows. An unknown one is ERROR_INVALID. */
gboolean row_order_parse(const char *key, gboolean descending, RowOrder *order, GError **error);

double row_heat(const Row *row);

/* Puts the first `needed` rows in their final places; the rest follow in any order. */
void sort_rows(Row **rows, guint count, guint needed, RowOrder order);
