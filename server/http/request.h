/* What a route's handler sees. Everything that these functions return belongs to the request. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "store/store.h"

typedef struct Request Request;

Store *request_store(const Request *request);

/* Returns the decoded query parameter or multipart text field, or NULL if it is absent or empty. */
const char *request_param(const Request *request, const char *name);

/* Returns the part of the path that stands where the route has "{name}". */
const char *request_path_param(const Request *request, const char *name);

/* Returns the body, which must be a JSON object, of a route with BODY_JSON. */
const cJSON *request_json(Request *request, GError **error);

typedef struct {
    const char *name; /* as the client gave it: a label, never a place on disk */
    int descriptor;   /* an unlinked temporary file, shared by the uploads of one request */
    gint64 offset;
    gint64 size;
} Upload;

/* Returns the files (Upload) of a route with BODY_MULTIPART, in order. */
const GArray *request_uploads(const Request *request);

/* A handler that succeeds calls exactly one of these. They take `body` and return TRUE. With a `file_name`
 * the browser saves the body. */
gboolean reply_json(Request *request, guint status, cJSON *body);
gboolean reply_bytes(Request *request, guint status, const char *content_type, const char *file_name,
                     GBytes *body);
