/* Users' joins and splits, kept per project. */
#pragma once

#include "model/join.h"
#include "store/store.h"

typedef struct Transaction Transaction;

/* Returns the joins (Join) that apply in `projects`, which ends with NULL, oldest first. The caller frees the
 * array. */
GPtrArray *store_list_joins(Store *store, const char *const *projects, GError **error);

/* For store/ alone: before a run moves to `project`, makes the joins that name a row of it apply there too.
 */
void carry_joins(Transaction *transaction, gint64 run_id, const char *project);

/* Sets the join's id. */
gboolean store_add_join(Store *store, Join *join, GError **error);

gboolean store_delete_join(Store *store, gint64 id, GError **error);
