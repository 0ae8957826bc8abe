#include "query/runs.h"

#include <string.h>

#include "base/date.h"
#include "import/run_file/write.h"
#include "model/stated_limits.h"
#include "query/calls.h"
#include "query/list.h"
#include "query/row_fields.h"

typedef struct {
    const GPtrArray *runs;
    guint offset; /* of the first in the whole list */
} RunPage;

static void write_listed_run(Writer *writer, gconstpointer state, guint index) {
    const RunPage *page = state;
    write_run_fields(writer, g_ptr_array_index(page->runs, index - page->offset));
}

gboolean reply_runs(Request *request, const GPtrArray *runs) {
    RunPage page = {runs};
    return reply_page(request, &(ListQuery){.limit = runs->len},
                      &(ListRows){"runs", runs->len, write_listed_run, request_keep_copy(request, &page)});
}

static gboolean check_ids(const char *name, const char *ids, GError **error) {
    return !ids || g_regex_match_simple("^[1-9][0-9]*+(?:,[1-9][0-9]*+)*+\\z", ids, 0, 0) ||
           fail(error, ERROR_INVALID, "%s must be run ids between commas.", name);
}

gboolean query_runs(Request *request, GError **error) {
    ListQuery query;
    guint report = 0, total = 0;
    gboolean in_trash = FALSE;
    if (!list_query_parse(request, &query, error) || !param_flag(request, "trash", &in_trash, error) ||
        !param_integer(request, "report", 1, G_MAXUINT, &report, error))
        return FALSE;
    const char *ids = request_param(request, "ids");
    if (!check_ids("ids", ids, error))
        return FALSE;
    RunFilter filter = {
        .ids = ids,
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
    RunPage page = {
        request_keep(request, store_list_runs(request->store, &filter, &total, error), g_ptr_array_unref),
        query.offset};
    return page.runs &&
           reply_page(request, &query,
                      &(ListRows){"runs", total, write_listed_run, request_keep_copy(request, &page)});
}

static void write_metrics_with_values(Writer *writer, const char *key, const GPtrArray *rows) {
    gboolean has_value[METRIC_COUNT] = {FALSE};
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
            has_value[metric] |= is_known(row->metrics[metric]);
    }
    write_array(writer, key);
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        if (has_value[metric])
            write_text(writer, NULL, METRICS[metric].key);
    write_array_end(writer);
}

/* What the run's rows hold, so that a page can leave out empty columns. */
static void write_contents(Writer *writer, const Run *run) {
    write_object(writer, "metrics");
    write_metrics_with_values(writer, "functions", run->functions);
    write_metrics_with_values(writer, "loops", run->loops);
    write_object_end(writer);
    gboolean has_thread_times = FALSE;
    for (guint i = 0; i < run_row_count(run) && !has_thread_times; i++)
        has_thread_times = run_row(run, i)->thread_times != NULL;
    write_flag(writer, "has_thread_times", has_thread_times);
    gboolean has_modules = FALSE;
    for (guint i = 0; i < run_row_count(run) && !has_modules; i++)
        has_modules = *run_row(run, i)->module != '\0';
    write_flag(writer, "has_modules", has_modules);
    Nesting least_certain = NESTING_KNOWN;
    for (guint i = 0; i < run->loops->len; i++)
        least_certain = MIN(least_certain, (Nesting)run_loop(run, i)->nesting);
    write_text(writer, "nesting", run->loops->len > 0 ? NESTING_NAMES[least_certain] : NULL);
}

/* `with_rows` is the same run, or NULL for the summary alone. */
static gboolean reply_run(Request *request, const Run *summary, const Run *with_rows) {
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_run_fields(writer, summary);
    if (with_rows)
        write_contents(writer, with_rows);
    write_object_end(writer);
    return TRUE;
}

gboolean query_run(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_THREAD_TIMES, error);
    /* Read afresh: a cached run does not know that others of its report were deleted. */
    g_autoptr(Run) summary = run ? load_path_run(request, LOAD_SUMMARY, error) : NULL;
    return summary && reply_run(request, summary, run);
}

static const char *trimmed_text(Run *run, const char *text) {
    g_autofree char *copy = g_strdup(text);
    return copy ? run_text(run, g_strstrip(copy)) : NULL;
}

