#include "http/body.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/containers.h"
#include "model/stated_limits.h"

#define MULTIPART_BUFFER_BYTES 65536
#define UNNAMED_UPLOAD "upload"

struct Body {
    GString *text; /* the JSON, or the form's current text field */
    cJSON *json;
    struct MHD_PostProcessor *multipart;
    GArray *uploads;
    int spool;
    gint64 spooled;
    char *field;       /* the name of the field in `text`, if there is one */
    gsize field_bytes; /* of all text fields, and their names */
    GError *failure;
};

void body_free(Body *body) {
    if (body->multipart)
        MHD_destroy_post_processor(body->multipart);
    if (body->spool >= 0)
        close(body->spool);
    g_string_free(body->text, TRUE);
    cJSON_Delete(body->json);
    g_array_unref(body->uploads);
    g_free(body->field);
    g_clear_error(&body->failure);
    g_free(body);
}

static gboolean fail_to_spool(GError **error) {
    gboolean full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return fail(error, full ? ERROR_DISK_FULL : ERROR_INTERNAL,
                "The upload cannot be written to the data folder: %s. Nothing was stored.",
                g_strerror(errno));
}

static int open_unlinked_file(const char *folder) {
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        return descriptor;
    /* Network file systems have no nameless files. */
    g_autofree char *path = g_build_filename(folder, "upload-XXXXXX", NULL);
    descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

static gboolean begin_upload(Body *body, const char *file_name, GError **error) {
    if (body->uploads->len >= LIMIT_ENTRIES)
        return fail(error, ERROR_LIMIT, "The upload is past the limit on entries, %d files.", LIMIT_ENTRIES);
    if (strlen(file_name) > LIMIT_UPLOAD_NAME_BYTES)
        return fail(error, ERROR_LIMIT, "A file's name is past the limit on path length, %d bytes.",
                    LIMIT_UPLOAD_NAME_BYTES);
    Upload upload = {g_utf8_make_valid(file_name, -1), body->spool, body->spooled, 0};
    g_array_append_val(body->uploads, upload);
    return TRUE;
}

static Upload *last_upload(const Body *body) {
    return body->uploads->len ? &g_array_index(body->uploads, Upload, body->uploads->len - 1) : NULL;
}

static gboolean add_to_upload(Body *body, const char *file_name, gboolean at_start, const char *data,
                              gsize size, GError **error) {
    gboolean is_named = file_name && *file_name;
    if (!is_named && !size) /* a form's file input with nothing chosen */
        return TRUE;
    /* The library may announce a file once with no data, and again with its first bytes. */
    const char *name = is_named ? file_name : UNNAMED_UPLOAD;
    g_autofree char *valid_name = at_start ? g_utf8_make_valid(name, -1) : NULL;
    const Upload *last = last_upload(body);
    if (at_start && (!last || last->size || !g_str_equal(last->name, valid_name)) &&
        !begin_upload(body, name, error))
        return FALSE;
    for (gsize done = 0; done < size;) {
        gssize written = write(body->spool, data + done, size - done);
        if (written < 0)
            return fail_to_spool(error);
        done += (gsize)written;
    }
    last_upload(body)->size += (gint64)size;
    body->spooled += (gint64)size;
    return TRUE;
}

static gboolean end_field(Exchange *exchange, GError **error) {
    Body *body = exchange->body;
    if (!body->field)
        return TRUE;
    if (!g_utf8_validate_len(body->text->str, body->text->len, NULL))
        return fail(error, ERROR_INVALID, "A field of the form is not UTF-8 text.");
    g_hash_table_insert(exchange->request->params, g_steal_pointer(&body->field), g_strdup(body->text->str));
    g_string_truncate(body->text, 0);
    return TRUE;
}

static gboolean add_to_field(Exchange *exchange, const char *name, gboolean at_start, const char *data,
                             gsize size, GError **error) {
    Body *body = exchange->body;
    if (at_start) {
        if (!end_field(exchange, error))
            return FALSE;
        body->field = g_strdup(name);
        body->field_bytes += strlen(name) + 1;
    }
    body->field_bytes += size;
    if (body->field_bytes > LIMIT_TEXT_BODY_BYTES)
        return fail(error, ERROR_LIMIT,
                    "The form is past the limit on text fields, %d bytes. Send data as 'file'.",
                    LIMIT_TEXT_BODY_BYTES);
    g_string_append_len(body->text, data, (gssize)size);
    return TRUE;
}

static enum MHD_Result on_part(void *context, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name,
                               const char *file_name, const char *type G_GNUC_UNUSED,
                               const char *encoding G_GNUC_UNUSED, const char *data, uint64_t offset,
                               size_t size) {
    Exchange *exchange = context;
    Body *body = exchange->body;
    if (body->failure || !name)
        return MHD_NO;
    gboolean added = file_name || g_str_equal(name, "file")
                         ? add_to_upload(body, file_name, offset == 0, data, size, &body->failure)
                         : add_to_field(exchange, name, offset == 0, data, size, &body->failure);
    return added ? MHD_YES : MHD_NO;
}

static gboolean check_size(const Exchange *exchange, guint64 size, GError **error) {
    gboolean is_upload = exchange->route->body == BODY_MULTIPART;
    guint64 limit = is_upload ? exchange->site->max_upload : LIMIT_TEXT_BODY_BYTES;
    if (size <= limit)
        return TRUE;
    g_autofree char *amount = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    if (is_upload)
        return fail(error, ERROR_LIMIT,
                    "This is past the limit on upload size, %s. 'serve --max-upload' sets it.", amount);
    return fail(error, ERROR_LIMIT, "This is past the limit on JSON body size, %s.", amount);
}

guint64 body_declared_size(const Exchange *exchange) {
    const char *length = exchange_header(exchange, "Content-Length");
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

static void clear_upload(gpointer upload) {
    g_free((char *)((Upload *)upload)->name);
}

gboolean body_begin(Exchange *exchange, GError **error) {
    if (!check_size(exchange, body_declared_size(exchange), error))
        return FALSE;
    Body *body = exchange->body = g_new0(Body, 1);
    body->spool = -1;
    body->text = g_string_new(NULL);
    body->uploads = array_new_with_clear(sizeof(Upload), clear_upload);
    if (exchange->route->body != BODY_MULTIPART)
        return TRUE;

    static const char MULTIPART[] = "multipart/form-data";
    const char *type = exchange_header(exchange, "Content-Type");
    if (type && g_ascii_strncasecmp(type, MULTIPART, strlen(MULTIPART)) == 0)
        body->multipart =
            MHD_create_post_processor(exchange->connection, MULTIPART_BUFFER_BYTES, on_part, exchange);
    if (!body->multipart)
        return fail(error, ERROR_INVALID,
                    "Send the files as multipart/form-data, as in: curl -F file=@report.csv");
    body->spool = open_unlinked_file(store_folder(exchange->site->store));
    return body->spool >= 0 || fail_to_spool(error);
}

static gboolean fail_multipart(Body *body, GError **error) {
    if (!body->failure)
        return fail(error, ERROR_INVALID,
                    "The multipart body is malformed or cut short. Nothing was stored.");
    g_propagate_error(error, g_error_copy(body->failure));
    return FALSE;
}

gboolean body_add(Exchange *exchange, const char *data, gsize size, GError **error) {
    Body *body = exchange->body;
    if (!check_size(exchange, exchange->received, error))
        return FALSE;
    if (body->multipart)
        return (MHD_post_process(body->multipart, data, size) == MHD_YES && !body->failure) ||
               fail_multipart(body, error);
    g_string_append_len(body->text, data, (gssize)size);
    return TRUE;
}

gboolean body_finish(Exchange *exchange, GError **error) {
    Body *body = exchange->body;
    if (body->multipart && MHD_destroy_post_processor(g_steal_pointer(&body->multipart)) != MHD_YES)
        return fail_multipart(body, error);
    if (exchange->route->body == BODY_MULTIPART) {
        exchange->request->uploads = body->uploads;
        return end_field(exchange, error);
    }
    if (g_utf8_validate_len(body->text->str, body->text->len, NULL))
        exchange->request->json = body->json = cJSON_ParseWithOpts(body->text->str, NULL, TRUE);
    return cJSON_IsObject(body->json) ||
           fail(error, ERROR_INVALID, "The body must be a JSON object, in UTF-8.");
}
