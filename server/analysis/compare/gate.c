#include "analysis/compare/gate.h"

#define ROUNDING_PERCENT 1e-9

static GateResult judge(const Measure *baseline, const Measure *other, const Change *change,
                        double most_percent) {
    GateResult result = {GATE_PASSED, .percent = 100 * change->delta / baseline->mean};
    if (!(result.percent > most_percent + ROUNDING_PERCENT))
        return result;
    gboolean may_be_noise = (baseline->count > 1 || other->count > 1) && change->low <= 0;
    result.outcome = may_be_noise ? GATE_INCONCLUSIVE : GATE_FAILED;
    result.repeats = may_be_noise ? repeats_to_settle(baseline, other) : 0;
    return result;
}

GateResult comparison_gate(const Comparison *comparison, guint column, double most_percent) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline),
                 *other = comparison_column(comparison, column);
    GateResult total = judge(&baseline->total, &other->total, &other->change, most_percent),
               wall = judge(&baseline->wall, &other->wall, &other->wall_change, most_percent);
    wall.by_wall = TRUE;
    return wall.outcome > total.outcome ? wall : total;
}
