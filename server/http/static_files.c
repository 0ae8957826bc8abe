#include "http/static_files.h"

#include "http/access.h"

static const struct {
    const char *suffix;
    const char *type;
} CONTENT_TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

static const char *content_type(const char *path) {
    for (gsize i = 0; i < G_N_ELEMENTS(CONTENT_TYPES); i++)
        if (g_str_has_suffix(path, CONTENT_TYPES[i].suffix))
            return CONTENT_TYPES[i].type;
    return "application/octet-stream";
}

gboolean serve_static_file(Request *request, GError **error) {
    if (!request_only_reads(request)) {
        reply_add_header(request, "Allow", g_strdup("GET"));
        return fail(error, ERROR_INVALID, "Pages take GET. Uploads go to api/v1/imports.");
    }
    gboolean is_page = g_str_equal(request->path, "/");
    gboolean lacks_slash = !*request->path; /* the page's relative links need it */
    gboolean has_token = (is_page || lacks_slash) && access_redeem_link(request);
    if (has_token || lacks_slash) {
        g_autofree char *page = g_strconcat(lacks_slash ? request->site->base_path : ".", "/", NULL);
        return reply_redirect(request, page);
    }
    g_autofree char *name = g_strconcat("/loopscope/static", is_page ? "/index.html" : request->path, NULL);
    GBytes *content = g_str_has_suffix(name, "/") ? NULL : g_resources_lookup_data(name, 0, NULL);
    if (!content)
        return fail(error, ERROR_NOT_FOUND, "There is no such page.");
    return reply_bytes(request, MHD_HTTP_OK, content_type(name), NULL, content);
}
