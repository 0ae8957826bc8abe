#include <string.h>

#include "http/body.h"
#include "http/exchange.h"

static char *query_without_token(const char *query) {
    GString *kept = g_string_new(NULL);
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_autofree char *name = g_uri_unescape_segment(*pair, strchr(*pair, '='), NULL);
        if (**pair && g_strcmp0(name, "token") != 0) {
            g_string_append_c(kept, kept->len ? '&' : '?');
            g_string_append_uri_escaped(kept, *pair, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "%", FALSE);
        }
    }
    return g_string_free(kept, FALSE);
}

Request *request_new(const Site *site, struct MHD_Connection *connection, const char *target) {
    Request *request = g_new0(Request, 1);
    gsize path_length = strcspn(target, "?");
    request->site = site;
    request->connection = connection;
    request->started_at = g_get_monotonic_time();
    request->raw_path = g_strndup(target, path_length);
    request->kept_query = query_without_token(target[path_length] ? target + path_length + 1 : "");
    request->params = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    request->path_params = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    request->reply_headers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    /* A proxy may or may not have taken the base path off. */
    request->path = request->raw_path;
    if (g_str_has_prefix(request->path, site->base_path) &&
        strchr("/", request->path[strlen(site->base_path)]))
        request->path += strlen(site->base_path);
    return request;
}

void request_free(Request *request) {
    g_clear_pointer(&request->body, body_free);
    g_clear_error(&request->refusal);
    g_bytes_unref(request->reply);
    g_hash_table_unref(request->params);
    g_hash_table_unref(request->path_params);
    g_hash_table_unref(request->reply_headers);
    g_free(request->method);
    g_free(request->raw_path);
    g_free(request->kept_query);
    g_free(request);
}

typedef struct {
    GHashTable *params;
    gboolean is_text;
} QueryReader;

static enum MHD_Result read_pair(void *data, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name,
                                 size_t name_size, const char *value, size_t value_size) {
    QueryReader *reader = data;
    if (!g_utf8_validate_len(name, name_size, NULL) ||
        (value && !g_utf8_validate_len(value, value_size, NULL)))
        reader->is_text = FALSE;
    else
        g_hash_table_insert(reader->params, g_strdup(name), g_strdup(value));
    return MHD_YES;
}

gboolean request_read_query(Request *request, GError **error) {
    QueryReader reader = {request->params, TRUE};
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, read_pair, &reader);
    return reader.is_text || fail(error, ERROR_INVALID, "The query is not UTF-8 text.");
}

const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

gboolean request_only_reads(const Request *request) {
    return g_str_equal(request->method, "GET") || g_str_equal(request->method, "HEAD");
}

Store *request_store(const Request *request) {
    return request->site->store;
}

const char *request_param(const Request *request, const char *name) {
    const char *value = g_hash_table_lookup(request->params, name);
    return value && *value ? value : NULL;
}

const char *request_path_param(const Request *request, const char *name) {
    return g_hash_table_lookup(request->path_params, name);
}

void reply_add_header(Request *request, const char *name, char *value) {
    g_hash_table_insert(request->reply_headers, (char *)name, value);
}

static char *attachment_header(const char *file_name) {
    g_autofree char *plain =
        g_strcanon(g_strdup(file_name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_", '_');
    g_autofree char *exact = g_uri_escape_string(file_name, NULL, FALSE);
    return g_strdup_printf("attachment; filename=\"%s\"; filename*=UTF-8''%s", plain, exact);
}

gboolean reply_bytes(Request *request, guint status, const char *content_type, const char *file_name,
                     GBytes *body) {
    g_bytes_unref(request->reply);
    request->status = status;
    request->content_type = g_intern_string(content_type);
    request->reply = body;
    if (file_name)
        reply_add_header(request, "Content-Disposition", attachment_header(file_name));
    return TRUE;
}

gboolean reply_json(Request *request, guint status, cJSON *body) {
    char *text = cJSON_PrintUnformatted(body);
    cJSON_Delete(body);
    return reply_bytes(request, status, "application/json", NULL,
                       g_bytes_new_with_free_func(text, strlen(text), cJSON_free, text));
}

gboolean reply_redirect(Request *request, const char *path) {
    reply_add_header(request, "Location", g_strconcat(path, request->kept_query, NULL));
    return reply_bytes(request, MHD_HTTP_SEE_OTHER, "text/plain", NULL, g_bytes_new(NULL, 0));
}
