/* The loops of the runs that are compared, as pair_loops and its stages see them. */
#pragma once

#include "analysis/pair/pairing.h"
#include "model/stacks.h"

/* One loop of one run. */
typedef struct {
    const Row *loop;
    guint run;
    guint function;  /* its row in the pairing of functions */
    guint64 file;    /* a hash of its module's class and its file; 0 without source lines */
    Region extent;   /* as the report has it */
    int first, last; /* the extent, in the lines of the function's reference run if an edit moved it */
    gboolean moved;
    gboolean by_text;       /* its text showed which of the reference's statements it is */
    const Routine *routine; /* its source function, in a run that is seen by source; otherwise NULL */
} Spot;

/* Spots that lie one after another. */
typedef struct {
    Spot *spots;
    guint count;
} Slice;

/* Returns a row's lines in the file that holds most of it: its place, unless that is in another file. Headers
 * count only if it has no other file. */
Region row_extent(const Row *row);

/* The extent of the spot's function, without a file where that is unknown. */
Region spot_function_extent(const Spot *spot);

static inline gboolean spot_is_innermost(const Spot *spot) {
    return spot->loop->level != LEVEL_IN_BETWEEN && spot->loop->level != LEVEL_OUTERMOST;
}

static inline int spot_length(const Spot *spot) {
    return spot->last - spot->first;
}

/* Orders by file, lines and level. */
int spot_compare_lines(const Spot *a, const Spot *b);

/* Splits one function's spots, sorted by run and lines, into a slice for each run that has any. The first is
 * the reference: the same one in any order of runs. The caller frees the array. */
GArray *slices_by_run(Slice function);

/* Whether the function has the same first and last line in both runs, so that no edit moved its loops. */
gboolean function_is_unchanged(const Spot *a, const Spot *b);

/* Whether the two loops are equally far from their functions' first or last lines, or that is unknown. */
gboolean same_offset_in_function(const Spot *a, const Spot *b);
