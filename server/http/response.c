#include <string.h>
#include <xxhash.h>

#include "base/gzip.h"
#include "http/exchange.h"

/* A smaller reply fits in the first few packets anyway. */
#define SMALLEST_COMPRESSED_BYTES 4096

/* How much is written ahead of the client: of one reply, and of all, though each may have a first piece. */
#define AHEAD_BYTES (16 << 20)
#define ALL_AHEAD_BYTES (64 << 20)
#define SENT_BLOCK_BYTES (64 << 10)

static atomic_size_t all_ahead;

struct ResponseStream {
    GString *ahead; /* written and not yet sent */
    gsize start;    /* of what is left of it */
    gsize counted;  /* in `all_ahead` */
    gboolean has_ended;
    Gzip *gzip; /* NULL if it is sent as it is */
};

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
    [ERROR_CHANGED] = {"busy", 503},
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

static guint error_status(const Exchange *exchange, ErrorCode code) {
    if (code == ERROR_INVALID && g_hash_table_contains(exchange->reply_headers, "Allow"))
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    if (code == ERROR_LIMIT && exchange_only_reads(exchange)) /* 413 is about a body */
        return MHD_HTTP_BAD_REQUEST;
    return ERRORS[code].status;
}

/* JSON for the API; otherwise a page for a browser, and plain text for the rest. */
static void set_error(Exchange *exchange, const GError *error) {
    ErrorCode code = error->domain == LOOPSCOPE_ERROR ? (ErrorCode)error->code : ERROR_INTERNAL;
    guint status = error_status(exchange, code);
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    if (code == ERROR_INTERNAL || code == ERROR_DISK_FULL)
        g_printerr("loopscope serve: %s\n", message);
    if (code == ERROR_UNAUTHORIZED)
        exchange_add_header(exchange, "WWW-Authenticate", g_strdup("Bearer realm=\"loopscope\""));
    if (code == ERROR_BUSY || code == ERROR_CHANGED)
        exchange_add_header(exchange, "Retry-After", g_strdup("5"));
    const char *accepted = exchange_header(exchange, "Accept");
    if (!is_api_path(exchange->path) && accepted && strstr(accepted, "text/html")) {
        serve_refusal_page(exchange, status, message);
        return;
    }
    if (!is_api_path(exchange->path)) {
        exchange_set_reply(exchange, status, "text/plain; charset=utf-8",
                           g_bytes_new(message, strlen(message)));
        return;
    }
    GString *body = g_string_new(NULL);
    g_autoptr(Writer) writer = writer_new_json(body);
    write_object(writer, NULL);
    write_object(writer, "error");
    write_text(writer, "code", ERRORS[code].code);
    write_text(writer, "message", message);
    write_object_end(writer);
    write_object_end(writer);
    exchange_set_reply(exchange, status, TYPE_JSON, g_string_free_to_bytes(body));
}

