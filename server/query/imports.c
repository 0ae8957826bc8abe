#include "query/imports.h"

#include "base/cancel.h"
#include "import/bundle/originals.h"
#include "import/import.h"
#include "import/remarks/attach.h"

/* How far an import has come, for the form that asks while its upload is being answered. */
typedef struct {
    const char *phase;
    gint64 done;
    gint64 total;
} ImportProgress;

static GMutex lock;

/* Needs the lock. */
static GHashTable *by_token(void) {
    static GHashTable *table;
    if (!table)
        table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return table;
}

static void set_progress(const char *phase, gint64 done, gint64 total, gpointer token) {
    ImportProgress progress = {phase, done, total};
    g_mutex_lock(&lock);
    g_hash_table_insert(by_token(), g_strdup(token), g_memdup2(&progress, sizeof progress));
    g_mutex_unlock(&lock);
}

static void forget_progress(const char *token) {
    g_mutex_lock(&lock);
    g_hash_table_remove(by_token(), token);
    g_mutex_unlock(&lock);
}

gboolean query_import_progress(Request *request, GError **error G_GNUC_UNUSED) {
    const char *token = request_param(request, "token");
    g_mutex_lock(&lock);
    const ImportProgress *found = g_hash_table_lookup(by_token(), token);
    ImportProgress progress = found ? *found : (ImportProgress){.phase = "waiting"};
    g_mutex_unlock(&lock);
    cJSON *body = cJSON_CreateObject();
    json_add_text(body, "phase", progress.phase);
    json_add_number(body, "done", (double)progress.done);
    json_add_number(body, "total", (double)progress.total);
    return reply_json(request, body);
}

static gboolean was_stored_before(const Import *import) {
    for (guint i = 0; i < import->reports->len; i++) {
        const Report *report = g_ptr_array_index(import->reports, i);
        for (guint j = 0; j < report->runs->len; j++)
            if (report->outcomes[j].status == SAVED_NEW)
                return FALSE;
    }
    return TRUE;
}

GPtrArray *import_ignored_labels(const Import *import, const SaveOutcome *outcome) {
    GPtrArray *labels = g_ptr_array_new();
    if (import->has_name && outcome->name_differs)
        g_ptr_array_add(labels, "name");
    if (import->has_commit && outcome->commit_differs)
        g_ptr_array_add(labels, "commit");
    if (import->has_branch && outcome->branch_differs)
        g_ptr_array_add(labels, "branch");
    if (import->has_date && outcome->date_differs)
        g_ptr_array_add(labels, "date");
    return labels;
}

static void add_runs(cJSON *runs, const Import *import, const Report *report) {
    static const char *const STATUSES[] = {
        [SAVED_NEW] = "new", [SAVED_BEFORE] = "stored", [SAVED_RESTORED] = "restored"};
    for (guint i = 0; i < report->runs->len; i++) {
        const Run *run = report_run(report, i);
        const SaveOutcome *outcome = &report->outcomes[i];
        cJSON *object = json_append_object(runs);
        json_add_number(object, "id", (double)run->id);
        json_add_text(object, "name", run->name);
        json_add_text(object, "project", run->project);
        json_add_number(object, "report", (double)run->report_id);
        cJSON_AddBoolToObject(object, "already_stored", outcome->status != SAVED_NEW);
        json_add_text(object, "status", STATUSES[outcome->status]);
        g_autoptr(GPtrArray) labels = import_ignored_labels(import, outcome);
        json_add_texts(object, "ignored", labels);
    }
}

cJSON *import_to_json(const Import *import) {
    cJSON *body = cJSON_CreateObject();
    cJSON *runs = cJSON_AddArrayToObject(body, "runs");
    for (guint i = 0; i < import->reports->len; i++)
        add_runs(runs, import, g_ptr_array_index(import->reports, i));
    json_add_texts(body, "warnings", import->warnings);
    cJSON *failures = cJSON_AddArrayToObject(body, "failures");
    for (guint i = 0; i < import->failures->len; i++) {
        const Failure *failure = g_ptr_array_index(import->failures, i);
        cJSON *object = json_append_object(failures);
        json_add_text(object, "path", failure->path);
        json_add_text(object, "message", failure->error->message);
    }
    return body;
}

