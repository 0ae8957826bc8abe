#include "analysis/threads/heat.h"
#include "query/insight_json.h"
#include "query/list.h"
#include "query/params.h"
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

gboolean handle_threads(Request *request, GError **error) {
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

static gboolean reply_heat(Request *request, const ThreadGroups *groups, RowKind kind,
                           const ListQuery *query) {
    g_autoptr(GArray) rows = heat_rows(groups, kind);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    cJSON *extra = cJSON_CreateObject(), *columns = cJSON_AddArrayToObject(extra, "columns");
    for (guint i = 0; i < groups->groups->len; i++) {
        g_ptr_array_add(names, thread_group_name(groups, i));
        cJSON_AddItemToArray(columns, cJSON_CreateString(g_ptr_array_index(names, i)));
    }
    const HeatRow *cause = thread_groups_have_straggler(groups) ? heat_cause(rows) : NULL;
    cJSON_AddItemToObject(extra, "cause", cause ? heat_row_to_json(cause) : cJSON_CreateNull());
    ListWriter *writer = list_writer_new(query);
    guint total = 0;
    for (guint i = 0; i < rows->len; i++) {
        const HeatRow *heat = &g_array_index(rows, HeatRow, i);
        if (!list_matches(heat->row->name, query->search) ||
            (query->module && !g_str_equal(heat->row->module, query->module)))
            continue;
        if (total++ < query->offset || total > query->offset + query->limit)
            continue;
        g_autoptr(cJSON) fields = heat_row_to_json(heat);
        g_autofree double *times = heat_times(groups, heat->row);
        list_add_object(writer, fields);
        list_add_numbers(writer, "times_s", times, (const char *const *)names->pdata, names->len);
    }
    return reply_list(request, writer, total, extra, "heat");
}

gboolean handle_heat(Request *request, GError **error) {
    static const char *const KINDS[] = {[ROW_FUNCTION] = "function", [ROW_LOOP] = "loop", NULL};
    guint by = GROUP_BY_THREAD, kind = ROW_FUNCTION;
    ListQuery query;
    if (!param_choice(request, "by", GROUPING_NAMES, &by, error) ||
        !param_choice(request, "kind", KINDS, &kind, error) || !list_query_parse(request, &query, error))
        return FALSE;
    if (query.sort)
        return fail(error, ERROR_INVALID, "The heat map has one order, hottest first, and takes no sort.");
    g_autoptr(Run) run = load_path_run(request, LOAD_THREAD_TIMES, error);
    if (!run)
        return FALSE;
    g_autoptr(ThreadGroups) groups = thread_groups_new(run, by);
    guint rows = MIN(query.limit, kind == ROW_LOOP ? run->loop_count : run->function_count);
    if ((guint64)rows * groups->groups->len > MOST_HEAT_CELLS)
        return fail(error, ERROR_LIMIT,
                    "The limit on a heat map is %d cells. Give a lower limit, or by=rank.", MOST_HEAT_CELLS);
    return reply_heat(request, groups, kind, &query);
}
