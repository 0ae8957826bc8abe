/* The queries that docs/api/compare.md describes. */
#pragma once

#include "analysis/compare/comparison.h"
#include "query/request.h"

gboolean query_compare(Request *request, GError **error);
gboolean query_compared_row(Request *request, GError **error);
gboolean query_compared_calls(Request *request, GError **error);
gboolean query_list_joins(Request *request, GError **error);
gboolean query_add_join(Request *request, GError **error);
gboolean query_delete_join(Request *request, GError **error);

/* Writes a function row's `callers` and `lines`, which are empty where the runs do not tell. */
gboolean write_compared_calls(Writer *writer, const Request *request, const Comparison *comparison, guint row,
                              GError **error);

/* Sets `row` to the one with this key; an unknown key is ERROR_NOT_FOUND. */
gboolean find_compared_row(const Comparison *comparison, const char *key, guint *row, GError **error);
