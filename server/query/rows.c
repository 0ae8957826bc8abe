#include "query/rows.h"

#include <string.h>

#include "analysis/browse/modules.h"
#include "analysis/browse/tree.h"
#include "analysis/names/label.h"
#include "model/limit.h"
#include "model/stacks.h"
#include "query/list.h"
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

static gboolean parse_limited_by(const Request *request, guint *limit, GError **error) {
    const char *words[LOOP_LIMIT_COUNT + 1] = {"all"};
    memcpy(words + 1, LIMIT_NAMES + 1, (LOOP_LIMIT_COUNT - 1) * sizeof *words);
    return param_choice(request, "limited_by", words, limit, error);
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
           parse_limited_by(request, &query->filter.limit, error) &&
           (!query->list.sort ||
            row_order_parse(query->list.sort, query->list.descending, &query->order, error));
}

/* Returns the path's run by symbol or by source function. The request keeps it. */
static const Run *load_rows_by(Request *request, GError **error) {
    static const char *const WAYS[] = {"symbol", "source", NULL};
    guint by_source = 0;
    if (!param_choice(request, "by", WAYS, &by_source, error))
        return NULL;
    g_autoptr(Run) run = load_path_run(request, by_source ? LOAD_SUMMARY : LOAD_ROWS, error);
    Run *rows = run && by_source ? store_load_source_view(request->store, run->id, SOURCE_OWN, error)
                                 : g_steal_pointer(&run);
    return request_keep(request, rows, run_unref);
}

static guint rows_needed(const RowQuery *query) {
    return query->locate ? G_MAXUINT : list_page_end(&query->list, G_MAXUINT);
}

static cJSON *located_at(double index) {
    cJSON *extra = cJSON_CreateObject();
    json_add_number(extra, "located", index);
    return extra;
}

typedef struct {
    GPtrArray *rows;
    const Run *source; /* for loops by symbol, in a run that knows what was inlined; else NULL */
} ListedRows;

/* A loop in the function that its author wrote it in. */
static const Row *as_written(const ListedRows *listing, const Row *row) {
    return listing->source ? run_loop(listing->source, row->id - 1) : row;
}

static gboolean load_source_of_loops(Request *request, const Run *run, ListedRows *listing, GError **error) {
    if (!run_has_inlining(run) || !run->loops->len || run_loop(run, 0)->is_by_source)
        return TRUE;
    listing->source = load_source_view(request, run, error);
    return listing->source != NULL;
}

/* A search reads a loop's source function too. */
static GPtrArray *filter_listed(const ListedRows *listing, const GPtrArray *rows, RowFilter filter) {
    if (!listing->source)
        return filter_rows(rows, &filter);
    g_autoptr(Search) search = search_new(g_steal_pointer(&filter.search));
    g_autoptr(GPtrArray) passed = filter_rows(rows, &filter);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < passed->len; i++)
        if (search_finds_row(search, passed->pdata[i]) ||
            search_finds_row(search, as_written(listing, passed->pdata[i])))
            g_ptr_array_add(found, passed->pdata[i]);
    return found;
}

static void write_listed_row(Writer *writer, gconstpointer state, guint index) {
    const ListedRows *listing = state;
    const Row *row = listing->rows->pdata[index];
    write_row_fields(writer, row);
    if (listing->source)
        write_text(writer, "source_function", as_written(listing, row)->name);
}

static void add_labels(cJSON *reply, const ListedRows *listing, const ListQuery *list) {
    g_autoptr(GPtrArray) page = g_ptr_array_new();
    for (guint i = list->offset; i < list_page_end(list, listing->rows->len); i++)
        g_ptr_array_add(page, (gpointer)as_written(listing, listing->rows->pdata[i]));
    g_autoptr(GHashTable) labels = row_labels_of(page);
    cJSON *array = cJSON_AddArrayToObject(reply, "labels");
    for (guint i = 0; i < page->len; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(g_hash_table_lookup(labels, page->pdata[i])));
}

