/* A line of times through many runs, and where it moves to another level and stays there. The rule for steps
 * looks only at a run's neighbourhood, so a page of a long history gives the same steps as the whole of it.
 */
#pragma once

#include "analysis/compare/comparison.h"

#define STEP_REACH 15 /* runs on each side that can bear on a step */

/* What a run's total is in: "s", or what it counted. NULL if it has only shares. */
static inline const char *unit_of_total(const Run *run) {
    return run->unit ? run->unit : is_known(run->profiled_s) ? "s" : NULL;
}

static inline double total_of(const Run *run) {
    return run->unit ? run->amount : run->profiled_s;
}

/* In a history of counts, here and below, a time is a count. */
typedef struct {
    const Run *run;
    double time_s;   /* the run's, or one function's; may be MISSING */
    double sample_s; /* what one sample adds to a function's time, or MISSING */
} HistoryPoint;

typedef struct {
    const HistoryPoint *points; /* oldest first */
    guint count;
} History;

typedef struct {
    const HistoryPoint *previous; /* the nearest with a time, else the one before, else NULL */
    double delta_s;
    gboolean found;     /* it is a step */
    gboolean confirmed; /* enough runs have followed to tell it from a spike */
} Step;

Step step_at(const History *history, guint index);

/* Returns the median of the times around `index`: a line without spikes that keeps its steps. */
double level_at(const History *history, guint index);

typedef struct {
    double from_s, to_s; /* MISSING unless the two differ by more than noise */
} Drift;

/* The levels at the two ends of the points from `first` up to `end`: many small changes make no step. */
Drift drift_between(const History *history, guint first, guint end);

/* A function of the run in a comparison's first column. */
typedef struct {
    const char *name; /* as the comparison's symbols hold it */
    const char *module;
    guint row;
    const Symbol *alone; /* set where the row is a whole runtime, of which only this function is wanted */
} Followed;

Followed follow_function(const Comparison *comparison, const Row *function);

/* Sets the point's figures to the function's in a column of one run: 0 if that did not sample it. */
void measure_followed(const Comparison *comparison, const Followed *followed, guint column,
                      HistoryPoint *point);
