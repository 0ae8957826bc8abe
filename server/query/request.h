/* A question to the application, and its answer. The routes, the commands and anything else ask in one way:
 *
 *     g_autoptr(Request) request = request_new(store);
 *     request_set_param(request, "id", "12");
 *     query_loops(request, error) && reply_print(request, stdout, error)
 *
 * A query checks and loads all that it needs before it returns. A long reply is then written as it is read,
 * from memory that the request keeps, so a reader that stalls holds no database connection and no lock. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/writer.h"
#include "store/store.h"

#define TYPE_JSON "application/json"
#define TYPE_CSV "text/csv; charset=utf-8"

typedef struct {
    const char *name; /* as the client gave it: a label, never a place on disk */
    int descriptor;   /* an unlinked temporary file, shared by the uploads of one request */
    gint64 offset;
    gint64 size;
} Upload;

/* Appends some more of a reply to Request.out. Returns FALSE once it has written the end, or with `error`
 * set. */
typedef gboolean (*WriteMore)(gpointer state, GError **error);

typedef struct {
    Store *store;
    GHashTable *params;
    const cJSON *json;     /* the asker's: an object, for a query that takes one */
    const GArray *uploads; /* the asker's: Upload, for an import */

    const char *content_type; /* NULL until there is a reply */
    char *file_name;          /* under which to save it, or NULL */
    gboolean has_created;     /* something new was stored */
    GString *out;

    WriteMore write_more; /* NULL once `out` holds the end */
    gpointer state;
    gboolean was_read;
    GArray *kept;
} Request;

/* Either gives the request a reply, or returns FALSE with `error` set. */
typedef gboolean (*Query)(Request *request, GError **error);

Request *request_new(Store *store);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Copies both. What stands for "{name}" in a route's path is a parameter too. */
void request_set_param(Request *request, const char *name, const char *value);

/* Asks the query, and asks again if someone edited a run while it was being read. */
gboolean request_answer(Request *request, Query query, GError **error);

/* Returns the next piece of the reply, which lasts until the next call: empty at the end, NULL on failure. */
const GString *reply_read(Request *request, GError **error);

/* Appends all the pieces to `whole`. */
gboolean reply_read_all(Request *request, GString *whole, GError **error);

/* Writes the whole reply, and a line break after JSON. A terminal gets no control characters. */
gboolean reply_print(Request *request, FILE *file, GError **error);

/* Writes the whole reply to the file at `path`, which is replaced only on success. */
gboolean reply_save(Request *request, const char *path, GError **error);

/* For queries: parameters. An absent or empty one is NULL, or leaves `*value` as it was. A bad one is
 * ERROR_INVALID, and the message says what is allowed. */
const char *request_param(const Request *request, const char *name);
gboolean param_integer(const Request *request, const char *name, guint least, guint most, guint *value,
                       GError **error);
gboolean param_number(const Request *request, const char *name, double least, double most, double *value,
                      GError **error);

/* `choices` ends with NULL; `*value` becomes the index of the one given. */
gboolean param_choice(const Request *request, const char *name, const char *const *choices, guint *value,
                      GError **error);

/* Accepts 1, 0, true and false. */
gboolean param_flag(const Request *request, const char *name, gboolean *value, GError **error);

/* Load the run whose id is `text`, or the parameter "id". The caller unrefs it. */
Run *load_run_by_text(const Request *request, const char *text, LoadDepth depth, GError **error);
Run *load_path_run(const Request *request, LoadDepth depth, GError **error);

/* Returns the source view of `run`, which the request keeps. Fails with ERROR_CHANGED if the run has changed.
 */
const Run *load_source_view(Request *request, const Run *run, GError **error);

/* For queries: memory. Returns `item`, which may be NULL, and frees it once the reply is written, the last
 * first. */
gpointer request_keep_item(Request *request, gpointer item, GDestroyNotify free_item);
#define request_keep(request, item, free_item)                                                               \
    ((__typeof__(item))request_keep_item(request, (gpointer)(item), (GDestroyNotify)(free_item)))

/* Keeps a copy of the struct at `value`, and returns the copy. */
#define request_keep_copy(request, value)                                                                    \
    request_keep_item(request, g_memdup2(value, sizeof *(value)), g_free)

/* For queries: replies, of which a query makes one; query/list.h has those for lists. */

/* Takes `body`, and returns TRUE. */
gboolean reply_json(Request *request, cJSON *body);

/* Returns a writer, which the request keeps, for a JSON reply that the query writes at once. */
Writer *reply_writer(Request *request);

/* The reply is what `out` holds and what `write_more`, if given, adds. Returns TRUE. */
gboolean reply_stream(Request *request, const char *content_type, const char *file_name, WriteMore write_more,
                      gpointer state);
