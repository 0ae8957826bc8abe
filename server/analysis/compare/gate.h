/* Whether a run is slower than the baseline by more than a limit, for a check in CI. */
#pragma once

#include "analysis/compare/comparison.h"

/* From best to worst. */
typedef enum {
    GATE_PASSED,
    GATE_INCONCLUSIVE, /* past the limit, but the repeats' noise could explain it */
    GATE_FAILED,
} GateOutcome;

typedef struct {
    GateOutcome outcome;
    gboolean by_wall; /* the wall time decided, and not the total that was profiled */
    double percent;   /* how much slower */
    guint repeats;    /* if inconclusive: as repeats_to_settle */
} GateResult;

/* The worse of what a column's total and its wall time say. Single runs cannot show that a slowdown is noise,
 * so they are taken at their word. The comparison has totals. */
GateResult comparison_gate(const Comparison *comparison, guint column, double most_percent);
