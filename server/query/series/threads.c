#include "analysis/browse/filter.h"
#include "analysis/threads/heat.h"
#include "query/insight/fields.h"
#include "query/list.h"
#include "query/series/handlers.h"

enum {
    MOST_HEAT_CELLS = 20000000,
};

static cJSON *group_to_json(const ThreadGroups *groups, guint index) {
    const ThreadGroup *group = thread_group(groups, index);
    const Thread *first = group->first;
    gboolean has_rank = groups->by != GROUP_BY_NODE;
    g_autofree char *name = thread_group_name(groups, index);
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "position", index);
    json_add_text(object, "name", name);
    json_add_text(object, "node", first->node);
    json_add_number(object, "rank", has_rank && first->rank != NO_NUMBER ? first->rank : MISSING);
    json_add_text(object, "process", has_rank ? first->process : NULL);
    json_add_text(object, "thread", groups->by == GROUP_BY_THREAD ? first->name : NULL);
    json_add_number(object, "threads", group->threads);
    json_add_number(object, "workers", group->workers);
    json_add_number(object, "time_s", group->time_s);
    json_add_number(object, "working_s", is_known(group->time_s) ? group_working_s(group) : MISSING);
    json_add_number(object, "waiting_s", group->waiting_s);
    cJSON_AddItemToObject(object, "categories", categories_to_json(group->categories));
    return object;
}

static cJSON *balance_to_json(const ThreadGroups *groups) {
    cJSON *object = cJSON_CreateObject(), *counts = cJSON_AddObjectToObject(object, "counts");
    for (Grouping by = 0; by < GROUPING_COUNT; by++)
        json_add_number(counts, GROUPING_NAMES[by], groups->counts[by]);
    json_add_number(object, "working", groups->working_groups);
    json_add_number(object, "mean_working_s", groups->mean_working_s);
    cJSON_AddItemToObject(object, "busiest",
                          groups->busiest == NO_INDEX ? cJSON_CreateNull()
                                                      : group_to_json(groups, groups->busiest));
    cJSON_AddBoolToObject(object, "has_straggler", thread_groups_have_straggler(groups));
    return object;
}

gboolean query_threads(Request *request, GError **error) {
    guint by = GROUP_BY_THREAD;
    if (!param_choice(request, "by", GROUPING_NAMES, &by, error))
        return FALSE;
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    g_autoptr(ThreadGroups) groups = thread_groups_new(run, by);
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < groups->groups->len; i++)
        cJSON_AddItemToArray(rows, group_to_json(groups, i));
    return reply_json_list(request, rows, balance_to_json(groups), "threads", error);
}

static cJSON *heat_row_to_json(const HeatRow *heat) {
    cJSON *object = row_link_to_json(heat->row);
    json_add_number(object, "most_s", heat->most_s);
    json_add_number(object, "mean_s", heat->mean_s);
    json_add_number(object, "excess_s", heat->excess_s);
    return object;
}

typedef struct {
    const ThreadGroups *groups;
    GPtrArray *names; /* of the groups */
    GPtrArray *rows;  /* HeatRow: those that pass the filter */
} HeatList;

static void write_heat_row(Writer *writer, gconstpointer state, guint index) {
    const HeatList *list = state;
    const HeatRow *heat = g_ptr_array_index(list->rows, index);
    g_autoptr(cJSON) fields = heat_row_to_json(heat);
    g_autofree double *times = heat_times(list->groups, heat->row);
    write_members(writer, fields);
    write_numbers(writer, "times_s", times, (const char *const *)list->names->pdata, list->names->len);
}

static gboolean reply_heat(Request *request, const ThreadGroups *groups, RowKind kind,
                           const ListQuery *query) {
    GArray *rows = request_keep(request, heat_rows(groups, kind), g_array_unref);
    GPtrArray *names = request_keep(request, g_ptr_array_new_with_free_func(g_free), g_ptr_array_unref);
    cJSON *extra = cJSON_CreateObject(), *columns = cJSON_AddArrayToObject(extra, "columns");
    for (guint i = 0; i < groups->groups->len; i++) {
        g_ptr_array_add(names, thread_group_name(groups, i));
        cJSON_AddItemToArray(columns, cJSON_CreateString(g_ptr_array_index(names, i)));
    }
    const HeatRow *cause = thread_groups_have_straggler(groups) ? heat_cause(rows) : NULL;
    cJSON_AddItemToObject(extra, "cause", cause ? heat_row_to_json(cause) : cJSON_CreateNull());
    g_autoptr(Search) search = search_new(query->search);
    HeatList list = {groups, names, request_keep(request, g_ptr_array_new(), g_ptr_array_unref)};
    for (guint i = 0; i < rows->len; i++) {
        HeatRow *heat = &g_array_index(rows, HeatRow, i);
        if (search_finds_row(search, heat->row) &&
            (!query->module || g_str_equal(heat->row->module, query->module)))
            g_ptr_array_add(list.rows, heat);
    }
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
    if (!run)
        return FALSE;
    const ThreadGroups *groups = request_keep(request, thread_groups_new(run, by), thread_groups_free);
    guint rows = MIN(query.limit, kind == ROW_LOOP ? run->loop_count : run->function_count);
    if ((guint64)rows * groups->groups->len > MOST_HEAT_CELLS)
        return fail(error, ERROR_LIMIT,
                    "The limit on a heat map is %d cells. Give a lower limit, or by=rank.", MOST_HEAT_CELLS);
    return reply_heat(request, groups, kind, &query);
}
