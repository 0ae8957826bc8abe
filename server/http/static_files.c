#include <string.h>

#include "base/embedded.h"
#include "base/gzip.h"
#include "http/access.h"
#include "http/bundles.h"

#define BUNDLED_STYLES "css/all.css"

/* The page names its files under a folder that changes with any of them, so browsers need never ask again. */
typedef struct {
    char *folder; /* "/assets/HASH/" */
    GBytes *page, *script, *styles;
    GString *packed_script;
} Assets;

static const struct {
    const char *suffix;
    const char *type;
} CONTENT_TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
};

static const char *content_type(const char *path) {
    for (gsize i = 0; i < G_N_ELEMENTS(CONTENT_TYPES); i++)
        if (g_str_has_suffix(path, CONTENT_TYPES[i].suffix))
            return CONTENT_TYPES[i].type;
    return "application/octet-stream";
}

static char *hashed_folder(void) {
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = static_paths();
    char hash[CONTENT_HASH_SIZE];
    for (guint i = 0; i < paths->len; i++) {
        const char *text = static_text(paths->pdata[i]);
        content_hash(text, strlen(text), hash);
        g_string_append_printf(listing, "%s %s\n", (char *)paths->pdata[i], hash);
    }
    content_hash(listing->str, listing->len, hash);
    return g_strdup_printf("/assets/%.12s/", hash);
}

static gpointer prepare_assets(gpointer unused G_GNUC_UNUSED) {
    static Assets assets;
    g_autoptr(GString) source = g_string_new(static_text("index.html"));
    assets.folder = hashed_folder();
    assets.script = bundle_modules();
    g_autoptr(Gzip) gzip = gzip_new(GZIP_QUICK);
    gzip_append(gzip, assets.packed_script = g_string_new(NULL), g_bytes_get_data(assets.script, NULL),
                g_bytes_get_size(assets.script), TRUE);
    assets.styles = bundle_styles(source, BUNDLED_STYLES);
    g_autoptr(GRegex) address = g_regex_new(" (?:href|src)=\"(?=[\\w/-]+\\.\\w+\")", 0, 0, NULL);
    g_autofree char *moved = g_strconcat("\\0", assets.folder + 1, NULL);
    char *page = g_regex_replace(address, source->str, -1, 0, moved, 0, NULL);
    assets.page = g_bytes_new_take(page, strlen(page));
    return &assets;
}

/* Returns NULL if there is no such file. The caller frees it. */
static GBytes *find_file(const Assets *assets, const char *path) {
    if (g_str_equal(path, "js/main.js") || g_str_equal(path, BUNDLED_STYLES))
        return g_bytes_ref(g_str_equal(path, BUNDLED_STYLES) ? assets->styles : assets->script);
    const char *text = static_text(path);
    return text ? g_bytes_new_static(text, strlen(text)) : NULL;
}

static gboolean serve_page(Exchange *exchange, const Assets *assets) {
    gboolean lacks_slash = !*exchange->path; /* the page's relative links need it */
    if (access_redeem_link(exchange) || lacks_slash) {
        g_autofree char *page = g_strconcat(lacks_slash ? exchange->site->base_path : ".", "/", NULL);
        exchange_add_header(exchange, "Location", g_strconcat(page, exchange->kept_query, NULL));
        return exchange_set_reply(exchange, MHD_HTTP_SEE_OTHER, "text/plain", g_bytes_new(NULL, 0));
    }
    return exchange_set_reply(exchange, MHD_HTTP_OK, content_type(".html"), g_bytes_ref(assets->page));
}

gboolean serve_static_file(Exchange *exchange, GError **error) {
    static GOnce once = G_ONCE_INIT;
    const Assets *assets = g_once(&once, prepare_assets, NULL);
    if (!exchange_only_reads(exchange)) {
        exchange_add_header(exchange, "Allow", g_strdup("GET"));
        return fail(error, ERROR_INVALID, "Pages take GET. Uploads go to api/v1/imports.");
    }
    if (!*exchange->path || g_str_equal(exchange->path, "/"))
        return serve_page(exchange, assets);

    gboolean is_asset = g_str_has_prefix(exchange->path, assets->folder);
    const char *name = exchange->path + (is_asset ? strlen(assets->folder) : 1);
    GBytes *content = find_file(assets, name);
    if (!content)
        return fail(error, ERROR_NOT_FOUND, "There is no such page.");
    if (is_asset)
        exchange_add_header(exchange, "Cache-Control", g_strdup("private, max-age=31536000, immutable"));
    exchange_set_reply(exchange, MHD_HTTP_OK, content_type(name), content);
    exchange->packed_reply = content == assets->script ? assets->packed_script : NULL;
    return TRUE;
}

static const char *refusal_heading(const Exchange *exchange, guint status) {
    if (status == MHD_HTTP_UNAUTHORIZED)
        return request_param(exchange->request, "token") ? "This link is incomplete or no longer valid"
                                                         : "You need a link to open this";
    return status == MHD_HTTP_NOT_FOUND ? "Nothing is here" : "This page cannot be shown";
}

void serve_refusal_page(Exchange *exchange, guint status, const char *message) {
    GString *page = g_string_new("<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">"
                                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
                                 "<title>loopscope</title><style>");
    g_string_append(page, static_text("css/tokens.css"));
    g_string_append(page, static_text("css/refusal.css"));
    g_autofree char *escaped = g_markup_escape_text(message, -1);
    const char *advice = status != MHD_HTTP_UNAUTHORIZED
                             ? escaped
                             : "Ask a teammate to send you one with <b>Copy link</b>."
                               "<p>If the server is yours, <code>loopscope tokens</code> prints its links.";
    g_string_append_printf(page, "</style><main><header>loopscope</header><h1>%s</h1><p>%s</main></html>",
                           refusal_heading(exchange, status), advice);
    exchange_add_header(exchange, "Content-Security-Policy",
                        g_strdup("default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"));
    exchange_set_reply(exchange, status, content_type(".html"), g_string_free_to_bytes(page));
}