static gboolean reply_rows(Request *request, RowKind kind, RowOrder usual_order, GError **error) {
    RowQuery query;
    gboolean with_labels = FALSE;
    if (!parse_row_query(request, usual_order, &query, error) ||
        !param_flag(request, "labels", &with_labels, error))
        return FALSE;
    const Run *run = load_rows_by(request, error);
    ListedRows *listing = request_keep(request, g_new0(ListedRows, 1), g_free);
    if (!run || (kind == ROW_LOOP && !load_source_of_loops(request, run, listing, error)))
        return FALSE;
    GPtrArray *passed = filter_listed(listing, run_rows(run, kind), query.filter);
    listing->rows = request_keep(request, passed, g_ptr_array_unref);
    Row **rows = (Row **)passed->pdata;
    sort_rows(rows, passed->len, rows_needed(&query), query.order);
    double located = MISSING;
    for (guint i = 0; query.locate && i < passed->len; i++)
        if (strcmp(rows[i]->key, query.locate) == 0)
            located = i;
    ListRows list = {kind == ROW_LOOP ? "loops" : "functions", passed->len, write_listed_row, listing,
                     query.locate ? located_at(located) : cJSON_CreateObject()};
    if (with_labels)
        add_labels(list.extra, listing, &query.list);
    return reply_page(request, &query.list, &list);
}

gboolean query_functions(Request *request, GError **error) {
    return reply_rows(request, ROW_FUNCTION, (RowOrder){BY_HEAT, METRIC_NONE, TRUE}, error);
}

gboolean query_loops(Request *request, GError **error) {
    return reply_rows(request, ROW_LOOP, (RowOrder){BY_METRIC, METRIC_SELF_COVERAGE, TRUE}, error);
}

static void write_tree_line(Writer *writer, gconstpointer state, guint index) {
    const Tree *tree = state;
    const TreeLine *line = &g_array_index(tree->lines, TreeLine, index);
    write_number(writer, "depth", line->depth);
    write_row_fields_as(writer, line->row,
                        line->row == tree->group ? "group" : row_kind_name(line->row->kind),
                        writer_is_csv(writer) ? ROW_LOOP : line->row->kind);
    write_number(writer, "children", line->children);
    write_flag(writer, "open", line->is_open);
    write_flag(writer, "match", line->is_match);
}

gboolean query_tree(Request *request, GError **error) {
    RowQuery query;
    if (!parse_row_query(request, (RowOrder){BY_HEAT, METRIC_NONE, TRUE}, &query, error))
        return FALSE;
    const Run *run = load_rows_by(request, error);
    if (!run)
        return FALSE;
    TreeQuery tree_query = {query.filter, query.order, request_param(request, "open"), query.locate,
                            rows_needed(&query)};
    const Tree *tree = request_keep(request, tree_flatten(run, &tree_query), tree_free);
    double located = MISSING;
    for (guint i = 0; query.locate && i < tree->lines->len; i++)
        if (strcmp(g_array_index(tree->lines, TreeLine, i).row->key, query.locate) == 0)
            located = i;
    ListRows list = {"tree", tree->lines->len, write_tree_line, tree,
                     query.locate ? located_at(located) : NULL};
    return reply_page(request, &query.list, &list);
}

static void write_module(Writer *writer, gconstpointer modules, guint index) {
    const ModuleTotal *module = &g_array_index((const GArray *)modules, ModuleTotal, index);
    write_text(writer, "name", module->name);
    write_number(writer, "coverage", module->coverage);
    write_number(writer, "time_s", module->time_s);
    write_number(writer, "functions", module->functions);
    write_number(writer, "loops", module->loops);
}

gboolean query_modules(Request *request, GError **error) {
    const Run *run = load_rows_by(request, error);
    if (!run)
        return FALSE;
    const GArray *modules = request_keep(request, sum_modules(run), g_array_unref);
    return reply_list(request, &(ListRows){"modules", modules->len, write_module, modules}, error);
}
