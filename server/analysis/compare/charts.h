/* The figures of a comparison's two charts. The caller frees the arrays. */
#pragma once

#include "analysis/compare/comparison.h"

/* What a bar stands for: a row, or some of the rest. */
typedef struct {
    const char *kind; /* the API's word */
    guint row;        /* or NO_INDEX */
    char *label;
} ChartBar;

typedef struct {
    ChartBar bar;
    double delta;
    gboolean within_noise;
    gboolean negligible; /* there only so that the steps add up */
} WaterfallStep;

typedef struct {
    ChartBar bar;
    double values[LIMIT_RUNS_PER_COMPARISON]; /* by column */
} StackLayer;

/* Returns the steps (WaterfallStep) from the baseline's total to the focus column's, or NULL if their rows
 * cannot be compared. */
GArray *comparison_waterfall(const Comparison *comparison);

/* Returns the layers (StackLayer) that add up to each column's total, largest first. */
GArray *comparison_stack(const Comparison *comparison);
