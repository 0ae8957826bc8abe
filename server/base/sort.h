/* Orders, searching, and sorting no more of a list than a page needs. All is inline so that the comparisons
 * can be. */
#pragma once

#include <glib.h>
#include <stdlib.h>

/* -1, 0 or 1, for numbers of any type. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* Each defines the GCompareFunc `name`, which orders structs by one number. */
#define DEFINE_RISING_ORDER(name, Type, member)                                                              \
    static int name(gconstpointer a, gconstpointer b) {                                                      \
        return COMPARE(((const Type *)a)->member, ((const Type *)b)->member);                                \
    }
#define DEFINE_FALLING_ORDER(name, Type, member)                                                             \
    static int name(gconstpointer a, gconstpointer b) {                                                      \
        return COMPARE(((const Type *)b)->member, ((const Type *)a)->member);                                \
    }

/* Returns how many of the sorted `elements` come before `key`, which is one of their type. */
static inline guint count_before(gconstpointer key, gconstpointer elements, guint count, gsize size,
                                 GCompareFunc compare) {
    guint low = 0, high = count;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare((const char *)elements + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Restores a heap whose top is the item that sorts last. */
static inline void sift_down(guint *heap, guint size, guint at, GCompareDataFunc compare, gpointer data) {
    for (guint child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && compare(&heap[child], &heap[child + 1], data) < 0;
        if (compare(&heap[child], &heap[at], data) <= 0)
            return;
        guint held = heap[at];
        heap[at] = heap[child];
        heap[child] = held;
    }
}

/* Puts the first `needed` of `items` in their final places; the rest follow in any order. `compare` is given
 * two pointers to items, and must know no ties if pages are to be stable. */
static inline void sort_first(guint *items, guint count, guint needed, GCompareDataFunc compare,
                              gpointer data) {
    if (count < 2 || needed == 0)
        return;
    /* For an early page, picking its items first is several times quicker than sorting all. */
    guint sorted = needed < count / 8 ? needed : count;
    for (guint at = sorted / 2; sorted < count && at-- > 0;)
        sift_down(items, sorted, at, compare, data);
    for (guint i = sorted; i < count; i++) {
        if (compare(&items[i], &items[0], data) >= 0)
            continue;
        guint held = items[0];
        items[0] = items[i];
        items[i] = held;
        sift_down(items, sorted, 0, compare, data);
    }
    qsort_r(items, sorted, sizeof *items, compare, data);
}
