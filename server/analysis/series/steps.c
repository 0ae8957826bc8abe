#include "analysis/series/steps.h"

#define LEAST_RELATIVE_STEP 0.05
#define NOISE_FACTOR 4

enum {
    LEVEL_RUNS = 5,      /* on each side, for its level */
    CONFIRMING_RUNS = 3, /* the step's own run included */
    LEAST_CHANGES = 6,   /* fewer say nothing about noise */
    SMOOTHING_REACH = 7,
};

/* Known values, in rising order. */
typedef struct {
    double values[2 * STEP_REACH + 1];
    guint count;
} Sample;

static void sample_add(Sample *sample, double value) {
    if (!is_known(value))
        return;
    guint at = sample->count++;
    for (; at > 0 && sample->values[at - 1] > value; at--)
        sample->values[at] = sample->values[at - 1];
    sample->values[at] = value;
}

static Sample sample_of(const double *times, guint first, guint end) {
    Sample sample = {0};
    for (guint i = first; i < end; i++)
        sample_add(&sample, times[i]);
    return sample;
}

/* Of two middle values, the higher or the lower. */
static double median(const Sample *sample, gboolean higher) {
    return sample->count ? sample->values[(sample->count - !higher) / 2] : MISSING;
}

static guint back(guint index, guint distance) {
    return index - MIN(index, distance);
}

/* The usual change from one run to the next. */
static double noise_around(const double *times, guint count, guint index) {
    Sample changes = {0};
    for (guint i = back(index, STEP_REACH) + 1; i < MIN(count, index + STEP_REACH + 1); i++)
        if (i != index)
            sample_add(&changes, fabs(times[i] - times[i - 1]));
    return changes.count >= LEAST_CHANGES ? median(&changes, FALSE) : 0;
}

Step step_at(const double *times, guint count, guint index, double least_s) {
    double jump = index > 0 ? times[index] - times[index - 1] : MISSING;
    if (!is_known(jump))
        return (Step){0};
    double threshold = fmax(LEAST_RELATIVE_STEP * times[index - 1], least_s);
    if (fabs(jump) > threshold)
        threshold = fmax(threshold, NOISE_FACTOR * noise_around(times, count, index));
    if (fabs(jump) <= threshold)
        return (Step){0};
    Sample before = sample_of(times, back(index, LEVEL_RUNS), index);
    Sample after = sample_of(times, index, MIN(count, index + LEVEL_RUNS));
    /* Where a median is in doubt, the one that speaks against a step is taken. */
    gboolean rises = jump > 0;
    double shift = median(&after, !rises) - median(&before, rises);
    gboolean found = (rises ? shift : -shift) > threshold;
    return (Step){found, found && after.count >= CONFIRMING_RUNS};
}

double level_at(const double *times, guint count, guint index) {
    guint reach = MIN(SMOOTHING_REACH, MIN(index, count - 1 - index));
    Sample around = sample_of(times, index - reach, index + reach + 1);
    return median(&around, FALSE);
}
