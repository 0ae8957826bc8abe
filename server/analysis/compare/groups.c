#include "analysis/compare/groups.h"

#include "analysis/compare/id_map.h"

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

void groups_merge_buckets(Group *groups, GArray *candidates, FitFunc fit, gpointer data, guint reasons) {
    if (!candidates->len)
        return;
    const Candidate *list = (const Candidate *)candidates->data;
    g_auto(IdMap) keys;
    id_map_init(&keys, candidates->len);
    g_autofree guint *last = g_new(guint, candidates->len); /* by key */
    g_autofree guint *previous = g_new(guint, candidates->len);
    for (guint i = 0; i < candidates->len; i++) {
        guint known = keys.count, key = id_map_add(&keys, list[i].key);
        previous[i] = key == known ? NO_INDEX : last[key];
        last[key] = i;
    }
    for (guint key = 0; key < keys.count; key++) {
        guint bucket[LIMIT_RUNS_PER_COMPARISON], size = 0, at = last[key];
        for (; at != NO_INDEX && size < G_N_ELEMENTS(bucket); at = previous[at])
            bucket[size++] = list[at].index;
        if (size > 1 && at == NO_INDEX && all_fit(groups, bucket, size, fit, data))
            for (guint i = 1; i < size; i++)
                groups_merge(groups, bucket[0], bucket[i], reasons);
    }
    g_array_set_size(candidates, 0);
}
