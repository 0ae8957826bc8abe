/* Whether a change is more than noise. */
#pragma once

#include <glib.h>

typedef enum {
    NOISE_UNKNOWN,
    NOISE_SAMPLING, /* single runs whose sample counts are known */
    NOISE_REPEATS,
    NOISE_NONE, /* single runs whose counts are exact */
} NoiseSource;

typedef enum {
    VERDICT_UNSURE,
    VERDICT_SAME,
    VERDICT_FASTER,
    VERDICT_SLOWER,
} Verdict;

extern const char *const NOISE_NAMES[NOISE_NONE + 1];
extern const char *const VERDICT_NAMES[VERDICT_SLOWER + 1];

#define FALSE_ALARM_RATE 0.05

/* One figure of one column. Variances are those of a single run. */
typedef struct {
    double mean;
    guint count;
    double variance;          /* between the repeats; unused with a count of 1 */
    double sampling_variance; /* MISSING if unknown */
} Measure;

/* The difference of two means. `variance` is MISSING if noise is unknown; `freedom` is infinite for sampling
 * error. */
typedef struct {
    double delta;
    double variance;
    double freedom;
    gboolean from_repeats;
} Difference;

/* Welch's estimate. A single run beside repeats is taken to vary as they do. */
Difference measure_difference(const Measure *baseline, const Measure *other);

/* The two-sided p-value of Student's t; MISSING if noise is unknown. */
double difference_p_value(const Difference *difference);

typedef struct {
    double delta;
    double low, high; /* the 95% interval, or MISSING */
    double p_value;
    Verdict verdict;
    gboolean within_noise; /* within the margin, or not told apart from known noise */
    /* Repeats show a change, which may or may not reach the margin: VERDICT_UNSURE. */
    gboolean real_but_small;
} Change;

/* `margin` is the smallest change that matters, and `highest_p` the highest p-value that counts as real. */
Change judge_difference(const Difference *difference, double margin, double highest_p);

#define MOST_REPEATS 100 /* in each of two columns */

/* How many runs on each side would, four times in five, tell a difference of this size from noise like this;
 * 0 if MOST_REPEATS would not, if it is told already, or if there are no repeats to show the noise. */
guint repeats_to_settle(const Measure *baseline, const Measure *other);

/* The Benjamini-Hochberg procedure, without a sort. */
typedef struct {
    guint tests;
    guint *counts; /* by the least rank at which a p-value would pass */
} Discoveries;

Discoveries discoveries_begin(guint tests);
void discoveries_add(Discoveries *discoveries, const Difference *difference);

/* Returns the highest p-value that keeps the expected share of false alarms under FALSE_ALARM_RATE. */
double discoveries_finish(Discoveries *discoveries);
