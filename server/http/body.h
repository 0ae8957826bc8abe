/* A request's body as it arrives: JSON in memory, uploads in one unlinked file in the data folder. */
#pragma once

#include "http/exchange.h"

#define LIMIT_TEXT_BODY_BYTES (1 << 20) /* JSON, or all the text fields of a form */
#define LIMIT_UPLOAD_NAME_BYTES 4096

/* Prepares `exchange->body` for the kind that the route takes. */
gboolean body_begin(Exchange *exchange, GError **error);
gboolean body_add(Exchange *exchange, const char *data, gsize size, GError **error);

/* Hands the uploads or the JSON object to the request. Fails if the body was cut short or is neither. */
gboolean body_finish(Exchange *exchange, GError **error);
void body_free(Body *body);

/* The Content-Length, or 0. */
guint64 body_declared_size(const Exchange *exchange);
