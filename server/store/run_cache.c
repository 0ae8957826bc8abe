#include "store/run_cache.h"

#include <string.h>

enum {
    BUDGET_BYTES = 48 << 20,
    LOADING_LOCKS = 16,
    BYTES_PER_RUN = 4096
};

typedef struct {
    GList link; /* in `recent`; its data is the entry */
    Run *run;
    LoadDepth depth;
    gsize bytes;
} Entry;

struct RunCache {
    GMutex lock;
    GMutex loading[LOADING_LOCKS];
    GHashTable *entries; /* a pointer to the run's id, to Entry */
    GQueue recent;       /* latest first */
    gsize bytes;
};

static void entry_free(gpointer data) {
    Entry *entry = data;
    run_unref(entry->run);
    g_free(entry);
}

RunCache *run_cache_new(void) {
    RunCache *cache = g_new0(RunCache, 1);
    cache->entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, entry_free);
    g_mutex_init(&cache->lock);
    for (int i = 0; i < LOADING_LOCKS; i++)
        g_mutex_init(&cache->loading[i]);
    return cache;
}

void run_cache_free(RunCache *cache) {
    g_hash_table_unref(cache->entries);
    g_mutex_clear(&cache->lock);
    for (int i = 0; i < LOADING_LOCKS; i++)
        g_mutex_clear(&cache->loading[i]);
    g_free(cache);
}

GMutex *run_cache_loading_lock(RunCache *cache, gint64 id) {
    return &cache->loading[(guint64)id % LOADING_LOCKS];
}

Run *run_cache_get(RunCache *cache, gint64 id, gint64 revision, LoadDepth depth) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = g_hash_table_lookup(cache->entries, &id);
    if (!entry || entry->run->revision != revision || entry->depth < depth)
        return NULL;
    g_queue_unlink(&cache->recent, &entry->link);
    g_queue_push_head_link(&cache->recent, &entry->link);
    return run_ref(entry->run);
}

static gsize estimate_bytes(const Run *run) {
    gsize bytes = BYTES_PER_RUN + run->thread_list->len * (sizeof(Thread) + 256);
    for (guint i = 0; i < run_row_count(run); i++) {
        const Row *row = run_row(run, i);
        bytes += sizeof(Row) + row_metric_count(row->kind) * sizeof(double) + 32;
        bytes += row->kind == ROW_FUNCTION ? strlen(row->name) : 0;
        bytes += row->categories ? 64 + row->categories->len * 48 : 0;
        bytes += row->regions ? row->regions->len * sizeof(Region) : 0;
        bytes += row->thread_times ? 64 + row->thread_times->len * sizeof(ThreadTime) : 0;
    }
    return bytes;
}

static void evict(RunCache *cache, Entry *entry) {
    g_queue_unlink(&cache->recent, &entry->link);
    cache->bytes -= entry->bytes;
    g_hash_table_remove(cache->entries, &entry->run->id);
}

void run_cache_put(RunCache *cache, Run *run, LoadDepth depth) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){{entry, NULL, NULL}, run_ref(run), depth, estimate_bytes(run)};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *older = g_hash_table_lookup(cache->entries, &run->id);
    if (older)
        evict(cache, older);
    /* The new run stays even if it is over the budget by itself: paging through it must not reload it. */
    while (cache->recent.tail && cache->bytes + entry->bytes > BUDGET_BYTES)
        evict(cache, cache->recent.tail->data);
    g_hash_table_insert(cache->entries, &run->id, entry);
    g_queue_push_head_link(&cache->recent, &entry->link);
    cache->bytes += entry->bytes;
}
