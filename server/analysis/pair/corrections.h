/* Users' joins and splits, as they bear on one pairing. A later one overrides an earlier. */
#pragma once

#include "analysis/pair/groups.h"
#include "base/id_map.h"
#include "model/join.h"

typedef struct {
    const GPtrArray *joins;
    RowKind kind;
    IdMap members;
    GArray *states; /* by member */
} Corrections;

/* `joins` (Join, oldest first) may be NULL, and must outlive the corrections. */
void corrections_init(Corrections *corrections, const GPtrArray *joins, RowKind kind);
void corrections_clear(Corrections *corrections);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Corrections, corrections_clear)

/* Returns the key of the row that the member was split into, or 0 if the rules are to pair it. */
guint64 corrections_split_key(const Corrections *corrections, guint64 member);

/* Tells which group holds a member. Call it for all before corrections_join. */
void corrections_locate(Corrections *corrections, Group *groups, guint64 member, guint group);

void corrections_join(const Corrections *corrections, Group *groups);
