#include "base/id_map.h"

#include <string.h>
#include <xxhash.h>

#include "base/sort.h"

static void make_room(IdMap *map, guint slot_count) {
    map->mask = slot_count - 1;
    map->slots = g_new0(guint32, slot_count);
    map->ids = g_renew(guint64, map->ids, slot_count / 4);
}

void id_map_init(IdMap *map, guint expected) {
    *map = (IdMap){0};
    make_room(map, 4U << g_bit_storage(MAX(expected, 8)));
}

void id_map_grow(IdMap *map) {
    g_free(map->slots);
    make_room(map, 2 * (map->mask + 1));
    for (guint i = 0; i < map->count; i++)
        *id_map_slot(map, map->ids[i]) = i + 1;
}

void id_map_clear(IdMap *map) {
    g_clear_pointer(&map->slots, g_free);
    g_clear_pointer(&map->ids, g_free);
}

guint64 hash_text(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

static int by_signed_hash(gconstpointer a, gconstpointer b, gpointer hashes) {
    guint left = *(const guint *)a, right = *(const guint *)b;
    int order = COMPARE(((const gint64 *)hashes)[left], ((const gint64 *)hashes)[right]);
    return order ? order : COMPARE(left, right);
}

/* A bucket for each range of hashes holds about one, which leaves little to sort. */
guint *order_of_hashes(const guint64 *hashes, guint count) {
    const guint64 sign = 1ULL << 63;
    guint bits = g_bit_storage(count), buckets = 1U << bits;
    g_autofree guint *ends = g_new0(guint, (gsize)buckets + 1);
    for (guint i = 0; i < count; i++)
        ends[((hashes[i] ^ sign) >> (64 - bits)) + 1]++;
    for (guint bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    guint *order = g_new0(guint, count + 1);
    for (guint i = 0; i < count; i++)
        order[ends[(hashes[i] ^ sign) >> (64 - bits)]++] = i;
    for (guint bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        if (ends[bucket] - start > 1)
            qsort_r(order + start, ends[bucket] - start, sizeof *order, by_signed_hash, (gpointer)hashes);
    return order;
}
