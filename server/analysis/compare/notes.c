#include "analysis/compare/notes.h"

#define POORLY_PAIRED_PERCENT 80

static const char *noise_note(const Column *baseline, const Column *focus) {
    if (focus->noise == NOISE_UNKNOWN)
        return "These are single runs, so run-to-run noise is unknown. Compare repeats to learn whether a "
               "change is real.";
    if (focus->noise == NOISE_NONE)
        return "Valgrind's counts have no sampling noise, but they are not times.";
    if (focus->noise == NOISE_SAMPLING)
        return "These are single runs: verdicts and intervals rest on sampling error alone, and run-to-run "
               "noise is unknown.";
    if (baseline->count == 1 || focus->count == 1)
        return "One side is a single run, which is taken to vary as much as the other side's repeats "
               "(Student's t, 95%).";
    return "Intervals are 95% by Welch's t-test on the repeats. Rows are judged together, so that few pass "
           "by chance.";
}

static const char *basis_note(const Comparison *comparison) {
    for (guint run = 0; run < comparison->runs->len; run++) {
        const Run *one = comparison_run(comparison, run);
        if (one->unit && !comparison->in_counts)
            return "The runs count different things, so shares are compared: a share can grow while its cost "
                   "shrinks.";
        if (one->unit && g_strcmp0(one->measure, comparison_run(comparison, 0)->measure) != 0)
            return "The runs have one unit, but show different measures.";
    }
    if (!comparison_has_totals(comparison))
        return "A run has no times, so shares are compared: a share can grow while its time shrinks.";
    if (comparison->refused_maxima)
        return "A run has no per-thread data, and maxima cannot be added, so these rows show their share of "
               "the time.";
    if (comparison->options.basis != BASIS_LONGEST || comparison->has_thread_times)
        return NULL;
    if (comparison_shows_maxima(comparison))
        return "A run has no per-thread data, so its rows show their maximum over threads, or their share "
               "(marked) where that is not known. Maxima do not add up to the run.";
    return "A run has neither per-thread data nor maxima, so its rows show their share of the time.";
}

static const char *rows_note(const Comparison *comparison) {
    double least = 100;
    for (guint i = 0; i < comparison->columns->len; i++) {
        if (!column_lists_rows(comparison, i))
            return comparison->options.by == COMPARE_LOOPS
                       ? "A run has no loops: compare by function."
                       : "A run lists loops but no functions: compare by loop.";
        least = MIN(least, known_or(comparison_column(comparison, i)->paired_percent, 100));
    }
    if (least >= POORLY_PAIRED_PERCENT)
        return NULL;
    return comparison->options.exact
               ? "Much of the time is in rows that some run lacks. Pairing by source may match them."
               : "Much of the time is in rows that some run lacks. Join those that are the same code.";
}

static const char *category_note(const Comparison *comparison) {
    return comparison->guessed_categories
               ? "A report gives no categories, so all are inferred from the modules' names."
               : NULL;
}

static const char *total_note(const Comparison *comparison) {
    for (guint run = 0; comparison->in_seconds && run < comparison->runs->len; run++)
        if (comparison_run(comparison, run)->profiled_inferred)
            return "A report states no total time, so that was worked out from its rows.";
    return NULL;
}

static const char *kernel_note(const Comparison *comparison) {
    guint unsampled = 0;
    for (guint run = 0; run < comparison->runs->len; run++)
        unsampled += is_known(comparison_run(comparison, run)->unsampled_system_s) ? 1 : 0;
    return unsampled && unsampled < comparison->runs->len
               ? "Only some of the runs are known to leave out the kernel, so its time may be in one total "
                 "and not in another."
               : NULL;
}

GPtrArray *comparison_notes(const Comparison *comparison) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    const Column *focus = comparison_column(comparison, comparison->options.focus);
    const char *notes[] = {focus == baseline ? NULL : noise_note(baseline, focus),
                           basis_note(comparison),
                           rows_note(comparison),
                           category_note(comparison),
                           total_note(comparison),
                           kernel_note(comparison)};
    GPtrArray *list = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            g_ptr_array_add(list, (gpointer)notes[i]);
    return list;
}