static gboolean set_tags(Run *run, const cJSON *tags, GError **error) {
    if (!cJSON_IsArray(tags) && !cJSON_IsNull(tags))
        return fail(error, ERROR_INVALID, "\"tags\" must be a list of texts.");
    g_ptr_array_set_size(run->tags, 0);
    /* One tag past the limit is enough for the validator to refuse. */
    for (const cJSON *tag = tags->child; tag && run->tags->len <= LIMIT_TAGS; tag = tag->next) {
        if (!cJSON_IsString(tag))
            return fail(error, ERROR_INVALID, "\"tags\" must be a list of texts.");
        const char *text = trimmed_text(run, tag->valuestring);
        if (text && !g_ptr_array_find(run->tags, text, NULL))
            g_ptr_array_add(run->tags, (gpointer)text);
    }
    return TRUE;
}

static gboolean set_text(Run *run, const cJSON *change, GError **error) {
    static const char *const EDITABLE[] = {"name", "project", "notes", "commit_id", "branch", "date", NULL};
    const char *key = change->string;
    if (!g_strv_contains(EDITABLE, key))
        return fail(
            error, ERROR_INVALID,
            "\"%s\" cannot be changed. A run's name, project, notes, tags, commit_id, branch and date can.",
            key);
    if (!cJSON_IsString(change) && !cJSON_IsNull(change))
        return fail(error, ERROR_INVALID, "\"%s\" must be text.", key);
    const char *text = trimmed_text(run, cJSON_GetStringValue(change));
    if (text && strcmp(key, "date") == 0) {
        g_autofree char *date = date_parse(text, error);
        if (!date)
            return FALSE;
        text = run_text(run, date);
    }
    RUN_TEXT(run, run_field(key)) = text;
    return (run->name && run->project) || fail(error, ERROR_INVALID, "A run's %s cannot be empty.", key);
}

/* Null or "" clears an optional label. */
static gboolean apply_edit(Run *run, const cJSON *changes, GError **error) {
    for (const cJSON *change = changes->child; change; change = change->next)
        if (!(strcmp(change->string, "tags") == 0 ? set_tags : set_text)(run, change, error))
            return FALSE;
    return TRUE;
}

gboolean query_edit_run(Request *request, GError **error) {
    /* An edit reads the labels and writes them all back, so two at once would lose one. */
    static GMutex editing;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&editing);
    g_autoptr(Run) run = load_path_run(request, LOAD_SUMMARY, error);
    return run && apply_edit(run, request->json, error) && store_update_run(request->store, run, error) &&
           reply_run(request, run, NULL);
}

static gboolean set_trashed(Request *request, gboolean trashed, GError **error) {
    g_autoptr(Run) before = load_path_run(request, LOAD_SUMMARY, error);
    if (!before || !store_set_trashed(request->store, before->id, trashed, error))
        return FALSE;
    /* The move is done, though someone may have emptied the trash since. */
    g_autoptr(Run) after = load_path_run(request, LOAD_SUMMARY, NULL);
    return reply_run(request, after ? after : before, NULL);
}

gboolean query_trash_run(Request *request, GError **error) {
    return set_trashed(request, TRUE, error);
}

gboolean query_restore_run(Request *request, GError **error) {
    return set_trashed(request, FALSE, error);
}

gboolean query_empty_trash(Request *request, GError **error) {
    /* An empty list is refused, where other parameters would count as absent: that would mean all runs. */
    const char *ids = g_hash_table_lookup(request->params, "runs");
    guint removed;
    if (!check_ids("runs", ids, error) || !store_empty_trash(request->store, ids, &removed, error))
        return FALSE;
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "removed", removed);
    return reply_json(request, object);
}

gboolean query_export(Request *request, GError **error) {
    static const char *const FORMATS[] = {"json", "folded", "pprof", NULL};
    guint format = 0;
    if (!param_choice(request, "format", FORMATS, &format, error))
        return FALSE;
    if (format > 0)
        return (format == 1 ? query_folded_stacks : query_pprof)(request, error);
    const Run *run = request_keep(request, load_path_run(request, LOAD_EVERYTHING, error), run_unref);
    if (!run)
        return FALSE;
    g_autofree char *file_name = g_strconcat(run->name, RUN_FILE_SUFFIX, NULL);
    return reply_stream(request, TYPE_JSON, file_name, run_file_write_more,
                        request_keep(request, run_file_begin(run, request->out), run_file_writer_free));
}

gboolean query_projects(Request *request, GError **error) {
    g_autoptr(GPtrArray) projects = store_list_projects(request->store, error);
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

gboolean query_metrics(Request *request, GError **error) {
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

gboolean query_health(Request *request, GError **error) {
    const RunFilter one = {.limit = 1};
    g_autoptr(GPtrArray) runs = store_list_runs(request->store, &one, NULL, error);
    if (!runs)
        return FALSE;
    cJSON *health = cJSON_CreateObject();
    json_add_text(health, "status", "ok");
    return reply_json(request, health);
}
