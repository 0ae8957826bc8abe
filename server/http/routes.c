#include <string.h>

#include "http/access.h"
#include "model/stated_limits.h"
#include "query/calls.h"
#include "query/compare/handlers.h"
#include "query/html/pages.h"
#include "query/imports.h"
#include "query/insight/pages.h"
#include "query/rows.h"
#include "query/runs.h"
#include "query/search.h"
#include "query/series/handlers.h"

static gboolean get_session(Exchange *exchange, GError **error);
static gboolean get_routes(Exchange *exchange, GError **error);
static gboolean get_description(Exchange *exchange, GError **error);

static const Route ROUTES[] = {
    {"GET", "/health", ACCESS_PUBLIC, query_health},
    {"GET", "/session", ACCESS_VIEW, .serve = get_session},
    {"GET", "/routes", ACCESS_VIEW, .serve = get_routes},
    {"GET", "/openapi.json", ACCESS_VIEW, .serve = get_description},

    {"GET", "/runs", ACCESS_VIEW, query_runs},
    {"GET", "/runs/{id}", ACCESS_VIEW, query_run},
    {"PATCH", "/runs/{id}", ACCESS_EDIT, query_edit_run, BODY_JSON},
    {"DELETE", "/runs/{id}", ACCESS_EDIT, query_trash_run},
    {"POST", "/runs/{id}/restore", ACCESS_EDIT, query_restore_run},
    {"GET", "/runs/{id}/export", ACCESS_VIEW, query_export, .is_costly = TRUE},
    {"GET", "/runs/{id}/html", ACCESS_VIEW, query_run_html, .is_costly = TRUE},
    {"DELETE", "/trash", ACCESS_EDIT, query_empty_trash},
    {"GET", "/projects", ACCESS_VIEW, query_projects},
    {"GET", "/metrics", ACCESS_VIEW, query_metrics},

    {"GET", "/runs/{id}/tree", ACCESS_VIEW, query_tree},
    {"GET", "/runs/{id}/functions", ACCESS_VIEW, query_functions},
    {"GET", "/runs/{id}/loops", ACCESS_VIEW, query_loops},
    {"GET", "/runs/{id}/modules", ACCESS_VIEW, query_modules},
    {"GET", "/runs/{id}/calls", ACCESS_VIEW, query_calls},
    {"GET", "/runs/{id}/calls/{key}", ACCESS_VIEW, query_function_calls},

    {"POST", "/imports", ACCESS_EDIT, query_import, BODY_MULTIPART},
    {"GET", "/imports/wanted", ACCESS_VIEW, query_import_wanted},
    {"GET", "/imports/progress/{token}", ACCESS_VIEW, query_import_progress},
    {"POST", "/examples", ACCESS_EDIT, query_import_examples},
    {"GET", "/runs/{id}/originals", ACCESS_VIEW, query_originals, .is_costly = TRUE},
    {"POST", "/runs/{id}/remarks", ACCESS_EDIT, query_set_remarks, BODY_MULTIPART},
    {"DELETE", "/runs/{id}/remarks", ACCESS_EDIT, query_remove_remarks},

    {"GET", "/compare", ACCESS_VIEW, query_compare, .is_costly = TRUE},
    {"GET", "/compare/rows/{key}", ACCESS_VIEW, query_compared_row, .is_costly = TRUE},
    {"GET", "/compare/html", ACCESS_VIEW, query_comparison_html, .is_costly = TRUE},
    {"GET", "/compare/calls", ACCESS_VIEW, query_compared_calls, .is_costly = TRUE},
    {"GET", "/compare/joins", ACCESS_VIEW, query_list_joins},
    {"POST", "/compare/joins", ACCESS_EDIT, query_add_join, BODY_JSON},
    {"DELETE", "/compare/joins/{id}", ACCESS_EDIT, query_delete_join},

    {"GET", "/runs/{id}/overview", ACCESS_VIEW, query_overview},
    {"GET", "/runs/{id}/findings", ACCESS_VIEW, query_findings},
    {"GET", "/runs/{id}/icicle", ACCESS_VIEW, query_icicle},
    {"GET", "/runs/{id}/potential", ACCESS_VIEW, query_potential},
    {"GET", "/runs/{id}/rows/{key}", ACCESS_VIEW, query_row},

    {"GET", "/runs/{id}/threads", ACCESS_VIEW, query_threads},
    {"GET", "/runs/{id}/heat", ACCESS_VIEW, query_heat},
    {"GET", "/scaling", ACCESS_VIEW, query_scaling, .is_costly = TRUE},
    {"GET", "/history", ACCESS_VIEW, query_history},
    {"GET", "/search", ACCESS_VIEW, query_search, .is_costly = TRUE},
};

