/* The stages of pair_functions that weigh evidence weaker than an equal source name. */
#pragma once

#include "analysis/pair/module_classes.h"

typedef struct {
    Units *units;
    const ModuleClasses *modules;
    guint8 *settled; /* by unit: a runtime's, split by a user or in no run, so no stage may touch it */
    GArray *leaders; /* guint: one unit for each source name that is not settled */
    RunSet *bodies;  /* by leader: the runs that have the function itself, not only its outlined regions */
    RunSet with_asterisks;        /* the runs that have one in some name */
    gboolean any_cut, any_placed; /* whether some unit has a cut name; a place */
    guint fewest_runs;            /* that any group is in, for pair_by_places */
    GArray *candidates;           /* scratch, for groups_merge_buckets */
} Stages;

static inline const Symbol *stage_symbol(const Stages *stages, guint unit) {
    return stages->units->list[unit].symbol;
}

/* Whether some run lacks the unit's group. */
static inline gboolean stage_is_unpaired(const Stages *stages, guint unit) {
    return !run_set_is_full(&group_of(stages->units->groups, unit)->runs, stages->units->run_count);
}

void pair_by_aliases(Stages *stages);
void pair_cut_names(Stages *stages);
void pair_by_places(Stages *stages);
void pair_without_modules(Stages *stages);
