#include "base/cache.h"

enum {
    LOADING_LOCKS = 16,
    BOOKKEEPING_BYTES = 512
};

typedef struct {
    GList link; /* in `recent`; its data is the entry */
    gint64 key;
    gint64 version;
    gpointer value;
    gsize bytes;
} CacheEntry;

struct Cache {
    GBoxedCopyFunc ref;
    GDestroyNotify unref;
    gsize budget_bytes;
    GMutex lock;
    GMutex loading[LOADING_LOCKS];
    GHashTable *entries; /* a pointer to the key, to CacheEntry */
    GQueue recent;       /* latest first */
    gsize bytes;
};

Cache *cache_new(gsize budget_bytes, GBoxedCopyFunc ref, GDestroyNotify unref) {
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){ref, unref, budget_bytes, .entries = g_hash_table_new(g_int64_hash, g_int64_equal)};
    g_mutex_init(&cache->lock);
    for (int i = 0; i < LOADING_LOCKS; i++)
        g_mutex_init(&cache->loading[i]);
    return cache;
}

static void evict(Cache *cache, CacheEntry *entry) {
    g_queue_unlink(&cache->recent, &entry->link);
    g_hash_table_remove(cache->entries, &entry->key);
    cache->bytes -= entry->bytes;
    cache->unref(entry->value);
    g_free(entry);
}

void cache_free(Cache *cache) {
    while (!g_queue_is_empty(&cache->recent))
        evict(cache, g_queue_peek_tail(&cache->recent));
    g_hash_table_unref(cache->entries);
    g_mutex_clear(&cache->lock);
    for (int i = 0; i < LOADING_LOCKS; i++)
        g_mutex_clear(&cache->loading[i]);
    g_free(cache);
}

gpointer cache_get(Cache *cache, gint64 key, gint64 version) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    CacheEntry *entry = g_hash_table_lookup(cache->entries, &key);
    if (!entry || entry->version != version)
        return NULL;
    g_queue_unlink(&cache->recent, &entry->link);
    g_queue_push_head_link(&cache->recent, &entry->link);
    return cache->ref(entry->value);
}

void cache_put(Cache *cache, gint64 key, gint64 version, gpointer value, gsize bytes) {
    CacheEntry *entry = g_new(CacheEntry, 1);
    *entry = (CacheEntry){{entry, NULL, NULL}, key, version, cache->ref(value), bytes + BOOKKEEPING_BYTES};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    CacheEntry *older = g_hash_table_lookup(cache->entries, &key);
    if (older)
        evict(cache, older);
    while (!g_queue_is_empty(&cache->recent) && cache->bytes + entry->bytes > cache->budget_bytes)
        evict(cache, g_queue_peek_tail(&cache->recent));
    g_hash_table_insert(cache->entries, &entry->key, entry);
    g_queue_push_head_link(&cache->recent, &entry->link);
    cache->bytes += entry->bytes;
}

GMutex *cache_loading_lock(Cache *cache, gint64 key) {
    return &cache->loading[(guint64)key % LOADING_LOCKS];
}
