/* The stored runs: listing, labels, the trash and export. */
#include <string.h>

#include "http/route.h"
#include "import/run_file.h"
#include "query/params.h"
#include "query/row_fields.h"
#include "query/run_edit.h"

static gboolean get_runs(Request *request, GError **error) {
    ListQuery query;
    guint report = 0, total = 0;
    gboolean in_trash = FALSE;
    if (!list_query_parse(request, &query, error) || !param_flag(request, "trash", &in_trash, error) ||
        !param_integer(request, "report", 1, G_MAXUINT, &report, error))
        return FALSE;
    RunFilter filter = {
        .project = request_param(request, "project"),
        .tag = request_param(request, "tag"),
        .search = query.search,
        .report_id = report,
        .in_trash = in_trash,
        .sort = query.sort,
        .descending = query.descending,
        .offset = query.offset,
        .limit = MAX(query.limit, 1),
    };
    g_autoptr(GPtrArray) runs = store_list_runs(request_store(request), &filter, &total, error);
    if (!runs)
        return FALSE;
    ListWriter *writer = list_writer_new(&query);
    for (guint i = 0; i < MIN(runs->len, query.limit); i++) {
        g_autoptr(cJSON) row = run_summary_to_json(g_ptr_array_index(runs, i));
        list_add_object(writer, row);
    }
    return reply_list(request, writer, total, NULL, "runs");
}

static cJSON *metrics_with_values(const GPtrArray *rows) {
    gboolean has_value[METRIC_COUNT] = {FALSE};
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
            has_value[metric] |= is_known(row->metrics[metric]);
    }
    cJSON *keys = cJSON_CreateArray();
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        if (has_value[metric])
            cJSON_AddItemToArray(keys, cJSON_CreateString(METRICS[metric].key));
    return keys;
}

/* What the run's rows hold, so that a page can leave out empty columns. */
static void add_contents(cJSON *object, const Run *run) {
    cJSON *metrics = cJSON_AddObjectToObject(object, "metrics");
    cJSON_AddItemToObjectCS(metrics, "functions", metrics_with_values(run->functions));
    cJSON_AddItemToObjectCS(metrics, "loops", metrics_with_values(run->loops));
    gboolean has_thread_times = FALSE;
    for (guint i = 0; i < run_row_count(run) && !has_thread_times; i++)
        has_thread_times = run_row(run, i)->thread_times != NULL;
    cJSON_AddBoolToObject(object, "has_thread_times", has_thread_times);
    Nesting least_certain = NESTING_KNOWN;
    for (guint i = 0; i < run->loops->len; i++)
        least_certain = MIN(least_certain, (Nesting)run_loop(run, i)->nesting);
    json_add_text(object, "nesting", run->loops->len > 0 ? NESTING_NAMES[least_certain] : NULL);
}

static gboolean get_run(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_THREAD_TIMES, error);
    /* Read afresh: a cached run does not know that others of its report were deleted. */
    g_autoptr(Run) summary = run ? load_path_run(request, LOAD_SUMMARY, error) : NULL;
    if (!summary)
        return FALSE;
    cJSON *object = run_summary_to_json(summary);
    add_contents(object, run);
    return reply_json(request, 200, object);
}

static gboolean patch_run(Request *request, GError **error) {
    /* An edit reads the labels and writes them all back, so two at once would lose one. */
    static GMutex editing;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&editing);
    const cJSON *changes = request_json(request, error);
    g_autoptr(Run) run = changes ? load_path_run(request, LOAD_SUMMARY, error) : NULL;
    return run && run_apply_edit(run, changes, error) &&
           store_update_run(request_store(request), run, error) &&
           reply_json(request, 200, run_summary_to_json(run));
}

static gboolean set_trashed(Request *request, gboolean trashed, GError **error) {
    g_autoptr(Run) before = load_path_run(request, LOAD_SUMMARY, error);
    if (!before || !store_set_trashed(request_store(request), before->id, trashed, error))
        return FALSE;
    g_autoptr(Run) after = load_path_run(request, LOAD_SUMMARY, error);
    return after && reply_json(request, 200, run_summary_to_json(after));
}

static gboolean delete_run(Request *request, GError **error) {
    return set_trashed(request, TRUE, error);
}

static gboolean restore_run(Request *request, GError **error) {
    return set_trashed(request, FALSE, error);
}

static gboolean empty_trash(Request *request, GError **error) {
    guint removed;
    if (!store_empty_trash(request_store(request), &removed, error))
        return FALSE;
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "removed", removed);
    return reply_json(request, 200, object);
}

static gboolean export_run(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_EVERYTHING, error);
    if (!run)
        return FALSE;
    g_autofree char *file_name = g_strconcat(run->name, RUN_FILE_SUFFIX, NULL);
    return reply_bytes(request, 200, "application/json", file_name, run_file_write(run));
}

static gboolean get_projects(Request *request, GError **error) {
    g_autoptr(GPtrArray) projects = store_list_projects(request_store(request), error);
    if (!projects)
        return FALSE;
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < projects->len; i++) {
        const ProjectSummary *project = g_ptr_array_index(projects, i);
        cJSON *row = json_append_object(rows);
        json_add_text(row, "name", project->name);
        json_add_number(row, "runs", project->runs);
    }
    return reply_json_list(request, rows, NULL, "projects", error);
}

static gboolean get_metrics(Request *request, GError **error) {
    cJSON *rows = cJSON_CreateArray();
    for (MetricId id = 0; id < METRIC_COUNT; id++) {
        cJSON *row = json_append_object(rows);
        json_add_text(row, "key", METRICS[id].key);
        json_add_text(row, "label", METRICS[id].label);
        json_add_text(row, "unit", METRICS[id].unit);
        json_add_text(row, "help", METRICS[id].help);
        cJSON_AddBoolToObject(row, "adds_up", METRICS[id].adds == ADDS_UP);
        cJSON_AddBoolToObject(row, "loops_only", id >= FUNCTION_METRIC_COUNT);
    }
    return reply_json_list(request, rows, NULL, "metrics", error);
}

const Route RUN_ROUTES[] = {
    {"GET", "/runs", ACCESS_VIEW, BODY_NONE, get_runs},
    {"GET", "/runs/{id}", ACCESS_VIEW, BODY_NONE, get_run},
    {"PATCH", "/runs/{id}", ACCESS_EDIT, BODY_JSON, patch_run},
    {"DELETE", "/runs/{id}", ACCESS_EDIT, BODY_NONE, delete_run},
    {"POST", "/runs/{id}/restore", ACCESS_EDIT, BODY_NONE, restore_run},
    {"GET", "/runs/{id}/export", ACCESS_VIEW, BODY_NONE, export_run},
    {"DELETE", "/trash", ACCESS_EDIT, BODY_NONE, empty_trash},
    {"GET", "/projects", ACCESS_VIEW, BODY_NONE, get_projects},
    {"GET", "/metrics", ACCESS_VIEW, BODY_NONE, get_metrics},
    {NULL},
};
