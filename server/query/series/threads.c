#include "analysis/browse/filter.h"
#include "analysis/names/label.h"
#include "analysis/threads/heat.h"
#include "query/insight/fields.h"
#include "query/list.h"
#include "query/row_fields.h"
#include "query/series/handlers.h"

enum {
    MOST_HEAT_CELLS = 20000000,
};

static void write_group(Writer *writer, gconstpointer state, guint index) {
    const ThreadGroups *groups = state;
    const ThreadGroup *group = thread_group(groups, index);
    const Thread *first = group->first;
    gboolean has_rank = groups->by != GROUP_BY_NODE;
    g_autofree char *name = thread_group_name(groups, index), *tick = thread_group_tick(groups, index);
    write_number(writer, "position", index);
    write_text(writer, "name", name);
    write_text(writer, "node", first->node);
    write_number(writer, "rank", has_rank && first->rank != NO_NUMBER ? first->rank : MISSING);
    write_text(writer, "process", has_rank ? first->process : NULL);
    write_text(writer, "thread", groups->by == GROUP_BY_THREAD ? first->name : NULL);
    write_number(writer, "threads", group->threads);
    write_number(writer, "workers", group->workers);
    write_number(writer, "time_s", group->time_s);
    write_number(writer, "working_s", is_known(group->time_s) ? group_working_s(group) : MISSING);
    write_number(writer, "waiting_s", group->waiting_s);
    write_categories(writer, group->categories);
    write_text(writer, "tick", tick);
}

static void add_busiest(cJSON *object, const ThreadGroups *groups) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (groups->busiest != NO_INDEX) {
        g_autoptr(Writer) writer = writer_new_json(text);
        write_object(writer, NULL);
        write_group(writer, groups, groups->busiest);
        write_object_end(writer);
    }
    cJSON_AddRawToObject(object, "busiest", text->len ? text->str : "null");
}

static cJSON *balance_to_json(const ThreadGroups *groups) {
    cJSON *object = cJSON_CreateObject(), *counts = cJSON_AddObjectToObject(object, "counts");
    for (Grouping by = 0; by < GROUPING_COUNT; by++)
        json_add_number(counts, GROUPING_NAMES[by], groups->counts[by]);
    json_add_number(object, "working", groups->working_groups);
    json_add_number(object, "mean_working_s", groups->mean_working_s);
    add_busiest(object, groups);
    g_autoptr(Sentence) sentence = thread_groups_sentence(groups);
    json_add_sentence(object, "sentence", sentence);
    json_add_text(object, "axis", thread_groups_axis(groups));
    g_autoptr(GPtrArray) names = thread_groups_categories(groups);
    json_add_texts(object, "category_names", names);
    cJSON_AddBoolToObject(object, "has_straggler", thread_groups_have_straggler(groups));
    return object;
}

gboolean query_threads(Request *request, GError **error) {
    guint by = GROUP_BY_THREAD;
    if (!param_choice(request, "by", GROUPING_NAMES, &by, error))
        return FALSE;
    Run *run = request_keep(request, load_path_run(request, LOAD_ROWS, error), run_unref);
    if (!run)
        return FALSE;
    const ThreadGroups *groups = request_keep(request, thread_groups_new(run, by), thread_groups_free);
    ListRows rows = {"threads", groups->groups->len, write_group, groups, balance_to_json(groups)};
    return reply_list(request, &rows, error);
}

static cJSON *heat_row_to_json(const HeatRow *heat, const char *label) {
    cJSON *object = row_link_to_json(heat->row, label);
    json_add_number(object, "most_s", heat->most_s);
    json_add_number(object, "mean_s", heat->mean_s);
    json_add_number(object, "excess_s", heat->excess_s);
    return object;
}

typedef struct {
    const ThreadGroups *groups;
    GPtrArray *names;   /* of the groups */
    GPtrArray *rows;    /* HeatRow: those that pass the filter */
    GHashTable *labels; /* of the page's rows */
} HeatList;

