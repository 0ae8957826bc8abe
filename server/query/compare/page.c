/* Which rows make up a page, in which order. */
#include "query/compare/page.h"

#include <string.h>

#include "query/compare/load.h"
#include "query/compare/metric_tables.h"
#include "store/search.h"

static double *figures_of_table(const Selection *selection, const double *table, guint column) {
    double *figures = g_new(double, selection->comparison->pairing->row_count);
    for (gsize slot = 0; slot < selection->count; slot++)
        figures[selection->rows[slot]] = table[slot * selection->comparison->columns->len + column];
    return figures;
}

static gboolean metric_figures(const PageQuery *query, const GArray *rows, MetricId metric, guint column,
                               double **figures, GError **error) {
    g_autoptr(Selection) selection = selection_new(query->comparison, (const guint *)rows->data, rows->len);
    if (metric == METRIC_COVERAGE) {
        g_autofree double *coverage = selection_coverage(selection);
        *figures = figures_of_table(selection, coverage, column);
        return TRUE;
    }
    g_autoptr(GArray) metrics = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof metric), &metric, 1);
    g_autoptr(GPtrArray) tables = load_metric_tables(selection, query->store, metrics, column, error);
    if (tables)
        *figures = figures_of_table(selection, tables->pdata[0], column);
    return tables != NULL;
}

static double row_ratio(const Comparison *comparison, guint row, guint column) {
    return ratio_of(comparison_value(comparison, row, column),
                    comparison_value(comparison, row, comparison->options.baseline));
}

static const struct {
    const char *key;
    double (*figure)(const Comparison *, guint row, guint column);
} PLAIN_FIGURES[] = {{"time_s", comparison_value},
                     {"delta_s", comparison_delta},
                     {"amount", comparison_value},
                     {"delta_amount", comparison_delta},
                     {"ratio", row_ratio}};

/* Sets `figures` to what the rows are sorted by, by row. */
static gboolean sort_figures(const PageQuery *query, const GArray *rows, double **figures, GError **error) {
    const Comparison *comparison = query->comparison;
    g_auto(GStrv) parts =
        g_strsplit(query->list.sort && *query->list.sort ? query->list.sort : "change", ":", 2);
    guint column = comparison->options.focus;
    if (parts[1] && !comparison_find_column(comparison, "What follows the colon in sort", parts[1], NO_INDEX,
                                            &column, error))
        return FALSE;
    /* The baseline's changes are all alike, and would order nothing. */
    static const char *const CHANGES[] = {"change", "delta_s", "delta_amount", "ratio", NULL};
    if (column == comparison->options.baseline && g_strv_contains(CHANGES, parts[0]))
        column = comparison->options.focus;
    if (g_str_equal(parts[0], "change")) {
        *figures = comparison_change_sizes(comparison, parts[1] || query->sort_by_focus ? column : NO_INDEX);
        return TRUE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN_FIGURES); i++)
        if (g_str_equal(parts[0], PLAIN_FIGURES[i].key)) {
            *figures = g_new(double, comparison->pairing->row_count);
            for (guint row = 0; row < comparison->pairing->row_count; row++)
                (*figures)[row] = PLAIN_FIGURES[i].figure(comparison, row, column);
            return TRUE;
        }
    if (metric_by_key(parts[0]) != METRIC_NONE)
        return metric_figures(query, rows, metric_by_key(parts[0]), column, figures, error);
    return fail(error, ERROR_INVALID,
                "sort must be change, name, module, time_s, delta_s, ratio or a metric's key.");
}

gboolean compare_ranking(const PageQuery *query, const GArray *rows, Ranking *ranking, GError **error) {
    const ListQuery *list = &query->list;
    *ranking = (Ranking){query->comparison, NULL, g_strcmp0(list->sort, "module") == 0,
                         !list->sort || list->descending};
    return ranking->module_first || g_strcmp0(list->sort, "name") == 0 ||
           sort_figures(query, rows, &ranking->figures, error);
}

GArray *compare_filtered_rows(const PageQuery *query, GError **error) {
    const Comparison *comparison = query->comparison;
    CompareFilter filter = query->filter;
    g_autoptr(Search) search = search_new(filter.search);
    g_autoptr(Hits) hits = NULL;
    if (query->store && comparison->options.by == COMPARE_FUNCTIONS && search_names_place(search) &&
        !(filter.by_place = hits = store_search_places(query->store, search, comparison->runs, error)))
        return NULL;
    return comparison_filter(comparison, &filter);
}

GArray *compare_page_rows(const PageQuery *query, guint *total, guint *located, GError **error) {
    const ListQuery *list = &query->list;
    g_autoptr(GArray) rows = compare_filtered_rows(query, error);
    g_auto(Ranking) ranking = {NULL};
    if (!rows || !compare_ranking(query, rows, &ranking, error))
        return NULL;
    *total = rows->len;
    *located = query->locate
                   ? ranking_locate(&ranking, rows, pairing_find(query->comparison->pairing, query->locate))
                   : NO_INDEX;
    guint end = list_page_end(list, rows->len);
    ranking_sort(&ranking, rows, end);
    g_array_set_size(rows, end);
    if (list->offset && end)
        g_array_remove_range(rows, 0, MIN(list->offset, end));
    return g_steal_pointer(&rows);
}

gboolean reply_with_summary(Request *request, const PageQuery *query, ListRows rows, guint located) {
    rows.extra = query->list.as_csv ? NULL : compare_summary_to_json(query->comparison);
    if (rows.extra && query->locate)
        json_add_number(rows.extra, "located", located == NO_INDEX ? MISSING : located);
    return reply_page(request, &query->list, &rows);
}

typedef struct {
    const ComparedRows *compared;
    guint offset;
} FlatPage;

static void write_listed_row(Writer *writer, gconstpointer state, guint index) {
    const FlatPage *page = state;
    write_compared_row(writer, page->compared, index - page->offset);
}

gboolean reply_comparison(Request *request, const PageQuery *query, GError **error) {
    guint total = 0, located = NO_INDEX;
    GArray *rows = request_keep(request, compare_page_rows(query, &total, &located, error), g_array_unref);
    ComparedRows *compared =
        rows ? request_keep(request, compared_rows_new(query, rows, error), compared_rows_free) : NULL;
    FlatPage page = {compared, query->list.offset};
    return compared && reply_with_summary(request, query,
                                          (ListRows){"comparison", total, write_listed_row,
                                                     request_keep_copy(request, &page), .is_flat = TRUE},
                                          located);
}
