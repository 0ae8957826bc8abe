/* What it is worth to match a function's loops in two runs, and which matches could as well be others. */
#pragma once

#include "analysis/pair/loop_spots.h"

enum {
    JUMP_COST = 28 /* the most that a drift costs */
};

/* A position in each of the two lists of spots. */
typedef struct {
    guint at[2];
    gboolean doubtful;
} Match;

/* Returns 0 if the two cannot be one loop. */
int match_score(const Spot *a, const Spot *b);

/* How far the two ends moved, together. */
static inline gint64 match_shift(const Spot *a, const Spot *b) {
    return (gint64)a->first - b->first + a->last - b->last;
}

/* The cost of a match that moved otherwise than the one before it. */
int drift_cost(gint64 shift, gint64 expected);

/* The cost of a first match, given the function's extent in each run. */
int opening_cost(gint64 shift, Region before, Region after);

/* Marks the matches (Match, in order) that could slide onto unmatched look-alikes at next to no cost, as when
 * an edit copied a block. Each of `sides` has a Spot for each position. */
void mark_doubtful_matches(GArray *matches, GPtrArray *const sides[2]);
