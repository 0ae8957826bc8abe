#include "query/html/saved_file.h"

#include <string.h>

#include "base/cancel.h"
#include "base/embedded.h"
#include "base/gzip.h"

/* In base 64 this is 2.7 MB. */
#define ROOMY_BYTES 2000000
#define PATIENCE_S 20

struct SavedFile {
    Store *store;
    gboolean with_code;
    GError *error;
    gint64 started_us;
    Gzip *packer;
    GString *packed; /* gzip of {"files": {PATH: TEXT}, "replies": {ADDRESS: BODY}, ...} */
    GString *json;   /* what `writer` has written and `packer` has not had */
    Writer *writer;
    GHashTable *addresses; /* of the kept replies */
    cJSON *left_out;

    char *address; /* these are of the last question */
    GString *text;
    cJSON *reply;
};

static void pack(SavedFile *file) {
    gzip_append(file->packer, file->packed, file->json->str, file->json->len, FALSE);
    g_string_truncate(file->json, 0);
}

SavedFile *saved_file_new(Store *store, gboolean with_code) {
    SavedFile *file = g_new(SavedFile, 1);
    *file = (SavedFile){store,
                        with_code,
                        .started_us = g_get_monotonic_time(),
                        .packer = gzip_new(GZIP_SMALL),
                        .packed = g_string_new(NULL),
                        .json = g_string_new(NULL),
                        .addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .left_out = cJSON_CreateArray(),
                        .text = g_string_new(NULL)};
    file->writer = writer_new_json(file->json);
    write_object(file->writer, NULL);
    write_object(file->writer, "files");
    g_autoptr(GPtrArray) paths = static_paths();
    for (guint i = 0; i < paths->len; i++)
        write_text(file->writer, paths->pdata[i], static_text(paths->pdata[i]));
    write_object_end(file->writer);
    write_object(file->writer, "replies");
    pack(file);
    if (!with_code)
        saved_file_leave_out(file, "Source code and assembly.");
    return file;
}

void saved_file_free(SavedFile *file) {
    g_clear_error(&file->error);
    gzip_free(file->packer);
    g_string_free(file->packed, TRUE);
    writer_free(file->writer);
    g_string_free(file->json, TRUE);
    g_hash_table_unref(file->addresses);
    cJSON_Delete(file->left_out);
    g_free(file->address);
    g_string_free(file->text, TRUE);
    cJSON_Delete(file->reply);
    g_free(file);
}

/* Of a function in one run, or in two that are compared. */
static gboolean is_source_line(const cJSON *value) {
    return (json_get(value, "line") || json_get(value, "line_before") || json_get(value, "line_after")) &&
           json_get_text(value, "text");
}

/* Listings go whole, as do remarks, which quote statements. A line of a function keeps its figures and loses
 * its text. Returns whether there was any. */
static gboolean remove_code(cJSON *value) {
    static const char *const LISTINGS[] = {"source", "assembly", "remarks", NULL};
    gboolean has_removed = FALSE;
    for (cJSON *member = value->child; member; member = member->next) {
        gboolean is_list = member->string && cJSON_IsArray(member) && member->child;
        if (is_list && g_strv_contains(LISTINGS, member->string)) {
            cJSON_Delete(g_steal_pointer(&member->child));
            has_removed = TRUE;
        } else if (is_source_line(member)) {
            cJSON_DeleteItemFromObjectCaseSensitive(member, "text");
            has_removed = TRUE;
        } else {
            has_removed |= remove_code(member);
        }
    }
    return has_removed;
}

static char *address_of(Question question, const char *id, const char *params) {
    GString *address = g_string_new(question.path);
    g_string_replace(address, "{id}", id, 1);
    g_string_replace(address, "{key}", question.key ? question.key : "", 1);
    g_string_append_printf(address, "?%s", params);
    return g_string_free(address, FALSE);
}

static const cJSON *ask(SavedFile *file, Question question, const char *format, va_list values) {
    g_clear_pointer(&file->reply, cJSON_Delete);
    g_clear_pointer(&file->address, g_free);
    if (file->error || !still_wanted(&file->error))
        return NULL;
    g_autofree char *params = g_strdup_vprintf(format, values);
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, question.id);
    g_autoptr(Request) request = request_new(file->store);
    request_set_param(request, "id", id);
    request_set_param(request, "key", question.key);
    GUriParamsIter each;
    g_uri_params_iter_init(&each, params + (*params == '&'), -1, "&", G_URI_PARAMS_NONE);
    for (char *name, *value; g_uri_params_iter_next(&each, &name, &value, NULL);)
        g_hash_table_insert(request->params, name, value);

    file->address = address_of(question, id, params);
    g_string_truncate(file->text, 0);
    if (!request_answer(request, question.query, &file->error) ||
        !reply_read_all(request, file->text, &file->error)) {
        g_string_assign(file->text, "null");
        if (question.key && g_error_matches(file->error, LOOPSCOPE_ERROR, ERROR_NOT_FOUND))
            g_clear_error(&file->error);
        return NULL;
    }
    file->reply = cJSON_ParseWithLength(file->text->str, file->text->len);
    if (!file->reply) {
        fail(&file->error, ERROR_INTERNAL, "The reply to %s cannot be read.", file->address);
    } else if (!file->with_code && remove_code(file->reply)) {
        g_autofree char *text = cJSON_PrintUnformatted(file->reply);
        g_string_assign(file->text, text);
    }
    return file->reply;
}

const cJSON *saved_file_ask(SavedFile *file, Question question, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const cJSON *reply = ask(file, question, format, values);
    va_end(values);
    return reply;
}

void saved_file_keep(SavedFile *file) {
    if (file->error || !g_hash_table_add(file->addresses, g_strdup(file->address)))
        return;
    write_raw(file->writer, file->address, file->text->str);
    pack(file);
}

const cJSON *saved_file_add(SavedFile *file, Question question, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const cJSON *reply = ask(file, question, format, values);
    va_end(values);
    saved_file_keep(file);
    return reply;
}

gboolean saved_file_has_room(const SavedFile *file) {
    return !file->error && g_get_monotonic_time() - file->started_us < (gint64)PATIENCE_S * G_USEC_PER_SEC &&
           file->packed->len < ROOMY_BYTES;
}

void saved_file_leave_out(SavedFile *file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    cJSON_AddItemToArray(file->left_out, cJSON_CreateString(line));
}

gboolean saved_file_reply(SavedFile *file, Request *request, const char *title, const char *start,
                          GError **error) {
    write_object_end(file->writer);
    write_text(file->writer, "start", start);
    write_text(file->writer, "version", PACKAGE_VERSION);
    write_flag(file->writer, "has_code", file->with_code);
    write_json(file->writer, "left_out", file->left_out);
    write_object_end(file->writer);
    pack(file);
    if (file->error) {
        g_propagate_error(error, g_steal_pointer(&file->error));
        return FALSE;
    }
    gzip_append(file->packer, file->packed, NULL, 0, TRUE);
    g_autofree char *content = g_base64_encode((const guchar *)file->packed->str, file->packed->len);
    /* Users' text is only in the packed content, where it cannot become markup. */
    g_string_assign(request->out, static_text("saved.html"));
    g_string_replace(request->out, "UNPACK", static_text("js/saved/unpack.js"), 1);
    g_string_replace(request->out, "PACKED_CONTENT", content, 1);
    g_autofree char *file_name = g_strconcat(title, ".html", NULL);
    return reply_stream(request, "text/html; charset=utf-8", file_name, NULL, NULL);
}
