/* One run's tree, functions, loops and modules. */
#include <string.h>

#include "analysis/browse/modules.h"
#include "analysis/browse/tree.h"
#include "http/route.h"
#include "query/params.h"
#include "query/row_fields.h"

typedef struct {
    ListQuery list;
    RowFilter filter;
    RowOrder order;
    const char *locate;
} RowQuery;

static gboolean parse_levels(const Request *request, guint *levels, GError **error) {
    static const char *const WORDS[] = {"all", "single", "innermost", "inbetween", "outermost", NULL};
    guint level = LEVEL_UNKNOWN;
    if (!param_choice(request, "level", WORDS, &level, error))
        return FALSE;
    /* A loop that stands alone is an innermost one too. */
    *levels = level == LEVEL_UNKNOWN ? 0 : 1U << level | (level == LEVEL_INNERMOST ? 1U << LEVEL_SINGLE : 0);
    return TRUE;
}

static gboolean parse_row_query(const Request *request, RowOrder usual_order, RowQuery *query,
                                GError **error) {
    if (!list_query_parse(request, &query->list, error))
        return FALSE;
    query->filter = (RowFilter){.search = query->list.search, .module = query->list.module};
    query->order = usual_order;
    query->locate = request_param(request, "locate");
    return param_number(request, "min_coverage", 0, 100, &query->filter.min_coverage, error) &&
           parse_levels(request, &query->filter.levels, error) &&
           (!query->list.sort ||
            row_order_parse(query->list.sort, query->list.descending, &query->order, error));
}

static guint rows_needed(const RowQuery *query) {
    return query->locate ? G_MAXUINT : list_page_end(&query->list, G_MAXUINT);
}

static cJSON *located_at(double index) {
    cJSON *extra = cJSON_CreateObject();
    json_add_number(extra, "located", index);
    return extra;
}

static gboolean reply_rows(Request *request, RowKind kind, RowOrder usual_order, GError **error) {
    RowQuery query;
    if (!parse_row_query(request, usual_order, &query, error))
        return FALSE;
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    g_autoptr(GPtrArray) passed = filter_rows(kind == ROW_LOOP ? run->loops : run->functions, &query.filter);
    Row **rows = (Row **)passed->pdata;
    sort_rows(rows, passed->len, rows_needed(&query), query.order);

    ListWriter *writer = list_writer_new(&query.list);
    for (guint i = query.list.offset; i < list_page_end(&query.list, passed->len); i++) {
        list_begin_row(writer);
        list_add_row_fields(writer, rows[i]);
    }
    double located = MISSING;
    for (guint i = 0; query.locate && i < passed->len; i++)
        if (strcmp(rows[i]->key, query.locate) == 0)
            located = i;
    return reply_list(request, writer, passed->len, query.locate ? located_at(located) : NULL,
                      kind == ROW_LOOP ? "loops" : "functions");
}

static gboolean get_functions(Request *request, GError **error) {
    return reply_rows(request, ROW_FUNCTION, (RowOrder){BY_HEAT, METRIC_NONE, TRUE}, error);
}

static gboolean get_loops(Request *request, GError **error) {
    return reply_rows(request, ROW_LOOP, (RowOrder){BY_METRIC, METRIC_SELF_COVERAGE, TRUE}, error);
}

static void add_tree_line(ListWriter *writer, const Tree *tree, const TreeLine *line) {
    list_begin_row(writer);
    list_add_number(writer, "depth", line->depth);
    list_add_row_fields_as(writer, line->row, line->row == tree->group ? "group" : row_kind_name(line->row),
                           list_writer_is_csv(writer) ? ROW_LOOP : line->row->kind);
    list_add_number(writer, "children", line->children);
    list_add_flag(writer, "open", line->is_open);
    list_add_flag(writer, "match", line->is_match);
}

static gboolean get_tree(Request *request, GError **error) {
    RowQuery query;
    if (!parse_row_query(request, (RowOrder){BY_HEAT, METRIC_NONE, TRUE}, &query, error))
        return FALSE;
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    TreeQuery tree_query = {query.filter, query.order, request_param(request, "open"), query.locate,
                            rows_needed(&query)};
    g_autoptr(Tree) tree = tree_flatten(run, &tree_query);

    ListWriter *writer = list_writer_new(&query.list);
    for (guint i = query.list.offset; i < list_page_end(&query.list, tree->lines->len); i++)
        add_tree_line(writer, tree, &g_array_index(tree->lines, TreeLine, i));
    double located = MISSING;
    for (guint i = 0; query.locate && i < tree->lines->len; i++)
        if (strcmp(g_array_index(tree->lines, TreeLine, i).row->key, query.locate) == 0)
            located = i;
    return reply_list(request, writer, tree->lines->len, query.locate ? located_at(located) : NULL, "tree");
}

static gboolean get_modules(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    g_autoptr(GArray) modules = sum_modules(run);
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < modules->len; i++) {
        const ModuleTotal *module = &g_array_index(modules, ModuleTotal, i);
        cJSON *row = json_append_object(rows);
        json_add_text(row, "name", module->name);
        json_add_number(row, "coverage", module->coverage);
        json_add_number(row, "time_s", module->time_s);
        json_add_number(row, "functions", module->functions);
        json_add_number(row, "loops", module->loops);
    }
    return reply_json_list(request, rows, NULL, "modules", error);
}

const Route ROW_ROUTES[] = {
    {"GET", "/runs/{id}/tree", ACCESS_VIEW, BODY_NONE, get_tree},
    {"GET", "/runs/{id}/functions", ACCESS_VIEW, BODY_NONE, get_functions},
    {"GET", "/runs/{id}/loops", ACCESS_VIEW, BODY_NONE, get_loops},
    {"GET", "/runs/{id}/modules", ACCESS_VIEW, BODY_NONE, get_modules},
    {NULL},
};