static char *attachment_header(const char *file_name) {
    g_autofree char *plain =
        g_strcanon(g_strdup(file_name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_", '_');
    g_autofree char *exact = g_uri_escape_string(file_name, NULL, FALSE);
    return g_strdup_printf("attachment; filename=\"%s\"; filename*=UTF-8''%s", plain, exact);
}

/* Adds the ETag, and returns whether the client has this body already. */
static gboolean add_etag(Exchange *exchange, const char *body, gsize size) {
    g_autofree char *tag =
        g_strdup_printf("\"%016" G_GINT64_MODIFIER "x\"", (guint64)XXH3_64bits(body, size));
    exchange_add_header(exchange, "ETag", g_strconcat("W/", tag, NULL)); /* weak: compressed or not */
    const char *held = exchange_header(exchange, "If-None-Match");
    return held && strstr(held, tag);
}

static gboolean accepts_gzip(const Exchange *exchange) {
    const char *header = exchange_header(exchange, "Accept-Encoding");
    const char *gzip = header ? strcasestr(header, "gzip") : NULL;
    if (!gzip)
        return FALSE;
    const char *weight = gzip + strcspn(gzip, ",=");
    return *weight != '=' || g_ascii_strtod(weight + 1, NULL) > 0;
}

static gboolean is_text(const char *type) {
    return g_str_has_prefix(type, "text/") || strstr(type, "json") || strstr(type, "xml");
}

static void count_ahead(ResponseStream *stream) {
    all_ahead += stream->ahead->len - stream->counted; /* unsigned, so it also goes down */
    stream->counted = stream->ahead->len;
}

static void append_piece(ResponseStream *stream, const char *piece, gsize size) {
    if (stream->gzip)
        gzip_append(stream->gzip, stream->ahead, piece, size, stream->has_ended);
    else
        g_string_append_len(stream->ahead, piece, (gssize)size);
}

static gboolean read_piece(Exchange *exchange, GError **error) {
    const GString *piece = reply_read(exchange->request, error);
    if (!piece)
        return FALSE;
    exchange->stream->has_ended = !exchange->request->write_more;
    append_piece(exchange->stream, piece->str, piece->len);
    count_ahead(exchange->stream);
    return TRUE;
}

static gboolean read_ahead(Exchange *exchange, GError **error) {
    const Request *request = exchange->request;
    const ResponseStream *stream = exchange->stream;
    do {
        if (!read_piece(exchange, error))
            return FALSE;
    } while (!stream->has_ended && stream->ahead->len < AHEAD_BYTES && all_ahead < ALL_AHEAD_BYTES);
    exchange->status = request->has_created ? MHD_HTTP_CREATED : MHD_HTTP_OK;
    exchange->content_type = request->content_type;
    if (request->file_name)
        exchange_add_header(exchange, "Content-Disposition", attachment_header(request->file_name));
    return TRUE;
}

/* Compresses what is ahead and all that follows. */
static void begin_compression(Exchange *exchange) {
    ResponseStream *stream = exchange->stream;
    exchange_add_header(exchange, "Content-Encoding", g_strdup("gzip"));
    g_autoptr(GString) plain = stream->ahead;
    stream->ahead = g_string_new(NULL);
    if (exchange->packed_reply) {
        append_piece(stream, exchange->packed_reply->str, exchange->packed_reply->len);
    } else {
        stream->gzip = gzip_new(GZIP_QUICK);
        append_piece(stream, plain->str, plain->len);
    }
    count_ahead(stream);
    if (stream->has_ended)
        g_clear_pointer(&stream->gzip, gzip_free);
}

void response_stream_free(ResponseStream *stream) {
    g_clear_pointer(&stream->gzip, gzip_free);
    all_ahead -= stream->counted;
    g_string_free(stream->ahead, TRUE);
    g_free(stream);
}

static ssize_t on_read(void *context, uint64_t position G_GNUC_UNUSED, char *block, size_t room) {
    Exchange *exchange = context;
    ResponseStream *stream = exchange->stream;
    exchange->last_read_at = g_get_monotonic_time();
    while (stream->start == stream->ahead->len) {
        if (stream->has_ended)
            return MHD_CONTENT_READER_END_OF_STREAM;
        g_string_free(stream->ahead, TRUE);
        stream->ahead = g_string_new(NULL);
        stream->start = 0;
        g_autoptr(GError) error = NULL;
        if (!read_piece(exchange, &error)) {
            g_printerr("loopscope serve: %s\n", error->message);
            return MHD_CONTENT_READER_END_WITH_ERROR; /* the client sees that the reply was cut short */
        }
    }
    gsize size = MIN(room, stream->ahead->len - stream->start);
    memcpy(block, stream->ahead->str + stream->start, size);
    stream->start += size;
    exchange->sent += size;
    return (ssize_t)size;
}

/* The exchange, and so what the response points to, lives until the last byte is sent. */
static struct MHD_Response *create_response(Exchange *exchange) {
    ResponseStream *stream = exchange->stream = g_new0(ResponseStream, 1);
    stream->ahead = g_string_new(NULL);
    if (exchange->refusal || (!exchange->reply && !read_ahead(exchange, &exchange->refusal)))
        set_error(exchange, exchange->refusal);
    if (exchange->reply) {
        g_string_truncate(stream->ahead, 0);
        append_piece(stream, g_bytes_get_data(exchange->reply, NULL), g_bytes_get_size(exchange->reply));
        stream->has_ended = TRUE;
    }
    if (stream->has_ended && exchange->status == MHD_HTTP_OK && exchange_only_reads(exchange) &&
        add_etag(exchange, stream->ahead->str, stream->ahead->len)) {
        exchange->status = MHD_HTTP_NOT_MODIFIED;
        g_string_truncate(stream->ahead, 0);
    }
    if (stream->ahead->len >= SMALLEST_COMPRESSED_BYTES && is_text(exchange->content_type) &&
        accepts_gzip(exchange))
        begin_compression(exchange);
    if (!stream->has_ended)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, SENT_BLOCK_BYTES, on_read, exchange, NULL);
    exchange->sent = stream->ahead->len;
    return MHD_create_response_from_buffer(stream->ahead->len, stream->ahead->str, MHD_RESPMEM_PERSISTENT);
}

static void add_header(gpointer name, gpointer value, gpointer response) {
    MHD_add_response_header(response, name, value);
}

enum MHD_Result response_send(Exchange *exchange) {
    struct MHD_Response *response = create_response(exchange);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", exchange->content_type);
    for (gsize i = 0; i < G_N_ELEMENTS(USUAL_HEADERS); i++)
        if (!g_hash_table_contains(exchange->reply_headers, USUAL_HEADERS[i][0]))
            MHD_add_response_header(response, USUAL_HEADERS[i][0], USUAL_HEADERS[i][1]);
    g_hash_table_foreach(exchange->reply_headers, add_header, response);
    enum MHD_Result result = MHD_queue_response(exchange->connection, exchange->status, response);
    MHD_destroy_response(response);
    return result;
}
