#include "base/id_map.h"

#include <string.h>
#include <xxhash.h>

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
