/* The figures of a comparison's columns, and how sure their changes are. */
#include "analysis/compare/comparison.h"

#define ROUNDING 1e-5 /* reports hold shares as floats: a remainder this small is none */

static double run_total(const Comparison *comparison, guint position) {
    return comparison->in_seconds ? comparison_run(comparison, position)->profiled_s : 100;
}

/* From the unit of a run's digest to the comparison's. */
static double run_scale(const Comparison *comparison, guint position) {
    return comparison->in_seconds
               ? 1
               : known_or(ratio_of(100, comparison_run(comparison, position)->profiled_s), 1);
}

static const double *run_entries(const Comparison *comparison, guint position) {
    const Digest *digest = comparison_digest(comparison, position);
    return comparison->options.basis == BASIS_LONGEST ? digest->longest : digest->amounts;
}

double comparison_entry_value(const Comparison *comparison, guint position, guint entry) {
    return run_entries(comparison, position)[entry] * run_scale(comparison, position);
}

gboolean comparison_adds_up(const Comparison *comparison) {
    for (guint run = 0; comparison->options.basis == BASIS_LONGEST && run < comparison->runs->len; run++) {
        const DigestHeader *header = comparison_digest(comparison, run)->header;
        if (header->has_longest && !header->has_thread_times)
            return FALSE;
    }
    return TRUE;
}

/* Returns the run's figure for each row, MISSING where it has none. */
static double *run_values(const Comparison *comparison, guint position) {
    guint row_count = comparison->pairing->row_count,
          entry_count = comparison_digest(comparison, position)->count;
    double *values = g_new(double, row_count);
    for (guint row = 0; row < row_count; row++)
        values[row] = MISSING;
    const double *entries = run_entries(comparison, position);
    const guint32 *row_of = comparison->pairing->row_of[position];
    double scale = run_scale(comparison, position);
    for (guint i = 0; i < entry_count; i++)
        values[row_of[i]] = known_or(values[row_of[i]], 0) + entries[i] * scale;
    return values;
}

/* Welford's update, with `seen` values already in the mean. `squares` sums the squared deviations. */
static inline void add_repeat(double *mean, double *squares, guint seen, double value) {
    double deviation = value - *mean;
    *mean += deviation / (seen + 1);
    *squares += deviation * (value - *mean);
}

static void measure_rows(const Comparison *comparison, Column *column) {
    guint row_count = comparison->pairing->row_count;
    column->values = run_values(comparison, column->first);
    if (column->count > 1)
        column->variances = g_new0(double, row_count);
    for (guint seen = 1; seen < column->count; seen++) {
        g_autofree double *values = run_values(comparison, column->first + seen);
        for (guint row = 0; row < row_count; row++)
            if (is_known(values[row]) || is_known(column->values[row])) {
                column->values[row] = known_or(column->values[row], 0);
                add_repeat(&column->values[row], &column->variances[row], seen, known_or(values[row], 0));
            }
    }
    for (guint row = 0; column->count > 1 && row < row_count; row++)
        column->variances[row] /= column->count - 1;
}

static void measure_total(const Comparison *comparison, Column *column) {
    Measure *total = &column->total;
    *total = (Measure){.count = column->count};
    double samples = 0;
    for (guint seen = 0; seen < column->count; seen++) {
        guint position = column->first + seen;
        const DigestHeader *header = comparison_digest(comparison, position)->header;
        add_repeat(&total->mean, &total->variance, seen, run_total(comparison, position));
        samples += header->samples / column->count;
        column->sample += header->thread_sample_s / column->count;
    }
    total->variance /= MAX(column->count - 1, 1);
    total->sampling_variance = column->count > 1 ? MISSING : total->mean * total->mean / samples;
    if (comparison->options.basis == BASIS_SHARE)
        column->sample = total->mean / samples;
}

/* Takes all that is needed of a column's values while the processor's cache still holds them. The baseline
 * comes first. */
static void measure_column(Comparison *comparison, Column *column) {
    measure_rows(comparison, column);
    measure_total(comparison, column);
    const double *values = column->values,
                 *baseline = comparison_column(comparison, comparison->options.baseline)->values;
    double *sums = comparison->row_sums, *largest = comparison->largest_changes, all = 0;
    guint8 *paired = comparison->paired;
    for (guint row = 0, row_count = comparison->pairing->row_count; row < row_count; row++) {
        double value = known_or(values[row], 0), size = fabs(value - known_or(baseline[row], 0));
        if (!is_known(values[row]))
            paired[row] = FALSE;
        all += value;
        sums[row] += value;
        largest[row] = MAX(largest[row], size);
    }
    column->in_rows = all;
    column->remainder = fabs(column->total.mean - all) < ROUNDING * all ? 0 : column->total.mean - all;
}

