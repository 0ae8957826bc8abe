#include "analysis/compare/noise.h"

#include "model/metric.h"

#define NORMAL_QUANTILE 1.959963984540054 /* of a two-sided 95% interval */
#define POWER_QUANTILE 0.8416212335729143 /* of four in five */

const char *const NOISE_NAMES[] = {"unknown", "sampling", "repeats", "none"};
const char *const VERDICT_NAMES[] = {"unsure", "same", "faster", "slower"};

/* Repeats can agree by chance, or by rounding, more closely than sampling allows. */
static double run_variance(const Measure *measure) {
    return MAX(measure->variance, known_or(measure->sampling_variance, 0));
}

Difference measure_difference(const Measure *baseline, const Measure *other) {
    Difference difference = {other->mean - baseline->mean,
                             baseline->sampling_variance + other->sampling_variance, INFINITY,
                             baseline->count > 1 || other->count > 1};
    if (baseline->count > 1 && other->count > 1) {
        double a = run_variance(baseline) / baseline->count, b = run_variance(other) / other->count;
        difference.variance = a + b;
        difference.freedom = (a + b) * (a + b) / (a * a / (baseline->count - 1) + b * b / (other->count - 1));
        difference.freedom = known_or(difference.freedom, INFINITY);
    } else if (difference.from_repeats) {
        const Measure *repeated = baseline->count > 1 ? baseline : other;
        const Measure *single = repeated == baseline ? other : baseline;
        double variance = run_variance(repeated);
        difference.variance =
            variance / repeated->count + MAX(variance, known_or(single->sampling_variance, 0));
        difference.freedom = repeated->count - 1;
    }
    return difference;
}

static double log_beta(double a, double b) {
    int sign;
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

/* The regularised incomplete beta function for x below (a + 1) / (a + b + 2), where its continued fraction
 * converges quickly. */
static double lower_beta(double x, double a, double b) {
    double numerator = 1, denominator = 1 / (1 - (a + b) * x / (a + 1)), fraction = denominator, step = 0;
    for (int term = 2; term < 600 && fabs(step - 1) > 1e-10; term++) {
        double m = floor(term / 2.0);
        double coefficient = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                      : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominator = 1 / (1 + coefficient * denominator);
        numerator = 1 + coefficient / numerator;
        step = numerator * denominator;
        fraction *= step;
    }
    return exp(a * log(x) + b * log1p(-x) - log_beta(a, b)) * fraction / a;
}

static double both_tails(double t, double freedom) {
    if (isinf(freedom))
        return erfc(t / G_SQRT2);
    double x = freedom / (freedom + t * t), a = freedom / 2, b = 0.5;
    return x < (a + 1) / (a + b + 2) ? lower_beta(x, a, b) : 1 - lower_beta(1 - x, b, a);
}

/* Newton's method, which climbs from the normal quantile without overshooting since the tail is convex. */
static double t_quantile(double freedom) {
    double t = NORMAL_QUANTILE, step = isinf(freedom) ? 0 : 1;
    for (int round = 0; round < 50 && step > 1e-6; round++) {
        double density =
            exp(-(freedom + 1) / 2 * log1p(t * t / freedom) - log_beta(freedom / 2, 0.5)) / sqrt(freedom);
        step = (both_tails(t, freedom) - FALSE_ALARM_RATE) / (2 * density);
        t += step;
    }
    return t;
}

double difference_p_value(const Difference *difference) {
    if (!is_known(difference->variance))
        return MISSING;
    if (difference->delta == 0 || difference->variance == 0)
        return difference->delta == 0;
    return both_tails(fabs(difference->delta) / sqrt(difference->variance), difference->freedom);
}

Change judge_difference(const Difference *difference, double margin, double highest_p) {
    double reach = t_quantile(difference->freedom) * sqrt(difference->variance), delta = difference->delta;
    Change change = {delta, delta - reach, delta + reach, difference_p_value(difference)};
    gboolean matters = fabs(delta) > margin, is_real = change.p_value <= highest_p;
    if (fabs(delta) + reach <= margin || (delta == 0 && isinf(difference->freedom)))
        change.verdict = VERDICT_SAME;
    else if (matters && is_real)
        change.verdict = delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    change.real_but_small = change.verdict == VERDICT_UNSURE && is_real && difference->from_repeats;
    change.within_noise = !matters || (is_known(change.p_value) && !is_real);
    return change;
}

guint repeats_to_settle(const Measure *baseline, const Measure *other) {
    Difference now = measure_difference(baseline, other);
    if (!now.from_repeats || !(difference_p_value(&now) > FALSE_ALARM_RATE))
        return 0;
    Measure before = *baseline, after = *other;
    before.variance = run_variance(baseline->count > 1 ? baseline : other);
    after.variance = run_variance(other->count > 1 ? other : baseline);
    for (guint count = MIN(baseline->count, other->count) + 1; count <= MOST_REPEATS; count++) {
        before.count = MAX(baseline->count, count);
        after.count = MAX(other->count, count);
        Difference difference = measure_difference(&before, &after);
        if (fabs(difference.delta) >=
            (t_quantile(difference.freedom) + POWER_QUANTILE) * sqrt(difference.variance))
            return count;
    }
    return 0;
}

Discoveries discoveries_begin(guint tests) {
    return (Discoveries){tests, g_new0(guint, tests + 1)};
}

void discoveries_add(Discoveries *discoveries, const Difference *difference) {
    if (!(difference->delta * difference->delta > NORMAL_QUANTILE * NORMAL_QUANTILE * difference->variance))
        return;
    double rank = ceil(difference_p_value(difference) / FALSE_ALARM_RATE * discoveries->tests);
    if (rank <= discoveries->tests)
        discoveries->counts[(guint)rank]++;
}

double discoveries_finish(Discoveries *discoveries) {
    guint passed = 0, highest_rank = 1;
    for (guint rank = 0; rank <= discoveries->tests; rank++) {
        passed += discoveries->counts[rank];
        if (rank > 0 && passed >= rank)
            highest_rank = rank;
    }
    g_clear_pointer(&discoveries->counts, g_free);
    return FALSE_ALARM_RATE * highest_rank / MAX(discoveries->tests, 1);
}
