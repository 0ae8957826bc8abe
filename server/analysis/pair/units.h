/* The distinct symbols of the runs that are compared. Pairing sorts these units into groups. */
#pragma once

#include "analysis/names/symbol.h"
#include "analysis/pair/groups.h"
#include "analysis/pair/reason.h"
#include "base/id_map.h"
#include "model/digest.h"

typedef struct {
    const Symbol *symbol;
    Place place;      /* known only for a unit that was told from its namesakes by it */
    gboolean homonym; /* one run has this name in several source files */
} Unit;

typedef struct {
    guint run_count;
    Digest **digests;
    guint32 **unit_of; /* by run and entry */
    IdMap ids;         /* its count is the number of units */
    Unit *list;
    Group *groups;
    guint capacity;
} Units;

/* The digests must outlive the units. */
Units *units_collect(Digest **digests, guint run_count);
void units_free(Units *units);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Units, units_free)

/* Gives the units their symbols, and returns the ids (guint64) that the table lacks. The caller frees the
 * array. Pairing needs it to be empty. */
GArray *units_resolve(Units *units, SymbolTable *table);

/* Gives nameless code a unit for each source position, and a homonym one for each file. The unit that they
 * leave may then occur in no run. */
void units_split_by_place(Units *units);

static inline gboolean unit_occurs(const Units *units, guint unit) {
    return run_sets_meet(&units->groups[unit].runs, &units->groups[unit].runs);
}

/* For a loop over all units. Symbols lie in no order, so it would wait for each. */
static inline const Symbol *next_unit_symbol(const Units *units, guint unit) {
    enum {
        AHEAD = 12
    };
    const Symbol *later = units->list[MIN(unit + AHEAD, units->ids.count - 1)].symbol;
    __builtin_prefetch(later);
    __builtin_prefetch(&later->source);
    __builtin_prefetch(&later->aliases[ALIAS_COUNT - 1]);
    return units->list[unit].symbol;
}
