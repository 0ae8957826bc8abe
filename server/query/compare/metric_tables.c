#include "query/compare/metric_tables.h"

#include "query/compare/load.h"

GArray *parse_metric_keys(const char *keys, GError **error) {
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(MetricId));
    gboolean seen[METRIC_COUNT] = {[METRIC_COVERAGE] = TRUE, [METRIC_TIME] = TRUE};
    g_auto(GStrv) list = g_strsplit(keys ? keys : "", ",", -1);
    for (char **key = list; *key; key++) {
        MetricId metric = metric_by_key(g_strstrip(*key));
        if (metric == METRIC_NONE) {
            fail(error, ERROR_INVALID, "There is no metric \"%s\". /metrics lists the keys.", *key);
            return NULL;
        }
        if (!seen[metric])
            g_array_append_val(metrics, metric);
        seen[metric] = TRUE;
    }
    return g_steal_pointer(&metrics);
}

GPtrArray *load_metric_tables(const Selection *selection, Store *store, const GArray *metrics, guint column,
                              GError **error) {
    const Comparison *comparison = selection->comparison;
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < metrics->len; i++)
        g_ptr_array_add(tables, selection_new_table(selection));
    guint first = column == NO_INDEX ? 0 : comparison_column(comparison, column)->first;
    guint count = column == NO_INDEX ? comparison->runs->len : comparison_column(comparison, column)->count;
    for (guint position = first; metrics->len && position < first + count; position++) {
        g_autoptr(Run) run = selection_load_run(selection, store, position, error);
        if (!run)
            return NULL;
        for (guint i = 0; i < metrics->len; i++)
            selection_add_metric(selection, position, run, g_array_index(metrics, MetricId, i),
                                 tables->pdata[i]);
    }
    return g_steal_pointer(&tables);
}
