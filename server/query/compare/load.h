/* Comparisons of stored runs. */
#pragma once

#include "analysis/compare/selection.h"
#include "query/request.h"

/* Adds a stored run as a new column or as a repeat, loading no more of it than the comparison needs. */
gboolean comparison_add_stored(Comparison *comparison, Store *store, gint64 id, gboolean is_repeat,
                               GError **error);

/* Adds the runs of a list such as "1:2:3,4:5:6". */
gboolean comparison_add_list(Comparison *comparison, Store *store, const char *list, GError **error);

/* Returns the joins (Join) of the projects of the stored runs among `runs`. The caller frees the array. */
GPtrArray *load_joins_of_runs(Store *store, const GPtrArray *runs, GError **error);

/* Loads the runs' joins, and computes. `store` may be NULL if no run is a stored one. */
gboolean comparison_compute_stored(Comparison *comparison, Store *store, GError **error);

/* Then finds the causes that its sentence and waterfall tell of. */
gboolean comparison_explain(Comparison *comparison, Store *store, GError **error);

/* Returns the run at `position`, with its rows. The caller unrefs it. */
Run *comparison_load_run(const Comparison *comparison, Store *store, guint position, GError **error);

/* The same, with at least the rows that are members of the selection. */
Run *selection_load_run(const Selection *selection, Store *store, guint position, GError **error);

/* Sets `column` to the first one, other than `except`, that has the run whose id is `text`. `name` is the
 * parameter's, for the message. */
gboolean comparison_find_column(const Comparison *comparison, const char *name, const char *text,
                                guint except, guint *column, GError **error);

/* Reads by, functions, time, pairing, basis and margin. */
gboolean parse_compare_options(const Request *request, CompareOptions *options, GError **error);

/* Compares the loops of the runs of `functions`, on its terms. The caller unrefs the result. */
Comparison *load_loop_comparison(const Request *request, const Comparison *functions, gboolean nested,
                                 GError **error);

/* Reads runs, baseline and focus, and compares. The caller unrefs the result and must not change it:
 * recent ones are shared. */
Comparison *load_comparison(const Request *request, const CompareOptions *options, GError **error);

/* For a server that starts. The newest run is the likeliest to be opened, and parsing its names is most of
 * the work of the first comparison of that program. */
void preload_newest_run(Store *store);
