/* The most recently used values, within a fixed amount of memory. Values are counted by reference, so one
 * that is dropped lives on for whoever holds it. Safe to use from many threads. */
#pragma once

#include <glib-object.h>

typedef struct Cache Cache;

Cache *cache_new(gsize budget_bytes, GBoxedCopyFunc ref, GDestroyNotify unref);
void cache_free(Cache *cache);

/* Returns a reference to the key's value if it is held at this version, or NULL. */
gpointer cache_get(Cache *cache, gint64 key, gint64 version);

/* Takes the place of any other version. The latest value stays even if it is over the budget by itself:
 * paging through it must not load it again. */
void cache_put(Cache *cache, gint64 key, gint64 version, gpointer value, gsize bytes);

/* To hold while loading a value, so that many readers of a new one load it once. */
GMutex *cache_loading_lock(Cache *cache, gint64 key);
