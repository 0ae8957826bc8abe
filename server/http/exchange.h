/* The inside of a Request, for the files that carry one from its first line to its reply. Handlers use
 * request.h. */
#pragma once

#include <microhttpd.h>

#include "http/route.h"
#include "http/site.h"
#include "http/tokens.h"

typedef enum {
    ROLE_NONE,
    ROLE_VIEWER,
    ROLE_EDITOR,
} Role;

typedef struct Body Body;

struct Request {
    const Site *site;
    struct MHD_Connection *connection;
    gint64 started_at;
    char *method;     /* NULL until the headers have arrived */
    char *raw_path;   /* still percent-encoded */
    char *kept_query; /* "" or "?a=b", still encoded and without any token */
    const char *path; /* `raw_path` after the base path */
    GHashTable *params;
    GHashTable *path_params;
    const Route *route; /* NULL for a page or another static file */
    Role role;
    Tokens tokens; /* read if the site needs them */
    Body *body;
    guint64 received;
    GError *refusal; /* answered in place of the handler */
    gboolean is_being_answered;

    guint status;
    const char *content_type; /* interned */
    GBytes *reply;
    GHashTable *reply_headers;
    gsize sent;
};

Request *request_new(const Site *site, struct MHD_Connection *connection, const char *target);
void request_free(Request *request);

/* Decodes the query, which must be UTF-8 text. */
gboolean request_read_query(Request *request, GError **error);

const char *request_header(const Request *request, const char *name);

/* GET or HEAD. */
gboolean request_only_reads(const Request *request);

/* `name` is a literal; takes `value`. */
void reply_add_header(Request *request, const char *name, char *value);

/* Sends the browser to `path`, with the request's query but no token. */
gboolean reply_redirect(Request *request, const char *path);
