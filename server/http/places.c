#include "http/places.h"

#include <sys/socket.h>

#include "base/cancel.h"

#define STALL_TIME (3 * G_TIME_SPAN_SECOND)
#define WAKING_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

struct Places {
    GMutex lock;
    GCond freed;
    guint imports;
    guint costly;
    GPtrArray *sending; /* Exchange */
};

Places *places_new(void) {
    Places *places = g_new0(Places, 1);
    g_mutex_init(&places->lock);
    g_cond_init(&places->freed);
    places->sending = g_ptr_array_new();
    return places;
}

void places_free(Places *places) {
    g_mutex_clear(&places->lock);
    g_cond_clear(&places->freed);
    g_ptr_array_unref(places->sending);
    g_free(places);
}

static gboolean wait_a_little(Places *places, GError **error) {
    g_cond_wait_until(&places->freed, &places->lock, g_get_monotonic_time() + WAKING_INTERVAL);
    return still_wanted(error);
}

static gboolean is_import(const Exchange *exchange) {
    return exchange->route->body == BODY_MULTIPART;
}

gboolean places_enter(Places *places, Exchange *exchange, GError **error) {
    if (!is_import(exchange) && !exchange->route->is_costly)
        return TRUE;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&places->lock);
    guint *taken = is_import(exchange) ? &places->imports : &places->costly;
    // NOLINTNEXTLINE(bugprone-branch-clone): the two limits happen to be equal
    guint limit = is_import(exchange) ? LIMIT_IMPORTS_AT_ONCE : LIMIT_COSTLY_AT_ONCE;
    while (*taken == limit)
        if (!wait_a_little(places, error))
            return FALSE;
    ++*taken;
    exchange->has_place = TRUE;
    return TRUE;
}

/* Its own thread then finds the connection closed, and frees the exchange. */
static gboolean cut_off_longest_stalled(Places *places) {
    Exchange *oldest = g_ptr_array_index(places->sending, 0);
    for (guint i = 1; i < places->sending->len; i++) {
        Exchange *other = g_ptr_array_index(places->sending, i);
        oldest = other->last_read_at < oldest->last_read_at ? other : oldest;
    }
    if (g_get_monotonic_time() - oldest->last_read_at < STALL_TIME)
        return FALSE;
    shutdown(oldest->socket, SHUT_RDWR);
    return g_ptr_array_remove_fast(places->sending, oldest);
}

static void begin_sending(Places *places, Exchange *exchange) {
    while (places->sending->len == LIMIT_COSTLY_REPLIES && !cut_off_longest_stalled(places))
        if (!wait_a_little(places, NULL)) {
            shutdown(exchange->socket, SHUT_RDWR);
            return;
        }
    exchange->last_read_at = g_get_monotonic_time();
    g_ptr_array_add(places->sending, exchange);
}

void places_leave(Places *places, Exchange *exchange) {
    if (!exchange->has_place)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&places->lock);
    if (!exchange->refusal && exchange->request->write_more)
        begin_sending(places, exchange);
    --*(is_import(exchange) ? &places->imports : &places->costly);
    g_cond_broadcast(&places->freed);
}

void places_forget(Places *places, Exchange *exchange) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&places->lock);
    if (g_ptr_array_remove_fast(places->sending, exchange))
        g_cond_broadcast(&places->freed);
}