static void write_heat_row(Writer *writer, gconstpointer state, guint index) {
    const HeatList *list = state;
    const HeatRow *heat = g_ptr_array_index(list->rows, index);
    g_autoptr(cJSON) fields = heat_row_to_json(heat, g_hash_table_lookup(list->labels, heat->row));
    g_autofree double *times = heat_times(list->groups, heat->row);
    write_members(writer, fields);
    write_numbers(writer, "times_s", times, (const char *const *)list->names->pdata, list->names->len);
}

static gboolean reply_heat(Request *request, const ThreadGroups *groups, RowKind kind,
                           const ListQuery *query) {
    GArray *rows = request_keep(request, heat_rows(groups, kind), g_array_unref);
    GPtrArray *names = request_keep(request, g_ptr_array_new_with_free_func(g_free), g_ptr_array_unref);
    cJSON *extra = cJSON_CreateObject(), *columns = cJSON_AddArrayToObject(extra, "columns");
    cJSON *ticks = cJSON_AddArrayToObject(extra, "ticks");
    for (guint i = 0; i < groups->groups->len; i++) {
        g_autofree char *tick = thread_group_tick(groups, i);
        cJSON_AddItemToArray(ticks, cJSON_CreateString(tick));
        g_ptr_array_add(names, thread_group_name(groups, i));
        cJSON_AddItemToArray(columns, cJSON_CreateString(g_ptr_array_index(names, i)));
    }
    const HeatRow *cause = thread_groups_have_straggler(groups) ? heat_cause(rows) : NULL;
    cJSON_AddItemToObject(extra, "cause", cause ? heat_row_to_json(cause, NULL) : cJSON_CreateNull());
    g_autoptr(Search) search = search_new(query->search);
    HeatList list = {groups, names, request_keep(request, g_ptr_array_new(), g_ptr_array_unref)};
    for (guint i = 0; i < rows->len; i++) {
        HeatRow *heat = &g_array_index(rows, HeatRow, i);
        if (search_finds_row(search, heat->row) &&
            (!query->module || g_str_equal(heat->row->module, query->module)))
            g_ptr_array_add(list.rows, heat);
    }
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = query->offset; i < list_page_end(query, list.rows->len); i++)
        g_ptr_array_add(shown, (gpointer)((HeatRow *)list.rows->pdata[i])->row);
    list.labels = request_keep(request, row_labels_of(shown), g_hash_table_unref);
    return reply_page(request, query,
                      &(ListRows){"heat", list.rows->len, write_heat_row, request_keep_copy(request, &list),
                                  extra, .is_flat = TRUE});
}

gboolean query_heat(Request *request, GError **error) {
    static const char *const KINDS[] = {[ROW_FUNCTION] = "function", [ROW_LOOP] = "loop", NULL};
    guint by = GROUP_BY_THREAD, kind = ROW_FUNCTION;
    ListQuery query;
    if (!param_choice(request, "by", GROUPING_NAMES, &by, error) ||
        !param_choice(request, "kind", KINDS, &kind, error) || !list_query_parse(request, &query, error))
        return FALSE;
    if (query.sort)
        return fail(error, ERROR_INVALID, "The heat map has one order, hottest first, and takes no sort.");
    Run *run = request_keep(request, load_path_run(request, LOAD_THREAD_TIMES, error), run_unref);
    if (run && kind == ROW_FUNCTION && run_has_inlining(run))
        run = request_keep(request, store_load_source_view(request->store, run->id, SOURCE_OWN, error),
                           run_unref);
    if (!run)
        return FALSE;
    const ThreadGroups *groups = request_keep(request, thread_groups_new(run, by), thread_groups_free);
    guint rows = MIN(query.limit, kind == ROW_LOOP ? run->loop_count : run->function_count);
    if ((guint64)rows * groups->groups->len > MOST_HEAT_CELLS)
        return fail(error, ERROR_LIMIT,
                    "The limit on a heat map is %d cells. Give a lower limit, or by=rank.", MOST_HEAT_CELLS);
    return reply_heat(request, groups, kind, &query);
}
