/* The handlers behind COMPARE_ROUTES that have files of their own. */
#pragma once

#include "analysis/compare/comparison.h"
#include "http/request.h"

gboolean handle_compared_row(Request *request, GError **error);
gboolean handle_list_joins(Request *request, GError **error);
gboolean handle_add_join(Request *request, GError **error);
gboolean handle_delete_join(Request *request, GError **error);

/* Sets `row` to the one with this key; an unknown key is ERROR_NOT_FOUND. */
gboolean find_compared_row(const Comparison *comparison, const char *key, guint *row, GError **error);
