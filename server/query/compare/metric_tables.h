/* The figures of compared rows that only the runs' own rows have. */
#pragma once

#include "analysis/compare/selection.h"
#include "store/store.h"

/* Returns the metrics (MetricId) that `keys` lists between commas, each once, without those that every
 * compared row has anyway. `keys` may be NULL. The caller frees the array. */
GArray *parse_metric_keys(const char *keys, GError **error);

/* Returns a table (see selection.h) for each of `metrics`, with all columns, or only `column` unless that is
 * NO_INDEX. Runs are loaded one at a time. The caller frees the array. */
GPtrArray *load_metric_tables(const Selection *selection, Store *store, const GArray *metrics, guint column,
                              GError **error);
