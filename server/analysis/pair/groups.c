#include "analysis/pair/groups.h"

#include "base/id_map.h"
#include "base/sort.h"

gboolean groups_never_meet(guint a, guint b, gpointer groups) {
    return !groups_meet(groups, a, b);
}

static gboolean all_fit(Group *groups, const guint *bucket, guint size, FitFunc fit, gpointer data) {
    for (guint i = 1; i < size; i++)
        for (guint j = 0; j < i; j++)
            if (group_root(groups, bucket[i]) != group_root(groups, bucket[j]) &&
                !fit(bucket[i], bucket[j], data))
                return FALSE;
    return TRUE;
}

DEFINE_RISING_ORDER(by_key, Candidate, key)

/* Fills `previous`, which chains each bucket, and returns the last of each chain that spans several groups.
 * They are in the order of their keys, since one merge can stand in the way of another. */
static GArray *chain_buckets(Group *groups, const Candidate *list, guint count, guint *previous) {
    g_auto(IdMap) keys;
    id_map_init(&keys, count);
    g_autofree guint *last = g_new(guint, count);
    g_autofree guint8 *is_mixed = g_new0(guint8, count);
    for (guint i = 0; i < count; i++) {
        guint known = keys.count, key = id_map_add(&keys, list[i].key);
        previous[i] = key == known ? NO_INDEX : last[key];
        if (key != known && group_root(groups, list[i].index) != group_root(groups, list[last[key]].index))
            is_mixed[key] = TRUE;
        last[key] = i;
    }
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint key = 0; key < keys.count; key++)
        if (is_mixed[key])
            candidates_add(ends, keys.ids[key], last[key]);
    g_array_sort(ends, by_key);
    return ends;
}

void groups_merge_buckets(Group *groups, GArray *candidates, FitFunc fit, gpointer data, guint reasons) {
    if (!candidates->len)
        return;
    const Candidate *list = (const Candidate *)candidates->data;
    g_autofree guint *previous = g_new(guint, candidates->len);
    g_autoptr(GArray) ends = chain_buckets(groups, list, candidates->len, previous);
    for (guint end = 0; end < ends->len; end++) {
        guint bucket[LIMIT_RUNS_PER_COMPARISON], size = 0, at = g_array_index(ends, Candidate, end).index;
        for (; at != NO_INDEX && size < G_N_ELEMENTS(bucket); at = previous[at])
            bucket[size++] = list[at].index;
        if (at == NO_INDEX && all_fit(groups, bucket, size, fit, data))
            for (guint i = 1; i < size; i++)
                groups_merge(groups, bucket[0], bucket[i], reasons);
    }
    g_array_set_size(candidates, 0);
}