static gboolean save_and_reply(Request *request, const Import *import, GError **error) {
    if (!still_wanted(error) || !store_save_reports(request->store, import->reports, error))
        return FALSE;
    request->has_created = !was_stored_before(import);
    return reply_json(request, import_to_json(import));
}

static void add_uploads(Bundle *bundle, const GArray *uploads) {
    for (guint i = 0; i < uploads->len; i++) {
        const Upload *upload = &g_array_index(uploads, Upload, i);
        bundle_add_descriptor(bundle, upload->name, upload->descriptor, upload->offset, upload->size);
    }
}

static Import *read_uploads(const Request *request, char *token, GError **error) {
    const GArray *uploads = request->uploads;
    if (uploads->len == 0) {
        fail(error, ERROR_INVALID,
             "There is no file to import. Send one in a field named \"file\", as in curl -F "
             "file=@report.tar.gz.");
        return NULL;
    }
    g_autoptr(Bundle) bundle = import_bundle_new(token ? set_progress : NULL, token);
    add_uploads(bundle, uploads);
    ImportOptions options = {
        .project = request_param(request, "project"),
        .name = request_param(request, "name"),
        .commit = request_param(request, "commit"),
        .branch = request_param(request, "branch"),
        .date = request_param(request, "date"),
        .measure = request_param(request, "measure"),
    };
    return import_bundle(bundle, &options, error);
}

gboolean query_import(Request *request, GError **error) {
    g_autofree char *token = g_strdup(request_param(request, "progress"));
    g_autoptr(Import) import = read_uploads(request, token, error);
    if (token)
        set_progress("saving", 0, 0, token);
    gboolean replied = import && save_and_reply(request, import, error);
    if (token)
        forget_progress(token);
    return replied;
}

gboolean query_import_examples(Request *request, GError **error) {
    g_autoptr(Import) import = import_examples(error);
    return import && save_and_reply(request, import, error);
}

gboolean query_import_wanted(Request *request, G_GNUC_UNUSED GError **error) {
    g_autofree char *pattern = import_wanted_pattern();
    cJSON *body = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(body, "patterns"), cJSON_CreateString(pattern));
    json_add_text(body, "experiment", IMPORT_EXPERIMENT_PATTERN);
    json_add_text(body, "remark", REMARK_PATTERN);
    return reply_json(request, body);
}

gboolean query_originals(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_SUMMARY, error);
    Report *kept = run ? store_load_originals(request->store, run->report_id, error) : NULL;
    if (!run || !request_keep(request, kept, report_free))
        return FALSE;
    g_autofree char *name = g_strdup_printf("run-%" G_GINT64_FORMAT "-originals.tar.gz", run->id);
    return reply_stream(
        request, "application/gzip", name, originals_write_more,
        request_keep(request, originals_begin(kept->originals, request->out), originals_writer_free));
}

static gboolean reply_remarks(Request *request, const LoopRemarks *remarks) {
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_number(writer, "remarks", remarks ? remarks->attached : 0);
    write_number(writer, "loops", remarks ? g_hash_table_size(remarks->by_loop) : 0);
    write_texts(writer, "warnings", remarks ? (const char *const *)remarks->warnings->pdata : NULL, NULL,
                remarks ? remarks->warnings->len : 0);
    write_object_end(writer);
    return TRUE;
}

gboolean query_set_remarks(Request *request, GError **error) {
    if (request->uploads->len == 0)
        return fail(error, ERROR_INVALID,
                    "There is no log. Send it in a field named \"file\", as in curl -F file=@build.log.");
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    g_autoptr(Bundle) bundle = remark_bundle_new();
    add_uploads(bundle, request->uploads);
    g_autoptr(RemarkLog) log = run ? remark_log_read(bundle, error) : NULL;
    g_autoptr(LoopRemarks) remarks = log ? remarks_for_loops(log, run, error) : NULL;
    return remarks && still_wanted(error) &&
           store_set_remarks(request->store, run->id, remarks->by_loop, error) &&
           reply_remarks(request, remarks);
}

gboolean query_remove_remarks(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_SUMMARY, error);
    return run && store_set_remarks(request->store, run->id, NULL, error) && reply_remarks(request, NULL);
}
