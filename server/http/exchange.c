#include "http/exchange.h"

#include <netdb.h>
#include <poll.h>
#include <string.h>

/* A link that was escaped for HTML, once or more, has "&amp;" for "&". */
static const char *without_escapes(const char *name) {
    while (g_str_has_prefix(name, "amp;"))
        name += strlen("amp;");
    return name;
}

static char *query_without_token(const char *query) {
    GString *kept = g_string_new(NULL);
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    for (char **each = pairs; *each; each++) {
        const char *pair = without_escapes(*each);
        g_autofree char *name = g_uri_unescape_segment(pair, strchr(pair, '='), NULL);
        if (*pair && !(name && g_str_equal(without_escapes(name), "token"))) {
            g_string_append_c(kept, kept->len ? '&' : '?');
            g_string_append_uri_escaped(kept, pair, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "%", FALSE);
        }
    }
    return g_string_free(kept, FALSE);
}

Exchange *exchange_new(const Site *site, struct MHD_Connection *connection, const char *target) {
    Exchange *exchange = g_new0(Exchange, 1);
    gsize path_length = strcspn(target, "?");
    exchange->site = site;
    exchange->connection = connection;
    exchange->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    exchange->started_at = g_get_monotonic_time();
    exchange->raw_path = g_strndup(target, path_length);
    exchange->kept_query = query_without_token(target[path_length] ? target + path_length + 1 : "");
    exchange->request = request_new(site->store);
    exchange->reply_headers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    /* A proxy may or may not have taken the base path off. */
    exchange->path = exchange->raw_path;
    if (g_str_has_prefix(exchange->path, site->base_path) &&
        strchr("/", exchange->path[strlen(site->base_path)]))
        exchange->path += strlen(site->base_path);
    return exchange;
}

void exchange_free(Exchange *exchange) {
    g_clear_error(&exchange->refusal);
    g_bytes_unref(exchange->reply);
    request_free(exchange->request);
    g_hash_table_unref(exchange->reply_headers);
    g_free(exchange->method);
    g_free(exchange->raw_path);
    g_free(exchange->kept_query);
    g_free(exchange);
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
        g_hash_table_insert(reader->params, g_strdup(without_escapes(name)), g_strdup(value));
    return MHD_YES;
}

gboolean exchange_read_query(Exchange *exchange, GError **error) {
    QueryReader reader = {exchange->request->params, TRUE};
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, read_pair, &reader);
    return reader.is_text || fail(error, ERROR_INVALID, "The query is not UTF-8 text.");
}

const char *exchange_header(const Exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

gboolean exchange_client_has_left(const Exchange *exchange) {
    return poll(&(struct pollfd){exchange->socket, POLLRDHUP}, 1, 0) > 0;
}

gboolean exchange_only_reads(const Exchange *exchange) {
    return g_str_equal(exchange->method, "GET") || g_str_equal(exchange->method, "HEAD");
}

void exchange_add_header(Exchange *exchange, const char *name, char *value) {
    g_hash_table_insert(exchange->reply_headers, (char *)name, value);
}

gboolean exchange_set_reply(Exchange *exchange, guint status, const char *content_type, GBytes *body) {
    g_bytes_unref(exchange->reply);
    exchange->status = status;
    exchange->content_type = content_type;
    exchange->reply = body;
    exchange->packed_reply = NULL;
    return TRUE;
}

/* However a link was mangled, its token or most of it is still a long run of hexadecimal digits. */
static void hide_tokens(char *text) {
    while (*text) {
        gsize length = strspn(text, "0123456789abcdefABCDEF");
        if (length > TOKEN_LENGTH / 2)
            memset(text, '*', length);
        text += MAX(length, 1);
    }
}

void exchange_log(const Exchange *exchange) {
    char client[NI_MAXHOST] = "-";
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    if (info) {
        gboolean is_ipv6 = info->client_addr->sa_family == AF_INET6;
        getnameinfo(info->client_addr, is_ipv6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in),
                    client, sizeof client, NULL, 0, NI_NUMERICHOST);
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    g_autofree char *method = g_uri_escape_string(exchange->method, NULL, FALSE);
    g_autofree char *path =
        g_uri_escape_string(exchange->raw_path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "%", FALSE);
    g_autofree char *target = g_strconcat(path, exchange->kept_query, NULL);
    hide_tokens(target);
    double milliseconds = (double)(g_get_monotonic_time() - exchange->started_at) / 1000;
    (void)fprintf(exchange->site->log, "%s %s %s %s %u %zu %.1fms\n", time, client, method, target,
                  exchange->status, exchange->sent, milliseconds);
    (void)fflush(exchange->site->log);
}
