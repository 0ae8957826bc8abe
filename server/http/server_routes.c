#include "http/access.h"
#include "http/router.h"
#include "model/stated_limits.h"

static gboolean get_health(Request *request, GError **error) {
    const RunFilter one = {.limit = 1};
    g_autoptr(GPtrArray) runs = store_list_runs(request_store(request), &one, NULL, error);
    if (!runs)
        return FALSE;
    cJSON *health = cJSON_CreateObject();
    json_add_text(health, "status", "ok");
    return reply_json(request, MHD_HTTP_OK, health);
}

static void add_limits(cJSON *limits, const Site *site) {
    json_add_number(limits, "upload_bytes", (double)site->max_upload);
    json_add_number(limits, "unpacked_bytes", LIMIT_UNPACKED_BYTES);
    json_add_number(limits, "file_bytes", LIMIT_FILE_BYTES);
    json_add_number(limits, "entries", LIMIT_ENTRIES);
    json_add_number(limits, "rows_per_run", LIMIT_ROWS_PER_RUN);
    json_add_number(limits, "name_bytes", LIMIT_NAME_BYTES);
    json_add_number(limits, "label_bytes", LIMIT_LABEL_BYTES);
    json_add_number(limits, "notes_bytes", LIMIT_NOTES_BYTES);
    json_add_number(limits, "nesting", LIMIT_NESTING);
    json_add_number(limits, "runs_per_comparison", LIMIT_RUNS_PER_COMPARISON);
    json_add_number(limits, "connections", LIMIT_CONNECTIONS);
    json_add_number(limits, "idle_seconds", LIMIT_IDLE_SECONDS);
}

/* Returns the address that a copied link should have, or NULL if the browser's own is as good. */
static const char *url_for_teammates(const Request *request) {
    const Site *site = request->site;
    if (site->public_url)
        return site->public_url;
    return !site->on_loopback && access_is_by_loopback_name(request) ? site->reachable_url : NULL;
}

static gboolean get_session(Request *request, GError **error G_GNUC_UNUSED) {
    cJSON *session = cJSON_CreateObject();
    cJSON_AddBoolToObject(session, "can_edit", request->role == ROLE_EDITOR);
    json_add_text(session, "version", PACKAGE_VERSION);
    json_add_text(session, "share_token", request->site->needs_tokens ? request->tokens.view : NULL);
    json_add_text(session, "public_url", url_for_teammates(request));
    add_limits(cJSON_AddObjectToObject(session, "limits"), request->site);
    return reply_json(request, MHD_HTTP_OK, session);
}

static gboolean get_routes(Request *request, GError **error G_GNUC_UNUSED) {
    static const char *const ACCESS_NAMES[] = {
        [ACCESS_EDIT] = "edit", [ACCESS_VIEW] = "view", [ACCESS_PUBLIC] = "public"};
    cJSON *list = cJSON_CreateObject();
    cJSON *rows = cJSON_AddArrayToObject(list, "rows");
    for (const Route *const *group = ROUTE_GROUPS; *group; group++) {
        for (const Route *route = *group; route->method; route++) {
            cJSON *row = json_append_object(rows);
            json_add_text(row, "method", route->method);
            json_add_text(row, "path", route->path);
            json_add_text(row, "access", ACCESS_NAMES[route->access]);
        }
    }
    json_add_number(list, "total", cJSON_GetArraySize(rows));
    return reply_json(request, MHD_HTTP_OK, list);
}

static gboolean get_description(Request *request, GError **error) {
    GBytes *description = g_resources_lookup_data("/loopscope/docs/api/openapi.json", 0, error);
    return description && reply_bytes(request, MHD_HTTP_OK, "application/json", NULL, description);
}

const Route SERVER_ROUTES[] = {
    {"GET", "/health", ACCESS_PUBLIC, BODY_NONE, get_health},
    {"GET", "/session", ACCESS_VIEW, BODY_NONE, get_session},
    {"GET", "/routes", ACCESS_VIEW, BODY_NONE, get_routes},
    {"GET", "/openapi.json", ACCESS_VIEW, BODY_NONE, get_description},
    {NULL},
};
