/* Which functions or loops keep a run from scaling. */
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/series/scaling.h"

typedef struct {
    guint row;          /* of the comparison */
    double ideal_s;     /* had it scaled perfectly; 0 for a row that the first point lacks */
    double lost_s;      /* its time beyond that; below zero if it did better */
    double efficiency;  /* a percentage; MISSING unless both points have the row */
    double serial_s;    /* its time in code that only one thread ran, on that thread; MISSING if unknown */
    double imbalance_s; /* what an even share among the threads would save at best, or MISSING */
    const Run *run;     /* where to see it: the point's first run or, failing that, any that has it */
    const Row *hottest;
} Loss;

/* Returns a comparison, not yet computed, with a column for each point. The caller frees it. */
Comparison *scaling_comparison(const Scaling *scaling, const CompareOptions *options);

/* Returns a Loss for each row at the point `focus`, largest first. The caller frees the array. */
GArray *scaling_losses(const Scaling *scaling, const Comparison *comparison, guint focus);
