/* Numbers 64-bit hashes in the order that they are first seen. A comparison looks up millions, which
 * GHashTable does several times slower. */
#pragma once

#include <glib.h>

#define NO_INDEX G_MAXUINT32

typedef struct {
    guint32 *slots; /* an index plus one, or 0 */
    guint64 *ids;   /* by index */
    guint count;
    guint mask;
} IdMap;

void id_map_init(IdMap *map, guint expected);
void id_map_clear(IdMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IdMap, id_map_clear)

/* For id_map_add alone. */
void id_map_grow(IdMap *map);

static inline guint32 *id_map_slot(const IdMap *map, guint64 id) {
    guint at = (guint)id & map->mask;
    while (map->slots[at] && map->ids[map->slots[at] - 1] != id)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

/* Returns the index of `id`, or NO_INDEX. */
static inline guint id_map_find(const IdMap *map, guint64 id) {
    return *id_map_slot(map, id) - 1;
}

/* Returns the index of `id`: the former `count` if it is new. */
static inline guint id_map_add(IdMap *map, guint64 id) {
    guint32 *slot = id_map_slot(map, id);
    if (*slot)
        return *slot - 1;
    map->ids[map->count] = id;
    *slot = ++map->count;
    if (map->count > map->mask / 4)
        id_map_grow(map);
    return map->count - 1;
}

/* For a loop that looks up each of `ids`, now at `i`: fetches what later turns will need, since a large map
 * is not in the processor's cache. */
static inline void id_map_look_ahead(const IdMap *map, const guint64 *ids, guint i, guint count) {
    enum {
        AHEAD = 16
    };
    if (i + AHEAD < count)
        __builtin_prefetch(&map->slots[(guint)ids[i + AHEAD] & map->mask]);
}

/* Combines a hash with any number, to a hash. */
static inline guint64 hash_mix(guint64 hash, guint64 value) {
    hash = (hash ^ (value + 1) * 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 32;
}

guint64 hash_text(const char *text);

/* Returns the positions of `hashes` in their rising order as signed numbers, which is SQLite's. Equal ones
 * keep their order. The caller frees the result. */
guint *order_of_hashes(const guint64 *hashes, guint count);