static void measure_paired_shares(Comparison *comparison) {
    g_autofree guint *rows = g_new(guint, comparison->pairing->row_count);
    guint count = 0;
    for (guint row = 0; row < comparison->pairing->row_count; row++)
        if (comparison->paired[row])
            rows[count++] = row;
    for (guint i = 0; i < comparison->columns->len; i++) {
        Column *column = comparison_column(comparison, i);
        double common = 0;
        for (guint at = 0; at < count; at++)
            common += column->values[rows[at]];
        column->paired_percent = ratio_of(100 * common, column->in_rows);
    }
}

/* A count of samples varies as much as it is large. */
static inline Measure row_measure(const Column *column, guint row) {
    double mean = known_or(column->values[row], 0);
    return (Measure){mean, column->count, column->variances ? column->variances[row] : 0,
                     mean * column->sample};
}

static inline Difference row_difference(const Column *baseline, const Column *column, guint row) {
    Measure before = row_measure(baseline, row), after = row_measure(column, row);
    return measure_difference(&before, &after);
}

static double highest_real_p(const Comparison *comparison, const Column *baseline, const Column *column) {
    guint row_count = comparison->pairing->row_count, tests = 0;
    for (guint row = 0; row < row_count; row++)
        if (is_known(baseline->values[row]) || is_known(column->values[row]))
            tests++;
    Discoveries discoveries = discoveries_begin(tests);
    for (guint row = 0; row < row_count; row++) {
        Difference difference = row_difference(baseline, column, row);
        discoveries_add(&discoveries, &difference);
    }
    return discoveries_finish(&discoveries);
}

static Change no_change(void) {
    return (Change){0, MISSING, MISSING, MISSING, VERDICT_SAME, TRUE};
}

static void judge_column(const Comparison *comparison, Column *column) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    column->noise = baseline->count > 1 || column->count > 1      ? NOISE_REPEATS
                    : is_known(baseline->sample + column->sample) ? NOISE_SAMPLING
                                                                  : NOISE_UNKNOWN;
    column->change = no_change();
    if (column == baseline)
        return;
    Difference difference = measure_difference(&baseline->total, &column->total);
    double margin = comparison->options.margin_percent / 100 * baseline->total.mean;
    if (comparison->in_seconds)
        column->change = judge_difference(&difference, margin, FALSE_ALARM_RATE);
    else
        column->change.verdict = VERDICT_UNSURE;
    if (column->noise != NOISE_UNKNOWN)
        column->highest_p = highest_real_p(comparison, baseline, column);
}

Change comparison_change(const Comparison *comparison, guint row, guint column) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    const Column *other = comparison_column(comparison, column);
    if (other == baseline)
        return no_change();
    Difference difference = row_difference(baseline, other, row);
    if (!rows_are_comparable(comparison, column))
        return (Change){difference.delta, MISSING, MISSING, MISSING, VERDICT_UNSURE, .within_noise = TRUE};
    double margin = comparison->options.margin_percent / 100 * known_or(baseline->values[row], 0);
    return judge_difference(&difference, margin, other->highest_p);
}

static guint decide_focus(const Comparison *comparison) {
    guint baseline = comparison->options.baseline, focus = baseline;
    for (guint i = 0; i < comparison->columns->len; i++)
        if (i != baseline &&
            (focus == baseline || fabs(comparison_column(comparison, i)->change.delta) >
                                      fabs(comparison_column(comparison, focus)->change.delta)))
            focus = i;
    return focus;
}

void comparison_measure(Comparison *comparison) {
    guint row_count = comparison->pairing->row_count, baseline = comparison->options.baseline;
    comparison->row_sums = g_new0(double, row_count);
    comparison->largest_changes = g_new0(double, row_count);
    comparison->paired = g_new(guint8, row_count);
    for (guint row = 0; row < row_count; row++)
        comparison->paired[row] = TRUE;
    measure_column(comparison, comparison_column(comparison, baseline));
    for (guint i = 0; i < comparison->columns->len; i++)
        if (i != baseline)
            measure_column(comparison, comparison_column(comparison, i));
    measure_paired_shares(comparison);
    for (guint i = 0; i < comparison->columns->len; i++)
        judge_column(comparison, comparison_column(comparison, i));
    if (comparison->options.focus == NO_INDEX || comparison->options.focus == comparison->options.baseline)
        comparison->options.focus = decide_focus(comparison);
}
