#include "base/cancel.h"

#define ASKING_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

static _Thread_local struct {
    ReasonToStop ask;
    gpointer data;
    gint64 asked_at;
    const char *reason;
} watch;

void cancel_watch(ReasonToStop reason, gpointer data) {
    watch.ask = reason;
    watch.data = data;
    watch.asked_at = g_get_monotonic_time();
    watch.reason = NULL;
}

gboolean still_wanted(GError **error) {
    if (watch.ask && !watch.reason && g_get_monotonic_time() - watch.asked_at >= ASKING_INTERVAL) {
        watch.reason = watch.ask(watch.data);
        watch.asked_at = g_get_monotonic_time();
    }
    return !watch.reason || fail(error, ERROR_BUSY, "%s", watch.reason);
}
