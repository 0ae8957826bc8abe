/* The most recently used runs, within a fixed amount of memory. Safe to use from many threads. */
#pragma once

#include "store/store.h"

typedef struct RunCache RunCache;

RunCache *run_cache_new(void);
void run_cache_free(RunCache *cache);

/* Returns a reference to the run if it is held at this revision and at least this depth, or NULL. */
Run *run_cache_get(RunCache *cache, gint64 id, gint64 revision, LoadDepth depth);
void run_cache_put(RunCache *cache, Run *run, LoadDepth depth);

/* Held while loading a run, so that many readers of a new run load it once. */
GMutex *run_cache_loading_lock(RunCache *cache, gint64 id);