gboolean is_api_path(const char *path) {
    return g_str_has_prefix(path, "/api/");
}

/* With no `params` it only checks the value. */
static gboolean add_param(GHashTable *params, const char *braced, gsize braced_length, const char *value,
                          gsize length) {
    g_autofree char *decoded = g_uri_unescape_segment(value, value + length, NULL);
    if (!length || !decoded || !g_utf8_validate(decoded, -1, NULL))
        return FALSE;
    if (params)
        g_hash_table_insert(params, g_strndup(braced + 1, braced_length - 2), g_steal_pointer(&decoded));
    return TRUE;
}

/* Segments are decoded after they are split, so a parameter may hold an encoded slash. */
static gboolean path_matches(const char *pattern, const char *path, GHashTable *params) {
    while (*pattern == '/' && *path == '/') {
        gsize wanted = strcspn(++pattern, "/");
        gsize given = strcspn(++path, "/");
        gboolean matches = *pattern == '{' ? add_param(params, pattern, wanted, path, given)
                                           : wanted == given && memcmp(pattern, path, given) == 0;
        if (!matches)
            return FALSE;
        pattern += wanted;
        path += given;
    }
    return !*pattern && !*path;
}

gboolean router_match(Exchange *exchange, GError **error) {
    const char *method = exchange_only_reads(exchange) ? "GET" : exchange->method;
    const char *path =
        g_str_has_prefix(exchange->path, API_PREFIX) ? exchange->path + strlen(API_PREFIX) : "";
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const Route *route = ROUTES; route < ROUTES + G_N_ELEMENTS(ROUTES); route++) {
        if (!path_matches(route->path, path, NULL))
            continue;
        if (g_str_equal(route->method, method)) {
            exchange->route = route;
            return path_matches(route->path, path, exchange->request->params);
        }
        g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", route->method);
    }
    if (!allowed->len)
        return fail(error, ERROR_NOT_FOUND,
                    "There is no such route. " API_PREFIX "/openapi.json lists them.");
    exchange_add_header(exchange, "Allow", g_strdup(allowed->str));
    return fail(error, ERROR_INVALID, "This route takes %s.", allowed->str);
}

/* The server's own routes */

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
static const char *url_for_teammates(const Exchange *exchange) {
    const Site *site = exchange->site;
    if (site->public_url)
        return site->public_url;
    return !site->on_loopback && access_is_by_loopback_name(exchange) ? site->reachable_url : NULL;
}

static gboolean get_session(Exchange *exchange, GError **error G_GNUC_UNUSED) {
    cJSON *session = cJSON_CreateObject();
    cJSON_AddBoolToObject(session, "can_edit", exchange->role == ROLE_EDITOR);
    json_add_text(session, "version", PACKAGE_VERSION);
    json_add_text(session, "share_token", exchange->site->needs_tokens ? exchange->tokens.view : NULL);
    json_add_text(session, "public_url", url_for_teammates(exchange));
    add_limits(cJSON_AddObjectToObject(session, "limits"), exchange->site);
    return reply_json(exchange->request, session);
}

static gboolean get_routes(Exchange *exchange, GError **error G_GNUC_UNUSED) {
    static const char *const ACCESS_NAMES[] = {
        [ACCESS_EDIT] = "edit", [ACCESS_VIEW] = "view", [ACCESS_PUBLIC] = "public"};
    cJSON *list = cJSON_CreateObject();
    cJSON *rows = cJSON_AddArrayToObject(list, "rows");
    for (const Route *route = ROUTES; route < ROUTES + G_N_ELEMENTS(ROUTES); route++) {
        cJSON *row = json_append_object(rows);
        json_add_text(row, "method", route->method);
        json_add_text(row, "path", route->path);
        json_add_text(row, "access", ACCESS_NAMES[route->access]);
    }
    json_add_number(list, "total", cJSON_GetArraySize(rows));
    return reply_json(exchange->request, list);
}

static gboolean get_description(Exchange *exchange, GError **error) {
    GBytes *description = g_resources_lookup_data("/loopscope/docs/api/openapi.json", 0, error);
    return description && exchange_set_reply(exchange, MHD_HTTP_OK, TYPE_JSON, description);
}
