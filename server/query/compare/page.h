/* A comparison as the API and the command line give it. */
#pragma once

#include "analysis/compare/ranking.h"
#include "query/list.h"

typedef struct {
    const Comparison *comparison;
    Store *store;   /* for the rows of stored runs */
    ListQuery list; /* its search and module are not used: see `filter` */
    CompareFilter filter;
    gboolean sort_by_focus; /* "change" means that of the focus column, not of any */
    const char *metrics;    /* keys between commas, or NULL */
    const char *locate;     /* a row's key, or NULL */
} PageQuery;

/* Returns the rows (guint) of the page, in order. `total` and `located` are about all that pass the filter.
 * The caller frees the array. */
GArray *compare_page_rows(const PageQuery *query, guint *total, guint *located, GError **error);

/* Returns a writer that holds `rows`. */
ListWriter *compare_write_rows(const PageQuery *query, const GArray *rows, GError **error);

/* Returns what stands beside the rows. The caller frees it. */
cJSON *compare_summary_to_json(const Comparison *comparison);

/* Returns the whole reply, as JSON or CSV. The caller frees it. */
GBytes *compare_page(const PageQuery *query, GError **error);
