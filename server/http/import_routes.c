#include <microhttpd.h>

#include "http/import_progress.h"
#include "http/route.h"
#include "import/import.h"
#include "import/originals.h"
#include "query/params.h"

static gboolean save_and_reply(Request *request, const Import *import, GError **error) {
    return store_save_reports(request_store(request), import->reports, error) &&
           reply_json(request, import_was_stored_before(import) ? MHD_HTTP_OK : MHD_HTTP_CREATED,
                      import_to_json(import));
}

static Import *read_uploads(const Request *request, char *token, GError **error) {
    const GArray *uploads = request_uploads(request);
    if (uploads->len == 0) {
        fail(error, ERROR_INVALID,
             "There is no file to import. Send one in a field named \"file\", as in curl -F "
             "file=@report.tar.gz.");
        return NULL;
    }
    g_autoptr(Bundle) bundle = import_bundle_new(token ? import_progress_set : NULL, token);
    for (guint i = 0; i < uploads->len; i++) {
        const Upload *upload = &g_array_index(uploads, Upload, i);
        bundle_add_descriptor(bundle, upload->name, upload->descriptor, upload->offset, upload->size);
    }
    ImportOptions options = {
        .project = request_param(request, "project"),
        .name = request_param(request, "name"),
        .commit = request_param(request, "commit"),
        .branch = request_param(request, "branch"),
        .date = request_param(request, "date"),
    };
    return import_bundle(bundle, &options, error);
}

static gboolean post_imports(Request *request, GError **error) {
    g_autofree char *token = g_strdup(request_param(request, "progress"));
    g_autoptr(Import) import = read_uploads(request, token, error);
    if (token)
        import_progress_set("saving", 0, 0, token);
    gboolean replied = import && save_and_reply(request, import, error);
    if (token)
        import_progress_forget(token);
    return replied;
}

static gboolean post_examples(Request *request, GError **error) {
    g_autoptr(Import) import = import_examples(error);
    return import && save_and_reply(request, import, error);
}

static gboolean get_wanted(Request *request, G_GNUC_UNUSED GError **error) {
    g_autofree char *pattern = import_wanted_pattern();
    cJSON *body = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(body, "patterns"), cJSON_CreateString(pattern));
    json_add_text(body, "experiment", IMPORT_EXPERIMENT_PATTERN);
    return reply_json(request, MHD_HTTP_OK, body);
}

static gboolean get_progress(Request *request, G_GNUC_UNUSED GError **error) {
    return reply_json(request, MHD_HTTP_OK, import_progress_json(request_path_param(request, "token")));
}

static gboolean get_originals(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_SUMMARY, error);
    g_autoptr(GPtrArray) originals =
        run ? store_load_originals(request_store(request), run->report_id, error) : NULL;
    GBytes *archive = originals ? originals_archive(originals, error) : NULL;
    if (!archive)
        return FALSE;
    g_autofree char *name = g_strdup_printf("run-%" G_GINT64_FORMAT "-originals.tar.gz", run->id);
    return reply_bytes(request, MHD_HTTP_OK, "application/gzip", name, archive);
}

const Route IMPORT_ROUTES[] = {
    {"POST", "/imports", ACCESS_EDIT, BODY_MULTIPART, post_imports},
    {"GET", "/imports/wanted", ACCESS_VIEW, BODY_NONE, get_wanted},
    {"GET", "/imports/progress/{token}", ACCESS_VIEW, BODY_NONE, get_progress},
    {"POST", "/examples", ACCESS_EDIT, BODY_NONE, post_examples},
    {"GET", "/runs/{id}/originals", ACCESS_VIEW, BODY_NONE, get_originals},
    {NULL},
};
