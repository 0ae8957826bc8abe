/* A request's body as it arrives: JSON in memory, uploads in one unlinked file in the data folder. */
#pragma once

#include "http/exchange.h"

#define LIMIT_TEXT_BODY_BYTES (1 << 20) /* JSON, or all the text fields of a form */
#define LIMIT_UPLOAD_NAME_BYTES 4096

/* Prepares `request->body` for the kind that the route takes. */
gboolean body_begin(Request *request, GError **error);
gboolean body_add(Request *request, const char *data, gsize size, GError **error);

/* Fails if the body was cut short. */
gboolean body_finish(Request *request, GError **error);
void body_free(Body *body);

/* The Content-Length, or 0. */
guint64 body_declared_size(const Request *request);
