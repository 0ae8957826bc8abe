/* What a run would gain, at best, from one kind of change to its loops. */
#pragma once

#include "analysis/insight/costs.h"

typedef enum {
    POTENTIAL_NO_SCALAR_INTEGER,
    POTENTIAL_FP_VECTORIZED,
    POTENTIAL_FULLY_VECTORIZED,
    POTENTIAL_BALANCED,
    POTENTIAL_KIND_COUNT,
} PotentialKind;

/* The API's words, ending with NULL. */
extern const char *const POTENTIAL_NAMES[POTENTIAL_KIND_COUNT + 1];

typedef struct {
    const Row *loop;
    double speedup;      /* of the loop itself */
    double share;        /* of the run's time that it would save, from 0 to 1 */
    double thread_share; /* the same, costed on the threads that run the loop and not by coverage */
    double run_speedup;  /* with this loop and all before it changed */
} LoopGain;

typedef struct {
    double speedup;       /* MISSING if no loop has the figures */
    double loops_to_80;   /* how many of the first gains give 80% of it */
    double known_percent; /* of the loops' time, in loops that have the figures */
    double most_share;    /* no choice of loops saves more of the run than this */
    GArray *gains;        /* LoopGain: those above zero, largest first */
} Potential;

Potential *potential_new(const Costs *costs, PotentialKind kind);
void potential_free(Potential *potential);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Potential, potential_free)

/* Returns the run's speedup if only the loops whose keys are in the set `keys` were changed. */
double potential_project(const Potential *potential, GHashTable *keys);

/* Returns one loop's gain, without `run_speedup`. Its figures are MISSING where the run lacks them. */
LoopGain loop_gain(const Costs *costs, const Row *loop, PotentialKind kind);
