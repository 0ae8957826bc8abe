#include "model/derive.h"

/* Fits time = total x coverage by least squares, in which the large rows, whose rounding matters least,
 * weigh most. */
static double fitted_total(const GPtrArray *rows, MetricId coverage, MetricId time) {
    double products = 0, squares = 0, shares = 0, longest = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        double share = row_get(row, coverage) / 100, seconds = row_get(row, time);
        if (is_known(share) && is_known(seconds)) {
            products += share * seconds;
            squares += share * share;
            shares += share;
            longest = fmax(longest, seconds);
        }
    }
    /* A few hundredths of a second, scaled up from a small part of the run, would be mostly rounding. */
    gboolean is_rough = longest < 0.1 && fabs(remainder(longest, 0.01)) < 1e-9 && shares < 0.9;
    return products > 0 && squares > 0 && !is_rough ? products / squares : MISSING;
}

/* MISSING if no function has the metric. */
static double sum_over_functions(const Run *run, MetricId metric) {
    double sum = MISSING;
    for (guint i = 0; i < run->functions->len; i++)
        if (is_known(row_get(run_function(run, i), metric)))
            sum = known_or(sum, 0) + row_get(run_function(run, i), metric);
    return sum;
}

static void derive_profiled_time(Run *run) {
    int longest = run_longest_thread(run);
    if (longest != NO_NUMBER) {
        run->profiled_s = run_thread(run, (guint)longest)->time_s;
        return;
    }
    double total = fitted_total(run->functions, METRIC_COVERAGE, METRIC_TIME);
    if (!is_known(total))
        total = fitted_total(run->loops, METRIC_SELF_COVERAGE, METRIC_SELF_TIME);
    if (!is_known(total) && !is_known(sum_over_functions(run, METRIC_COVERAGE)))
        total = sum_over_functions(run, METRIC_TIME);
    run->profiled_inferred = total > 0 && isfinite(total);
    run->profiled_s = run->profiled_inferred ? total : MISSING;
}

static void relate_time_and_coverage(Row *row, MetricId coverage, MetricId time, double total) {
    row_fill(row, time, row_get(row, coverage) / 100 * total);
    row_fill(row, coverage, row_get(row, time) / total * 100);
}

void derive_times(Run *run) {
    if (!is_known(run->profiled_s))
        derive_profiled_time(run);
    for (guint i = 0; i < run_row_count(run); i++) {
        relate_time_and_coverage(run_row(run, i), METRIC_COVERAGE, METRIC_TIME, run->profiled_s);
        relate_time_and_coverage(run_row(run, i), METRIC_SELF_COVERAGE, METRIC_SELF_TIME, run->profiled_s);
    }
}

static void derive_counts(Run *run) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) processes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        if (thread->node)
            g_hash_table_add(nodes, (gpointer)thread->node);
        if (thread->process)
            g_hash_table_add(processes, g_strconcat(thread->process, "/", thread->node, NULL));
    }
    if (g_hash_table_size(nodes) > 0)
        run->nodes = known_or(run->nodes, g_hash_table_size(nodes));
    if (g_hash_table_size(processes) > 0)
        run->processes = known_or(run->processes, g_hash_table_size(processes));

    double threads = run->thread_list->len;
    for (guint i = 0; run->thread_list->len == 0 && i < run_row_count(run); i++)
        threads = fmax(threads, row_get(run_row(run, i), METRIC_THREADS));
    if (threads > 0)
        run->threads = known_or(run->threads, threads);
}

static void derive_categories(Run *run) {
    const double least_share_categorised = 0.95;
    Categories *categories = NULL;
    double categorised = 0;
    for (guint i = 0; i < run->functions->len; i++) {
        const Row *function = run_function(run, i);
        double coverage = row_get(function, METRIC_COVERAGE);
        if (!function->categories || !(coverage > 0))
            continue;
        categorised += coverage;
        for (guint j = 0; j < function->categories->len; j++) {
            const CategoryShare *share = &g_array_index(function->categories, CategoryShare, j);
            categories_add(&categories, share->name, share->percent * coverage / 100);
        }
    }
    if (categorised >= least_share_categorised * sum_over_functions(run, METRIC_COVERAGE))
        run->categories = categories;
    else if (categories)
        g_array_unref(categories);
}

void derive_totals(Run *run) {
    derive_counts(run);
    if (!run->categories)
        derive_categories(run);
    double counted = sum_over_functions(run, METRIC_SAMPLES);
    if (counted > 0)
        run->samples = known_or(run->samples, counted);
    for (guint i = 0; is_known(run->samples) && i < run_row_count(run); i++) {
        Row *row = run_row(run, i);
        double samples = row_get(row, METRIC_COVERAGE) / 100 * run->samples;
        row_fill(row, METRIC_SAMPLES, samples > 0 && samples < 1 ? 1 : round(samples));
    }
}
