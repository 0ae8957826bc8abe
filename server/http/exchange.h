/* One HTTP request, from its first line to the last byte of its reply. The application sees only its Request.
 */
#pragma once

#include <microhttpd.h>
#include <stdatomic.h>

#include "http/site.h"
#include "http/tokens.h"
#include "query/request.h"

typedef struct Exchange Exchange;
typedef struct Body Body;
typedef struct Places Places;
typedef struct ResponseStream ResponseStream;

typedef enum {
    ACCESS_EDIT, /* first, so that a route that forgets to say is closed to viewers */
    ACCESS_VIEW,
    ACCESS_PUBLIC,
} RouteAccess;

typedef enum {
    BODY_NONE,
    BODY_JSON,
    BODY_MULTIPART,
} BodyKind;

typedef struct {
    const char *method;
    const char *path; /* under /api/v1, as in "/runs/{id}/rows/{key}" */
    RouteAccess access;
    Query query;
    BodyKind body;
    gboolean is_costly; /* it may load much that no other request shares: see places.h */
    /* In place of a query, for what is about the server. */
    gboolean (*serve)(Exchange *exchange, GError **error);
} Route;

typedef enum {
    ROLE_NONE,
    ROLE_VIEWER,
    ROLE_EDITOR,
} Role;

struct Exchange {
    const Site *site;
    struct MHD_Connection *connection;
    int socket;
    gint64 started_at;
    char *method;     /* NULL until the headers have arrived */
    char *raw_path;   /* still percent-encoded */
    char *kept_query; /* "" or "?a=b", still encoded and without any token */
    const char *path; /* `raw_path` after the base path */
    Request *request;
    const Route *route; /* NULL for a page or another static file */
    Role role;
    Tokens tokens; /* read if the site needs them */
    Body *body;
    guint64 received;
    GError *refusal; /* answered in place of the query */
    gboolean is_being_answered;
    gboolean has_place;

    guint status;
    const char *content_type;
    GBytes *reply;               /* a whole reply, in place of the request's */
    const GString *packed_reply; /* the same in gzip, if that is at hand */
    ResponseStream *stream;      /* or the request's, as far as it has been read */
    GHashTable *reply_headers;
    gsize sent;
    _Atomic gint64 last_read_at; /* when the client last took a piece of a long reply */
};

Exchange *exchange_new(const Site *site, struct MHD_Connection *connection, const char *target);
void exchange_free(Exchange *exchange);

/* Decodes the query, which must be UTF-8 text, into the request's parameters. */
gboolean exchange_read_query(Exchange *exchange, GError **error);

const char *exchange_header(const Exchange *exchange, const char *name);

/* Whether the client has closed its end of the connection. */
gboolean exchange_client_has_left(const Exchange *exchange);

/* GET or HEAD. */
gboolean exchange_only_reads(const Exchange *exchange);

/* `name` is a literal; takes `value`. */
void exchange_add_header(Exchange *exchange, const char *name, char *value);

/* `content_type` is a literal. Takes `body`, and returns TRUE. */
gboolean exchange_set_reply(Exchange *exchange, guint status, const char *content_type, GBytes *body);

/* Writes the finished exchange's line to the site's log: time, client, method, target without any token,
 * status (0 if none was sent), bytes and milliseconds. */
void exchange_log(const Exchange *exchange);

/* routes.c: the one table of routes, each of which names a query. */

#define API_PREFIX "/api/v1"

gboolean is_api_path(const char *path);

/* Sets the request's route and path parameters. If only other methods have this path, the reply gets an Allow
 * header. */
gboolean router_match(Exchange *exchange, GError **error);

/* static_files.c: the front end, from the copy of static/ inside the program. */

gboolean serve_static_file(Exchange *exchange, GError **error);

/* Replies with a page that needs no other file, for a browser that may not be allowed any. */
void serve_refusal_page(Exchange *exchange, guint status, const char *message);

/* response.c: turns a reply or a refusal into what is sent, with status, safety headers, ETag and
 * compression. A reply of a usual size is sent whole, with its length and an ETag. A larger one is written as
 * fast as the client reads it. */

enum MHD_Result response_send(Exchange *exchange);
void response_stream_free(ResponseStream *stream);
