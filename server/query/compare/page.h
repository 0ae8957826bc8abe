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

/* The figures of a page's `rows`, which must outlive them. */
typedef struct ComparedRows ComparedRows;
ComparedRows *compared_rows_new(const PageQuery *query, const GArray *rows, GError **error);
void compared_rows_free(ComparedRows *compared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ComparedRows, compared_rows_free)

/* A WriteRow. `index` counts from the query's offset. */
void write_compared_row(Writer *writer, gconstpointer compared, guint index);

/* Returns what stands beside the rows. The caller frees it. */
cJSON *compare_summary_to_json(const Comparison *comparison);

/* Replies with JSON or CSV. The comparison must last until the reply has been read. */
gboolean reply_comparison(Request *request, const PageQuery *query, GError **error);
