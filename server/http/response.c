#include "http/response.h"

#include <string.h>
#include <xxhash.h>
#include <zlib.h>

#include "http/router.h"

/* A smaller reply fits in the first few packets anyway. */
#define SMALLEST_COMPRESSED_BYTES 4096
#define GZIP_WINDOW_BITS (15 + 16)
#define GZIP_MEMORY_LEVEL 8

static const struct {
    const char *code;
    guint status;
} ERRORS[] = {
    [ERROR_INVALID] = {"invalid", 400},
    [ERROR_NOT_FOUND] = {"not_found", 404},
    [ERROR_UNRECOGNISED] = {"unrecognised", 422},
    [ERROR_MALFORMED] = {"malformed", 422},
    [ERROR_LIMIT] = {"limit", 413},
    [ERROR_UNAUTHORIZED] = {"unauthorized", 401},
    [ERROR_FORBIDDEN] = {"forbidden", 403},
    [ERROR_BUSY] = {"busy", 503},
    [ERROR_DISK_FULL] = {"disk_full", 507},
    [ERROR_INTERNAL] = {"internal", 500},
};

static const char *const USUAL_HEADERS[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "private, no-cache"},
    {"Vary", "Accept-Encoding"},
};

static guint error_status(const Request *request, ErrorCode code) {
    if (code == ERROR_INVALID && g_hash_table_contains(request->reply_headers, "Allow"))
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    if (code == ERROR_LIMIT && request_only_reads(request)) /* 413 is about a body */
        return MHD_HTTP_BAD_REQUEST;
    return ERRORS[code].status;
}

void response_set_error(Request *request, const GError *error) {
    ErrorCode code = error->domain == LOOPSCOPE_ERROR ? (ErrorCode)error->code : ERROR_INTERNAL;
    guint status = error_status(request, code);
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    if (code == ERROR_INTERNAL || code == ERROR_DISK_FULL)
        g_printerr("loopscope serve: %s\n", message);
    if (code == ERROR_UNAUTHORIZED)
        reply_add_header(request, "WWW-Authenticate", g_strdup("Bearer realm=\"loopscope\""));
    if (code == ERROR_BUSY)
        reply_add_header(request, "Retry-After", g_strdup("5"));
    if (!is_api_path(request->path)) {
        reply_bytes(request, status, "text/plain; charset=utf-8", NULL,
                    g_bytes_new(message, strlen(message)));
        return;
    }
    cJSON *body = cJSON_CreateObject();
    cJSON *details = cJSON_AddObjectToObject(body, "error");
    json_add_text(details, "code", ERRORS[code].code);
    json_add_text(details, "message", message);
    reply_json(request, status, body);
}

static void apply_etag(Request *request) {
    gsize size = 0;
    const void *data = g_bytes_get_data(request->reply, &size);
    g_autofree char *tag =
        g_strdup_printf("\"%016" G_GINT64_MODIFIER "x\"", (guint64)XXH3_64bits(data, size));
    reply_add_header(request, "ETag", g_strconcat("W/", tag, NULL)); /* weak: compressed or not */
    const char *held = request_header(request, "If-None-Match");
    if (held && strstr(held, tag))
        reply_bytes(request, MHD_HTTP_NOT_MODIFIED, request->content_type, NULL, g_bytes_new(NULL, 0));
}

static gboolean accepts_gzip(const Request *request) {
    const char *header = request_header(request, "Accept-Encoding");
    const char *gzip = header ? strcasestr(header, "gzip") : NULL;
    if (!gzip)
        return FALSE;
    const char *weight = gzip + strcspn(gzip, ",=");
    return *weight != '=' || g_ascii_strtod(weight + 1, NULL) > 0;
}

static gboolean compression_pays(const Request *request) {
    const char *type = request->content_type;
    gsize size = g_bytes_get_size(request->reply);
    return size >= SMALLEST_COMPRESSED_BYTES && size <= G_MAXINT &&
           (g_str_has_prefix(type, "text/") || strstr(type, "json") || strstr(type, "xml"));
}

/* Leaves the reply as it is if zlib fails. */
static void compress_reply(Request *request) {
    gsize size = 0;
    z_stream stream = {.next_in = (Bytef *)g_bytes_get_data(request->reply, &size)};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    stream.avail_in = (uInt)size;
    stream.avail_out = (uInt)deflateBound(&stream, size);
    g_autofree Bytef *packed = g_malloc(stream.avail_out);
    stream.next_out = packed;
    if (deflate(&stream, Z_FINISH) == Z_STREAM_END) {
        reply_add_header(request, "Content-Encoding", g_strdup("gzip"));
        reply_bytes(request, request->status, request->content_type, NULL,
                    g_bytes_new_take(g_steal_pointer(&packed), stream.total_out));
    }
    deflateEnd(&stream);
}

static void add_header(gpointer name, gpointer value, gpointer response) {
    MHD_add_response_header(response, name, value);
}

enum MHD_Result response_send(Request *request) {
    if (request->status == MHD_HTTP_OK && request_only_reads(request))
        apply_etag(request);
    if (compression_pays(request) && accepts_gzip(request))
        compress_reply(request);

    /* The request, and so its reply, lives until the last byte is sent. */
    void *data = (void *)g_bytes_get_data(request->reply, &request->sent);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(request->sent, data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", request->content_type);
    for (gsize i = 0; i < G_N_ELEMENTS(USUAL_HEADERS); i++)
        if (!g_hash_table_contains(request->reply_headers, USUAL_HEADERS[i][0]))
            MHD_add_response_header(response, USUAL_HEADERS[i][0], USUAL_HEADERS[i][1]);
    g_hash_table_foreach(request->reply_headers, add_header, response);
    enum MHD_Result result = MHD_queue_response(request->connection, request->status, response);
    MHD_destroy_response(response);
    return result;
}
