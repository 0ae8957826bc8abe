#include "http/daemon.h"

#include <sys/resource.h>

#include "base/cancel.h"
#include "http/access.h"
#include "http/body.h"
#include "http/places.h"
#include "model/stated_limits.h"

#define CONNECTION_BUFFER_BYTES (128 << 10) /* holds the URL, which holds a view's whole state */
#define THREAD_STACK_BYTES (2 << 20)
/* A client that is cut off while it sends may never read why, so this much of a refused body is read. */
#define DRAINED_BYTES (64 << 20)
/* A client may close its sending end and still wait, so quick work is done in any case. */
#define UNQUESTIONED_TIME G_TIME_SPAN_SECOND

/* On a stop: how long a body may pause and still count as arriving, and how long each stage is given. */
#define STOP_PAUSE (200 * G_TIME_SPAN_MILLISECOND)
#define STOP_RECEIVING_TIME (10 * G_TIME_SPAN_SECOND)
#define STOP_WORKING_TIME (60 * G_TIME_SPAN_SECOND)
#define STOP_SENDING_TIME (10 * G_TIME_SPAN_SECOND)
#define STOPPING "The server is stopping. Nothing was changed."

struct Daemon {
    const Site *site;
    struct MHD_Daemon *server;
    char *certificate;
    char *key;
    Places *places;
    _Atomic gint64 last_received_at;
    atomic_int being_worked_on;
    atomic_int being_answered; /* those, and the ones being sent */
    atomic_bool takes_no_work;
    atomic_bool gives_up_work;
};

typedef struct {
    const Daemon *daemon;
    const Exchange *exchange;
    gint64 begun_at;
} RunningQuery;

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
    return places_enter(daemon->places, exchange, error) &&
           (exchange->route->query ? request_answer(exchange->request, exchange->route->query, error)
                                   : exchange->route->serve(exchange, error));
}

static const char *reason_to_stop(gpointer data) {
    const RunningQuery *work = data;
    if (work->daemon->gives_up_work)
        return STOPPING;
    return g_get_monotonic_time() - work->begun_at > UNQUESTIONED_TIME &&
                   exchange_client_has_left(work->exchange)
               ? "The client closed the connection. Nothing was changed."
               : NULL;
}

static enum MHD_Result answer(Daemon *daemon, Exchange *exchange) {
    exchange->is_being_answered = TRUE;
    daemon->being_answered++;
    daemon
        ->being_worked_on++; /* before the flag is read, so that a stop either waits for this or refuses it */
    if (!exchange->refusal && daemon->takes_no_work)
        fail(&exchange->refusal, ERROR_BUSY, STOPPING);
    RunningQuery work = {daemon, exchange, g_get_monotonic_time()};
    cancel_watch(reason_to_stop, &work);
    if (!exchange->refusal && !run_handler(daemon, exchange, &exchange->refusal) && !exchange->refusal)
        fail(&exchange->refusal, ERROR_INTERNAL, "The request failed without a reason.");
    g_clear_pointer(&exchange->body, body_free);
    enum MHD_Result result = response_send(exchange);
    places_leave(daemon->places, exchange);
    cancel_watch(NULL, NULL);
    daemon->being_worked_on--;
    return result;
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
    ((Daemon *)daemon)->last_received_at = g_get_monotonic_time();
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
    places_forget(daemon->places, exchange);
    g_clear_pointer(&exchange->stream, response_stream_free);
    g_clear_pointer(&exchange->body, body_free);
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
    daemon->places = places_new();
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

static gboolean is_receiving(const Daemon *daemon) {
    return g_get_monotonic_time() - daemon->last_received_at < STOP_PAUSE;
}

static gboolean is_working(const Daemon *daemon) {
    return daemon->being_worked_on > 0;
}

static gboolean is_sending(const Daemon *daemon) {
    return daemon->being_answered > 0;
}

static void wait_while(gboolean (*is_busy)(const Daemon *), const Daemon *daemon, GTimeSpan longest) {
    for (gint64 start = g_get_monotonic_time(); is_busy(daemon) && g_get_monotonic_time() - start < longest;)
        g_usleep(G_TIME_SPAN_MILLISECOND);
}

void daemon_stop(Daemon *daemon) {
    if (daemon->server) {
        MHD_quiesce_daemon(daemon->server); /* also leaves the socket for the site to close */
        wait_while(is_receiving, daemon, STOP_RECEIVING_TIME);
        daemon->takes_no_work = TRUE;
        wait_while(is_working, daemon, STOP_WORKING_TIME);
        daemon->gives_up_work = TRUE;
        wait_while(is_working, daemon, G_MAXINT64); /* what is being saved must also be acknowledged */
        wait_while(is_sending, daemon, STOP_SENDING_TIME);
        MHD_stop_daemon(daemon->server);
    }
    places_free(daemon->places);
    g_free(daemon->certificate);
    g_free(daemon->key);
    g_free(daemon);
}
