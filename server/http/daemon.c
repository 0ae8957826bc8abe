#include "http/daemon.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "http/access.h"
#include "http/body.h"
#include "http/response.h"
#include "http/routes.h"
#include "http/static_files.h"
#include "model/stated_limits.h"

#define CONNECTION_BUFFER_BYTES (128 << 10) /* holds the URL, which holds a view's whole state */
#define THREAD_STACK_BYTES (2 << 20)
/* A client that is cut off while it sends may never read why, so this much of a refused body is read. */
#define DRAINED_BYTES (64 << 20)
#define STOP_GRACE_SECONDS 10
/* Further uploads wait on disk, so that a job array cannot exhaust memory. */
#define IMPORTS_AT_ONCE 4

struct Daemon {
    const Site *site;
    struct MHD_Daemon *server;
    char *certificate;
    char *key;
    atomic_int being_answered;
    sem_t import_places;
};

static gboolean takes_body(const Exchange *exchange) {
    return exchange->route && exchange->route->body != BODY_NONE;
}

/* Everything that the headers decide, before any of the body is kept. */
static gboolean admit(Exchange *exchange, GError **error) {
    if (!exchange_read_query(exchange, error) || !access_identify(exchange, error))
        return FALSE;
    if (is_api_path(exchange->path) && !router_match(exchange, error))
        return FALSE;
    return access_require(exchange, exchange->route ? exchange->route->access : ACCESS_VIEW, error) &&
           (!takes_body(exchange) || body_begin(exchange, error));
}

static gboolean run_handler(Daemon *daemon, Exchange *exchange, GError **error) {
    if (takes_body(exchange) && !body_finish(exchange, error))
        return FALSE;
    if (!exchange->route)
        return serve_static_file(exchange, error);
    gboolean has_place = exchange->route->body == BODY_MULTIPART && sem_wait(&daemon->import_places) == 0;
    gboolean handled = exchange->route->query ? exchange->route->query(exchange->request, error)
                                              : exchange->route->serve(exchange, error);
    if (has_place)
        sem_post(&daemon->import_places);
    return handled;
}

static enum MHD_Result answer(Daemon *daemon, Exchange *exchange) {
    exchange->is_being_answered = TRUE;
    daemon->being_answered++;
    if (!exchange->refusal && !run_handler(daemon, exchange, &exchange->refusal) && !exchange->refusal)
        fail(&exchange->refusal, ERROR_INTERNAL, "The request failed without a reason.");
    g_clear_pointer(&exchange->body, body_free);
    return response_send(exchange);
}

static enum MHD_Result receive_headers(Daemon *daemon, Exchange *exchange, const char *method) {
    exchange->method = g_strdup(method);
    if (admit(exchange, &exchange->refusal))
        return MHD_YES; /* answering now would end keep-alive */
    gboolean spares_body =
        exchange_header(exchange, "Expect") || body_declared_size(exchange) > DRAINED_BYTES;
    return spares_body ? answer(daemon, exchange) : MHD_YES;
}

static enum MHD_Result receive_data(Exchange *exchange, const char *data, gsize size) {
    exchange->received += size;
    if (exchange->body && !body_add(exchange, data, size, &exchange->refusal))
        g_clear_pointer(&exchange->body, body_free); /* gives the disk space back at once */
    guint64 expected = exchange->route && exchange->role == ROLE_EDITOR ? exchange->site->max_upload : 0;
    return exchange->received <= expected + DRAINED_BYTES ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_progress(void *daemon, struct MHD_Connection *connection G_GNUC_UNUSED,
                                   const char *url G_GNUC_UNUSED, const char *method,
                                   const char *version G_GNUC_UNUSED, const char *data, size_t *size,
                                   void **state) {
    Exchange *exchange = *state;
    if (!exchange->method)
        return receive_headers(daemon, exchange, method);
    if (!*size)
        return exchange->is_being_answered ? MHD_NO : answer(daemon, exchange);
    gsize taken = *size;
    *size = 0;
    return receive_data(exchange, data, taken);
}

static void *on_request_line(void *daemon, const char *target, struct MHD_Connection *connection) {
    return exchange_new(((Daemon *)daemon)->site, connection, target ? target : "/");
}

static void on_completed(void *context, struct MHD_Connection *connection G_GNUC_UNUSED, void **state,
                         enum MHD_RequestTerminationCode reason G_GNUC_UNUSED) {
    Daemon *daemon = context;
    Exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    if (daemon->site->log && exchange->method)
        exchange_log(exchange);
    if (exchange->is_being_answered)
        daemon->being_answered--;
    g_clear_pointer(&exchange->stream, response_stream_free);
    exchange_free(exchange);
}

/* A connection takes a socket, a temporary file and the database's files: more than the usual 1024 in all. */
static void allow_all_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static struct MHD_Daemon *start_server(Daemon *daemon) {
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, g_socket_get_fd(daemon->site->socket), NULL},
        {MHD_OPTION_CONNECTION_LIMIT, LIMIT_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, LIMIT_IDLE_SECONDS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BUFFER_BYTES, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK_BYTES, NULL},
        {daemon->key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, daemon->key},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, daemon->certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags =
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_USE_ITC;
    return MHD_start_daemon(flags | (daemon->key ? MHD_USE_TLS : 0), 0, NULL, NULL, on_progress, daemon,
                            MHD_OPTION_URI_LOG_CALLBACK, on_request_line, daemon, MHD_OPTION_NOTIFY_COMPLETED,
                            on_completed, daemon, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

Daemon *daemon_start(const Site *site, const char *certificate_path, const char *key_path, GError **error) {
    g_autoptr(Daemon) daemon = g_new0(Daemon, 1);
    daemon->site = site;
    sem_init(&daemon->import_places, 0, IMPORTS_AT_ONCE);
    if (key_path && !(g_file_get_contents(certificate_path, &daemon->certificate, NULL, error) &&
                      g_file_get_contents(key_path, &daemon->key, NULL, error)))
        return NULL;
    allow_all_descriptors();
    daemon->server = start_server(daemon);
    if (daemon->server)
        return g_steal_pointer(&daemon);
    if (key_path)
        fail(error, ERROR_INVALID,
             "cannot serve HTTPS: %s and %s must be a PEM certificate and its unencrypted key",
             certificate_path, key_path);
    else
        fail(error, ERROR_INTERNAL, "cannot start the HTTP server's threads");
    return NULL;
}

void daemon_stop(Daemon *daemon) {
    if (daemon->server) {
        MHD_quiesce_daemon(daemon->server); /* also leaves the socket for the site to close */
        gint64 deadline = g_get_monotonic_time() + STOP_GRACE_SECONDS * G_TIME_SPAN_SECOND;
        while (daemon->being_answered > 0 && g_get_monotonic_time() < deadline)
            g_usleep(G_TIME_SPAN_MILLISECOND);
        MHD_stop_daemon(daemon->server);
    }
    sem_destroy(&daemon->import_places);
    g_free(daemon->certificate);
    g_free(daemon->key);
    g_free(daemon);
}
