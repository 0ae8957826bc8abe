/* Disjoint sets of things to be paired, each of which knows the runs that it occurs in. */
#pragma once

#include <glib.h>

#include "model/stated_limits.h"

enum {
    RUN_SET_WORDS = (LIMIT_RUNS_PER_COMPARISON + 63) / 64
};

/* Runs, by their position in the comparison. */
typedef struct {
    guint64 words[RUN_SET_WORDS];
} RunSet;

static inline void run_set_add(RunSet *set, guint run) {
    set->words[run / 64] |= G_GUINT64_CONSTANT(1) << run % 64;
}

static inline gboolean run_set_has(const RunSet *set, guint run) {
    return (set->words[run / 64] >> run % 64 & 1) != 0;
}

static inline void run_set_add_all(RunSet *set, const RunSet *other) {
    for (guint i = 0; i < RUN_SET_WORDS; i++)
        set->words[i] |= other->words[i];
}

static inline gboolean run_sets_meet(const RunSet *a, const RunSet *b) {
    guint64 common = 0;
    for (guint i = 0; i < RUN_SET_WORDS; i++)
        common |= a->words[i] & b->words[i];
    return common != 0;
}

static inline guint run_set_count(const RunSet *set) {
    guint count = 0;
    for (guint i = 0; i < RUN_SET_WORDS; i++)
        count += set->words[i] ? (guint)__builtin_popcountll(set->words[i]) : 0;
    return count;
}

/* Whether the set has all of `run_count` runs. */
static inline gboolean run_set_is_full(const RunSet *set, guint run_count) {
    for (guint i = 0; i < run_count / 64; i++)
        if (~set->words[i])
            return FALSE;
    return run_count % 64 == 0 || set->words[run_count / 64] == (G_GUINT64_CONSTANT(1) << run_count % 64) - 1;
}

/* `runs` and `reasons` describe the whole group at its root. */
typedef struct {
    RunSet runs;
    guint parent;
    guint reasons; /* Reason bits */
} Group;

static inline guint group_root(Group *groups, guint index) {
    while (groups[index].parent != index)
        index = groups[index].parent = groups[groups[index].parent].parent;
    return index;
}

static inline Group *group_of(Group *groups, guint index) {
    return &groups[group_root(groups, index)];
}

/* Whether the two groups occur together in some run, which shows that they are different code. */
static inline gboolean groups_meet(Group *groups, guint a, guint b) {
    return run_sets_meet(&group_of(groups, a)->runs, &group_of(groups, b)->runs);
}

/* The root of `into` stays the root. */
static inline void groups_merge(Group *groups, guint into, guint other, guint reasons) {
    Group *kept = group_of(groups, into), *merged = group_of(groups, other);
    if (kept == merged)
        return;
    merged->parent = kept->parent;
    run_set_add_all(&kept->runs, &merged->runs);
    kept->reasons |= merged->reasons | reasons;
}

/* Things with equal keys are in one bucket. */
typedef struct {
    guint64 key;
    guint index;
} Candidate;

static inline void candidates_add(GArray *candidates, guint64 key, guint index) {
    g_array_append_vals(candidates, &(Candidate){key, index}, 1);
}

typedef gboolean (*FitFunc)(guint a, guint b, gpointer data);

/* The FitFunc of things that fit unless one run has both. */
gboolean groups_never_meet(guint a, guint b, gpointer groups);

/* Merges each bucket of `candidates` (Candidate) in which every two groups fit, and empties the array. A
 * bucket with one misfit stays as it is, so the outcome does not depend on the order. */
void groups_merge_buckets(Group *groups, GArray *candidates, FitFunc fit, gpointer data, guint reasons);
