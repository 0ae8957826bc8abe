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

/* Returns the rows (guint) that pass the filter. The caller frees the array. */
GArray *compare_filtered_rows(const PageQuery *query, GError **error);

/* Sets `ranking` to the query's order, which holds for `rows`. The caller frees its figures. */
gboolean compare_ranking(const PageQuery *query, const GArray *rows, Ranking *ranking, GError **error);

/* Returns the rows (guint) of the page, in order. `total` and `located` are about all that pass the filter.
 * The caller frees the array. */
GArray *compare_page_rows(const PageQuery *query, guint *total, guint *located, GError **error);

/* The figures of a page's `rows`, which must outlive them. */
typedef struct ComparedRows ComparedRows;
ComparedRows *compared_rows_new(const PageQuery *query, const GArray *rows, GError **error);
void compared_rows_free(ComparedRows *compared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ComparedRows, compared_rows_free)

/* `slot` is a row's place in `rows`. Its fields are all but its key. */
void write_compared_row(Writer *writer, const ComparedRows *compared, guint slot);
void write_compared_fields(Writer *writer, const ComparedRows *compared, gsize slot);

/* Returns what stands beside the rows. The caller frees it. */
cJSON *compare_summary_to_json(const Comparison *comparison);

/* Replies with JSON or CSV. The comparison must last until the reply has been read. */
gboolean reply_comparison(Request *request, const PageQuery *query, GError **error);

/* Replies with a page of rows, and the summary beside them. `located` is for the query's `locate`. */
gboolean reply_with_summary(Request *request, const PageQuery *query, ListRows rows, guint located);
