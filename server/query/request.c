#include "query/request.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/terminal.h"

enum {
    PIECE_BYTES = 32 << 10
};

typedef struct {
    gpointer item;
    GDestroyNotify free_item;
} KeptItem;

Request *request_new(Store *store) {
    Request *request = g_new0(Request, 1);
    request->store = store;
    request->params = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    request->out = g_string_new(NULL);
    request->kept = g_array_new(FALSE, FALSE, sizeof(KeptItem));
    return request;
}

gpointer request_keep_item(Request *request, gpointer item, GDestroyNotify free_item) {
    if (item)
        g_array_append_vals(request->kept, &(KeptItem){item, free_item}, 1);
    return item;
}

static void free_kept(Request *request) {
    for (guint i = request->kept->len; i-- > 0;)
        g_array_index(request->kept, KeptItem, i).free_item(g_array_index(request->kept, KeptItem, i).item);
    g_array_set_size(request->kept, 0);
}

gboolean request_answer(Request *request, Query query, GError **error) {
    const guint most_tries = 8;
    GError *failure = NULL;
    for (guint tries = 1; !query(request, &failure); tries++) {
        if (tries == most_tries || !g_error_matches(failure, LOOPSCOPE_ERROR, ERROR_CHANGED)) {
            g_propagate_error(error, failure);
            return FALSE;
        }
        g_clear_error(&failure);
        free_kept(request);
        g_string_truncate(request->out, 0);
    }
    return TRUE;
}

void request_free(Request *request) {
    free_kept(request);
    g_array_unref(request->kept);
    g_hash_table_unref(request->params);
    g_string_free(request->out, TRUE);
    g_free(request->file_name);
    g_free(request);
}

void request_set_param(Request *request, const char *name, const char *value) {
    g_hash_table_insert(request->params, g_strdup(name), g_strdup(value));
}

const char *request_param(const Request *request, const char *name) {
    const char *value = g_hash_table_lookup(request->params, name);
    return value && *value ? value : NULL;
}

gboolean param_integer(const Request *request, const char *name, guint least, guint most, guint *value,
                       GError **error) {
    const char *text = request_param(request, name);
    guint64 parsed = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &parsed, NULL))
        return fail(error, ERROR_INVALID, "\"%s\" must be a whole number from %u to %u, not \"%s\".", name,
                    least, most, text);
    *value = (guint)parsed;
    return TRUE;
}

gboolean param_number(const Request *request, const char *name, double least, double most, double *value,
                      GError **error) {
    const char *text = request_param(request, name);
    if (!text)
        return TRUE;
    char *end;
    double parsed = g_ascii_strtod(text, &end);
    if (*end || !(parsed >= least && parsed <= most))
        return fail(error, ERROR_INVALID, "\"%s\" must be a number from %g to %g, not \"%s\".", name, least,
                    most, text);
    *value = parsed;
    return TRUE;
}

gboolean param_choice(const Request *request, const char *name, const char *const *choices, guint *value,
                      GError **error) {
    const char *text = request_param(request, name);
    if (!text)
        return TRUE;
    for (guint i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return TRUE;
        }
    }
    g_autofree char *allowed = g_strjoinv(", ", (char **)choices);
    return fail(error, ERROR_INVALID, "\"%s\" must be one of %s, not \"%s\".", name, allowed, text);
}

gboolean param_flag(const Request *request, const char *name, gboolean *value, GError **error) {
    static const char *const WORDS[] = {"0", "1", "false", "true", NULL};
    guint word = *value ? 1 : 0;
    if (!param_choice(request, name, WORDS, &word, error))
        return FALSE;
    *value = word % 2 == 1;
    return TRUE;
}

Run *load_run_by_text(const Request *request, const char *text, LoadDepth depth, GError **error) {
    gint64 id;
    if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &id, NULL)) {
        fail(error, ERROR_NOT_FOUND, "There is no run \"%s\": a run's id is a whole number.", text);
        return NULL;
    }
    return store_load_run(request->store, id, depth, error);
}

Run *load_path_run(const Request *request, LoadDepth depth, GError **error) {
    return load_run_by_text(request, request_param(request, "id"), depth, error);
}

const Run *load_source_view(Request *request, const Run *run, GError **error) {
    const Run *view =
        request_keep(request, store_load_source_view(request->store, run->id, SOURCE_OWN, error), run_unref);
    if (!view || view->revision == run->revision)
        return view;
    fail(error, ERROR_CHANGED, "The run changed while it was read. Try again.");
    return NULL;
}

gboolean reply_stream(Request *request, const char *content_type, const char *file_name, WriteMore write_more,
                      gpointer state) {
    request->content_type = content_type;
    request->file_name = g_strdup(file_name);
    request->write_more = write_more;
    request->state = state;
    return TRUE;
}

Writer *reply_writer(Request *request) {
    reply_stream(request, TYPE_JSON, NULL, NULL, NULL);
    return request_keep(request, writer_new_json(request->out), writer_free);
}

gboolean reply_json(Request *request, cJSON *body) {
    write_json(reply_writer(request), NULL, body);
    cJSON_Delete(body);
    return TRUE;
}

const GString *reply_read(Request *request, GError **error) {
    if (request->was_read)
        g_string_truncate(request->out, 0);
    request->was_read = TRUE;
    GError *failure = NULL;
    while (request->write_more && request->out->len < PIECE_BYTES)
        if (!request->write_more(request->state, &failure))
            request->write_more = NULL;
    if (!request->write_more)
        free_kept(request);
    if (!failure)
        return request->out;
    g_propagate_error(error, failure);
    return NULL;
}

gboolean reply_read_all(Request *request, GString *whole, GError **error) {
    const GString *piece;
    while ((piece = reply_read(request, error)) && piece->len)
        g_string_append_len(whole, piece->str, (gssize)piece->len);
    return piece != NULL;
}

/* A piece ends between two values, and so between two characters. */
static gboolean print_piece(const GString *piece, FILE *file) {
    if (!isatty(fileno(file)))
        return fwrite(piece->str, piece->len, 1, file) == 1;
    print_safely(file, piece->str);
    return TRUE;
}

gboolean reply_save(Request *request, const char *path, GError **error) {
    g_autoptr(GString) whole = g_string_new(NULL);
    return reply_read_all(request, whole, error) &&
           g_file_set_contents(path, whole->str, (gssize)whole->len, error);
}

gboolean reply_print(Request *request, FILE *file, GError **error) {
    const GString *piece;
    char last = '\n';
    while ((piece = reply_read(request, error)) && piece->len && print_piece(piece, file))
        last = piece->str[piece->len - 1];
    if (last != '\n' && g_str_equal(request->content_type, TYPE_JSON))
        (void)fputc('\n', file);
    return piece && ((fflush(file) == 0 && !ferror(file)) ||
                     fail(error, ERROR_INTERNAL, "Cannot write the output: %s.", g_strerror(errno)));
}
