/* Users' joins and splits, kept per project. */
#pragma once

#include "model/join.h"
#include "store/store.h"

/* Returns the joins (Join) of `projects`, which ends with NULL, oldest first. The caller frees the array. */
GPtrArray *store_list_joins(Store *store, const char *const *projects, GError **error);

/* Sets the join's id. */
gboolean store_add_join(Store *store, Join *join, GError **error);

gboolean store_delete_join(Store *store, gint64 id, GError **error);
