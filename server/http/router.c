#include "http/router.h"

#include <string.h>

const Route *const ROUTE_GROUPS[] = {
    SERVER_ROUTES, RUN_ROUTES, ROW_ROUTES, IMPORT_ROUTES, COMPARE_ROUTES, INSIGHT_ROUTES, SERIES_ROUTES, NULL,
};

gboolean is_api_path(const char *path) {
    return g_str_has_prefix(path, "/api/");
}

static gboolean add_param(GHashTable *params, const char *braced, gsize braced_length, const char *value,
                          gsize length) {
    g_autofree char *decoded = g_uri_unescape_segment(value, value + length, NULL);
    if (!length || !decoded || !g_utf8_validate(decoded, -1, NULL))
        return FALSE;
    g_hash_table_insert(params, g_strndup(braced + 1, braced_length - 2), g_steal_pointer(&decoded));
    return TRUE;
}

/* Segments are decoded after they are split, so a parameter may hold an encoded slash. */
static gboolean path_matches(const char *pattern, const char *path, GHashTable *params) {
    g_hash_table_remove_all(params);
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

gboolean router_match(Request *request, GError **error) {
    const char *method = request_only_reads(request) ? "GET" : request->method;
    const char *path = g_str_has_prefix(request->path, API_PREFIX) ? request->path + strlen(API_PREFIX) : "";
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const Route *const *group = ROUTE_GROUPS; *group; group++) {
        for (const Route *route = *group; route->method; route++) {
            if (!path_matches(route->path, path, request->path_params))
                continue;
            if (g_str_equal(route->method, method)) {
                request->route = route;
                return TRUE;
            }
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", route->method);
        }
    }
    if (!allowed->len)
        return fail(error, ERROR_NOT_FOUND,
                    "There is no such route. " API_PREFIX "/openapi.json lists them.");
    reply_add_header(request, "Allow", g_strdup(allowed->str));
    return fail(error, ERROR_INVALID, "This route takes %s.", allowed->str);
}
