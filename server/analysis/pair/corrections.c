#include "analysis/pair/corrections.h"

#include "analysis/pair/reason.h"

typedef struct {
    gint64 last_split, last_join; /* ids, or 0 */
    guint64 split_key;
    guint group;
} MemberState;

static MemberState *find_state(const Corrections *corrections, guint64 member) {
    guint index = corrections->members.count ? id_map_find(&corrections->members, member) : NO_INDEX;
    return index == NO_INDEX ? NULL : &g_array_index(corrections->states, MemberState, index);
}

static void note_member(Corrections *corrections, const Join *join, guint64 member) {
    if (id_map_add(&corrections->members, member) == corrections->states->len)
        g_array_append_vals(corrections->states, &(MemberState){.group = NO_INDEX}, 1);
    MemberState *state = find_state(corrections, member);
    if (join->action == JOIN_TOGETHER) {
        state->last_join = join->id;
        return;
    }
    state->last_split = join->id;
    state->split_key = hash_mix(join->action == JOIN_SCATTER ? member : 0, (guint64)join->id);
}

void corrections_init(Corrections *corrections, const GPtrArray *joins, RowKind kind) {
    *corrections = (Corrections){joins, kind, .states = g_array_new(FALSE, FALSE, sizeof(MemberState))};
    id_map_init(&corrections->members, 0);
    for (guint i = 0; joins && i < joins->len; i++) {
        const Join *join = g_ptr_array_index(joins, i);
        for (guint m = 0; join->kind == kind && m < join->members->len; m++)
            note_member(corrections, join, g_array_index(join->members, guint64, m));
    }
}

void corrections_clear(Corrections *corrections) {
    id_map_clear(&corrections->members);
    g_array_unref(corrections->states);
}

guint64 corrections_split_key(const Corrections *corrections, guint64 member) {
    const MemberState *state = find_state(corrections, member);
    return state ? state->split_key : 0;
}

void corrections_locate(Corrections *corrections, Group *groups, guint64 member, guint group) {
    MemberState *state = find_state(corrections, member);
    if (!state || state->last_join < state->last_split)
        return;
    if (state->group == NO_INDEX)
        state->group = group;
    groups_merge(groups, state->group, group, REASON_JOINED);
}

void corrections_join(const Corrections *corrections, Group *groups) {
    for (guint i = 0; corrections->joins && i < corrections->joins->len; i++) {
        const Join *join = g_ptr_array_index(corrections->joins, i);
        if (join->kind != corrections->kind || join->action != JOIN_TOGETHER)
            continue;
        guint first = NO_INDEX;
        for (guint m = 0; m < join->members->len; m++) {
            const MemberState *state = find_state(corrections, g_array_index(join->members, guint64, m));
            if (state->group == NO_INDEX || state->last_split > join->id)
                continue;
            first = first == NO_INDEX ? state->group : first;
            groups_merge(groups, first, state->group, REASON_JOINED);
        }
    }
}
