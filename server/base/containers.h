/* Small additions to GLib's arrays and hash tables. */
#pragma once

#include <glib.h>

#include "base/id_map.h"

/* Returns an array that calls `clear` on each element that it drops. */
static inline GArray *array_new_with_clear(guint element_size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static inline gpointer array_element(GArray *array, guint index) {
    return array->data + (gsize)index * g_array_get_element_size(array);
}

/* Returns `count` indices that are all NO_INDEX. The caller frees them. */
static inline guint *no_indices(gsize count) {
    guint *indices = g_new(guint, count);
    for (gsize i = 0; i < count; i++)
        indices[i] = NO_INDEX;
    return indices;
}

/* Returns a table from keys to GPtrArray. It owns the arrays, but neither their items nor the keys. */
static inline GHashTable *groups_new(GHashFunc hash, GEqualFunc equal) {
    return g_hash_table_new_full(hash, equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static inline void groups_add(GHashTable *groups, gconstpointer key, gpointer item) {
    GPtrArray *group = g_hash_table_lookup(groups, key);
    if (!group)
        g_hash_table_insert(groups, (gpointer)key, group = g_ptr_array_new());
    g_ptr_array_add(group, item);
}

/* For a table from keys to counts, in which an absent key has 0. */
static inline guint count_of(GHashTable *counts, gconstpointer key) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
}

/* Adds one, and returns the new count. The table takes `key`, as in g_hash_table_insert. */
static inline guint count_up(GHashTable *counts, gpointer key) {
    guint count = count_of(counts, key) + 1;
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
    return count;
}
