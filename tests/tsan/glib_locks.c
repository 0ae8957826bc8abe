/* GLib builds its locks and reference counts on futexes and atomics that ThreadSanitizer cannot see. The
 * linker sends our calls through these wrappers, which tell it the order that they impose. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

void __real_g_mutex_lock(GMutex *mutex);
void __wrap_g_mutex_lock(GMutex *mutex) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

void __real_g_mutex_unlock(GMutex *mutex);
void __wrap_g_mutex_unlock(GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

void __real_g_cond_wait(GCond *condition, GMutex *mutex);
void __wrap_g_cond_wait(GCond *condition, GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean __real_g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end_time);
gboolean __wrap_g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end_time) {
    __tsan_release(mutex);
    gboolean was_signalled = __real_g_cond_wait_until(condition, mutex, end_time);
    __tsan_acquire(mutex);
    return was_signalled;
}

gboolean __real_g_once_init_enter(void *location);
gboolean __wrap_g_once_init_enter(void *location) {
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return is_first;
}

void __real_g_once_init_leave(void *location, gsize result);
void __wrap_g_once_init_leave(void *location, gsize result) {
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}

static _Thread_local GDestroyNotify clear_box;

static void clear_after_other_owners(gpointer box) {
    __tsan_acquire(box);
    clear_box(box);
}

void __real_g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear);
void __wrap_g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear) {
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_after_other_owners);
}

void __real_g_async_queue_push_front(GAsyncQueue *queue, gpointer item);
void __wrap_g_async_queue_push_front(GAsyncQueue *queue, gpointer item) {
    __tsan_release(item);
    __real_g_async_queue_push_front(queue, item);
}

gpointer __real_g_async_queue_try_pop(GAsyncQueue *queue);
gpointer __wrap_g_async_queue_try_pop(GAsyncQueue *queue) {
    gpointer item = __real_g_async_queue_try_pop(queue);
    if (item)
        __tsan_acquire(item);
    return item;
}

typedef struct {
    GOnce *once;
    GThreadFunc function;
    gpointer argument;
} OnceCall;

static gpointer call_and_publish(gpointer data) {
    const OnceCall *call = data;
    gpointer result = call->function(call->argument);
    __tsan_release(call->once);
    return result;
}

gpointer __real_g_once_impl(GOnce *once, GThreadFunc function, gpointer argument);
gpointer __wrap_g_once_impl(GOnce *once, GThreadFunc function, gpointer argument) {
    gpointer result = __real_g_once_impl(once, call_and_publish, &(OnceCall){once, function, argument});
    __tsan_acquire(once);
    return result;
}
