#include "analysis/series/history.h"

#define LEAST_RELATIVE_STEP 0.05
#define LEAST_EXACT_STEP 0.01
#define LEAST_RELATIVE_DRIFT 0.2
#define NOISE_FACTOR 4
#define SAMPLING_DEVIATIONS 3
/* Where samples are not counted, a few of them are taken to be this share of the run, ... */
#define LEAST_SHARE_OF_RUN 0.005
/* ... or this one, for a function that both runs have and that changes by half. */
#define LEAST_SHARE_IF_LARGE_CHANGE 0.0005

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

static Sample sample_of(const History *history, guint first, guint end) {
    Sample sample = {0};
    for (guint i = first; i < end; i++)
        sample_add(&sample, history->points[i].time_s);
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
static double noise_around(const History *history, guint index) {
    Sample changes = {0};
    for (guint i = back(index, STEP_REACH) + 1; i < MIN(history->count, index + STEP_REACH + 1); i++)
        if (i != index)
            sample_add(&changes, fabs(history->points[i].time_s - history->points[i - 1].time_s));
    return changes.count >= LEAST_CHANGES ? median(&changes, FALSE) : 0;
}

/* The largest change between two times that the luck of sampling could explain. */
static double sampling_error(const HistoryPoint *point, double from_s, double to_s) {
    if (run_counts_exactly(point->run))
        return 0;
    if (is_known(point->sample_s))
        return SAMPLING_DEVIATIONS * sqrt(point->sample_s * (from_s + to_s));
    double whole = known_or(total_of(point->run), 0), smaller = fmin(from_s, to_s);
    return smaller > 0 ? CLAMP(smaller / 2, LEAST_SHARE_IF_LARGE_CHANGE * whole, LEAST_SHARE_OF_RUN * whole)
                       : LEAST_SHARE_OF_RUN * whole;
}

static const HistoryPoint *previous_point(const History *history, guint index) {
    for (guint i = index; i > back(index, LEVEL_RUNS); i--)
        if (is_known(history->points[i - 1].time_s))
            return &history->points[i - 1];
    return index ? &history->points[index - 1] : NULL;
}

Step step_at(const History *history, guint index) {
    const HistoryPoint *point = &history->points[index], *previous = previous_point(history, index);
    Step step = {previous, previous ? point->time_s - previous->time_s : MISSING};
    if (!previous || !is_known(step.delta_s))
        return step;
    double least = run_counts_exactly(point->run) ? LEAST_EXACT_STEP : LEAST_RELATIVE_STEP;
    double threshold = fmax(least * previous->time_s, sampling_error(point, previous->time_s, point->time_s));
    if (fabs(step.delta_s) > threshold)
        threshold = fmax(threshold, NOISE_FACTOR * noise_around(history, index));
    if (fabs(step.delta_s) <= threshold)
        return step;
    Sample before = sample_of(history, back(index, LEVEL_RUNS), index);
    Sample after = sample_of(history, index, MIN(history->count, index + LEVEL_RUNS));
    /* Where a median is in doubt, the one that speaks against a step is taken. */
    gboolean rises = step.delta_s > 0;
    double shift = median(&after, !rises) - median(&before, rises);
    step.found = (rises ? shift : -shift) > threshold;
    step.confirmed = step.found && after.count >= CONFIRMING_RUNS;
    return step;
}

double level_at(const History *history, guint index) {
    guint reach = MIN(SMOOTHING_REACH, MIN(index, history->count - 1 - index));
    Sample around = sample_of(history, index - reach, index + reach + 1);
    return median(&around, FALSE);
}

Drift drift_between(const History *history, guint first, guint end) {
    guint reach = MIN(LEVEL_RUNS, (end - first) / 2);
    Sample start = sample_of(history, first, first + reach), finish = sample_of(history, end - reach, end);
    if (MIN(start.count, finish.count) < CONFIRMING_RUNS)
        return (Drift){MISSING, MISSING};
    gboolean rises = median(&finish, FALSE) > median(&start, FALSE);
    Drift drift = {median(&start, rises), median(&finish, !rises)};
    /* A median of several runs varies about half as much as one run. */
    double noise = fmax(sampling_error(&history->points[end - 1], drift.from_s, drift.to_s),
                        NOISE_FACTOR * noise_around(history, (first + end) / 2)) /
                   2;
    double shift = rises ? drift.to_s - drift.from_s : drift.from_s - drift.to_s;
    return shift > fmax(LEAST_RELATIVE_DRIFT * drift.from_s, noise) ? drift : (Drift){MISSING, MISSING};
}

static const Symbol *symbol_of(const Comparison *comparison, guint position, guint entry) {
    const Symbol *symbol = NULL;
    symbol_table_find(comparison->symbols, &comparison_digest(comparison, position)->symbol_ids[entry], 1,
                      &symbol);
    return symbol;
}

Followed follow_function(const Comparison *comparison, const Row *function) {
    guint row = comparison->pairing->row_of[0][function->id - 1];
    const Symbol *symbol = symbol_of(comparison, 0, function->id - 1);
    const PairedRow *paired = &comparison->pairing->rows[row];
    return symbol && runtime_name(symbol->kind)
               ? (Followed){symbol->source, symbol->module->name, row, symbol}
               : (Followed){paired->name, paired->module, row, NULL};
}

static double value_alone(const Comparison *comparison, const Followed *followed, guint position) {
    double value = 0;
    for (guint entry = 0; entry < comparison_digest(comparison, position)->count; entry++) {
        const Symbol *symbol = comparison->pairing->row_of[position][entry] == followed->row
                                   ? symbol_of(comparison, position, entry)
                                   : NULL;
        if (symbol && symbol->source_hash == followed->alone->source_hash)
            value += known_or(comparison_entry_value(comparison, position, entry), 0);
    }
    return value;
}

void measure_followed(const Comparison *comparison, const Followed *followed, guint column,
                      HistoryPoint *point) {
    const Column *figures = comparison_column(comparison, column);
    double seconds = comparison_has_totals(comparison) ? 1 : total_of(point->run) / 100;
    point->sample_s = seconds * figures->sample;
    point->time_s = seconds * (followed->alone ? value_alone(comparison, followed, figures->first)
                                               : known_or(figures->values[followed->row], 0));
}
