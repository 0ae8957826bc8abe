#include "base/error.h"
#include "store/pool.h"
#include "store/rows.h"
#include "store/summaries.h"

static Run *load_uncached(Store *store, gint64 id, LoadDepth depth, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(Run) run = load_summary(transaction, id);
    if (run && depth > LOAD_SUMMARY && run->deleted_at)
        transaction_abort(
            transaction, g_error_new(LOOPSCOPE_ERROR, ERROR_NOT_FOUND,
                                     "Run %" G_GINT64_FORMAT " is in the trash. Restore it to open it.", id));
    else if (run && depth > LOAD_SUMMARY)
        load_rows(transaction, run, depth);
    return transaction_commit(transaction, error) ? g_steal_pointer(&run) : NULL;
}

/* Asked every time, because another process may have changed the run. 0 matches nothing. */
static gint64 current_revision(Store *store, gint64 id) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    gint64 revision = db_run(transaction, "SELECT revision FROM runs WHERE id = ?", "i", id);
    return transaction_commit(transaction, NULL) ? revision : 0;
}

Run *store_load_run(Store *store, gint64 id, LoadDepth depth, GError **error) {
    if (depth == LOAD_SUMMARY || depth == LOAD_EVERYTHING)
        return load_uncached(store, id, depth, error);
    gint64 revision = current_revision(store, id);
    Run *run = run_cache_get(store->cache, id, revision, depth);
    if (run)
        return run;
    g_autoptr(GMutexLocker) loading = g_mutex_locker_new(run_cache_loading_lock(store->cache, id));
    run = run_cache_get(store->cache, id, revision, depth);
    if (!run && (run = load_uncached(store, id, depth, error)))
        run_cache_put(store->cache, run, run->thread_list->len == 0 ? LOAD_THREAD_TIMES : depth);
    return run;
}
