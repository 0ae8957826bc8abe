#include "model/derive.h"

#include "base/sort.h"
#include "model/code_kind.h"
#include "model/validate.h"

/* No step replaces a known figure. */
static void row_fill(Row *row, MetricId metric, double value) {
    if (!is_known(row_get(row, metric)))
        row_set(row, metric, value);
}

DEFINE_RISING_ORDER(by_thread, ThreadTime, thread)

/* Leaves one entry for each thread that has time. */
static void add_up_by_thread(GArray *times) {
    const double rounding_error = 1e-9;
    g_array_sort(times, by_thread);
    ThreadTime *entries = (ThreadTime *)(void *)times->data;
    guint kept = 0;
    for (guint i = 0; i < times->len;) {
        ThreadTime sum = {entries[i].thread, 0};
        for (; i < times->len && entries[i].thread == sum.thread; i++)
            sum.time_s += entries[i].time_s;
        if (sum.time_s > rounding_error)
            entries[kept++] = sum;
    }
    g_array_set_size(times, kept);
}

static void append_times(GArray **sum, const GArray *times, double sign) {
    if (!*sum)
        *sum = g_array_new(FALSE, FALSE, sizeof(ThreadTime));
    for (guint i = 0; times && i < times->len; i++) {
        ThreadTime entry = g_array_index(times, ThreadTime, i);
        entry.time_s *= sign;
        g_array_append_val(*sum, entry);
    }
}

typedef struct {
    double max, mean, on_longest, deviation, threads;
} Spread;

static Spread spread_of(const GArray *times, int longest) {
    Spread spread = {MISSING, MISSING, longest == NO_NUMBER ? MISSING : 0, MISSING, MISSING};
    if (!times || times->len == 0)
        return spread;
    double sum = 0, squares = 0;
    for (guint i = 0; i < times->len; i++) {
        const ThreadTime *entry = &g_array_index(times, ThreadTime, i);
        sum += entry->time_s;
        spread.max = fmax(spread.max, entry->time_s);
        if ((int)entry->thread == longest)
            spread.on_longest = entry->time_s;
    }
    spread.threads = times->len;
    spread.mean = sum / spread.threads;
    for (guint i = 0; i < times->len; i++)
        squares += pow(g_array_index(times, ThreadTime, i).time_s - spread.mean, 2);
    spread.deviation = times->len > 1 ? sqrt(squares / (spread.threads - 1)) : 0;
    return spread;
}

static void fill_inclusive(Row *row, Spread spread) {
    row_fill(row, METRIC_MAX_TIME, spread.max);
    row_fill(row, METRIC_MEAN_TIME, spread.mean);
    row_fill(row, METRIC_LONGEST_TIME, spread.on_longest);
    row_fill(row, METRIC_THREADS, spread.threads);
    row_fill(row, METRIC_TIME_DEVIATION, spread.deviation);
}

static void fill_own(Row *row, Spread spread) {
    row_fill(row, METRIC_SELF_MAX_TIME, spread.max);
    row_fill(row, METRIC_SELF_MEAN_TIME, spread.mean);
    row_fill(row, METRIC_SELF_LONGEST_TIME, spread.on_longest);
}

/* Returns whether any of the rows has thread times. */
static gboolean order_thread_times(const GPtrArray *rows) {
    gboolean any = FALSE;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        if (row->thread_times) {
            add_up_by_thread(row->thread_times);
            any = TRUE;
        }
    }
    return any;
}

static void fill_thread_totals(Run *run) {
    g_autofree double *sums = g_new0(double, run->thread_list->len);
    for (guint i = 0; i < run->functions->len; i++) {
        const GArray *times = run_function(run, i)->thread_times;
        for (guint j = 0; times && j < times->len; j++)
            sums[g_array_index(times, ThreadTime, j).thread] += g_array_index(times, ThreadTime, j).time_s;
    }
    for (guint i = 0; i < run->thread_list->len; i++)
        run_thread(run, i)->time_s = known_or(run_thread(run, i)->time_s, sums[i]);
}

static void derive_loops_from_threads(const Run *run, int longest) {
    g_autoptr(GPtrArray) loops = run_loops_inner_first(run);
    g_autofree GArray **subtrees = g_new0(GArray *, loops->len + 1);
    for (guint i = 0; i < loops->len; i++) {
        Row *loop = g_ptr_array_index(loops, i);
        Spread own = spread_of(loop->thread_times, longest);
        fill_own(loop, own);
        append_times(&subtrees[loop->id], loop->thread_times, 1);
        g_autoptr(GArray) subtree = subtrees[loop->id];
        add_up_by_thread(subtree);
        if (loop->nesting != NESTING_UNKNOWN)
            fill_inclusive(loop, spread_of(subtree, longest));
        row_fill(loop, METRIC_THREADS, own.threads);
        if (loop->parent)
            append_times(&subtrees[loop->parent->id], subtree, 1);
    }
}

static void derive_own_of_functions(const Run *run, int longest) {
    g_autofree GArray **remainders = g_new0(GArray *, run->functions->len + 1);
    for (guint i = 0; i < run->loops->len; i++)
        if (run_loop(run, i)->function)
            append_times(&remainders[run_loop(run, i)->function->id], run_loop(run, i)->thread_times, -1);
    for (guint i = 0; i < run->functions->len; i++) {
        Row *function = run_function(run, i);
        append_times(&remainders[function->id], function->thread_times, 1);
        g_autoptr(GArray) remainder = remainders[function->id];
        add_up_by_thread(remainder);
        fill_own(function, spread_of(remainder, longest));
    }
}

static gboolean is_waiting(const Row *function) {
    return kind_is_runtime(code_kind(function->module, function->name));
}

/* Names miss the system calls that a runtime makes, and categories may be absent, so the larger counts.
 * Pthread is left out of those: ONE View can file all that a spawned thread does under it. */
static void derive_waiting(Run *run) {
    static const char *const RUNTIMES[] = {CATEGORY_MPI, CATEGORY_OPENMP, CATEGORY_TBB};
    g_autofree double *by_name = g_new0(double, run->thread_list->len);
    for (guint i = 0; run->thread_list->len > 1 && i < run->functions->len; i++) {
        const GArray *times = run_function(run, i)->thread_times;
        for (guint j = 0, count = times && is_waiting(run_function(run, i)) ? times->len : 0; j < count; j++)
            by_name[g_array_index(times, ThreadTime, j).thread] += g_array_index(times, ThreadTime, j).time_s;
    }
    for (guint i = 0; run->thread_list->len > 1 && i < run->thread_list->len; i++) {
        Thread *thread = run_thread(run, i);
        double percent = 0;
        for (size_t runtime = 0; runtime < G_N_ELEMENTS(RUNTIMES); runtime++)
            percent += categories_percent(thread->categories, RUNTIMES[runtime]);
        thread->waiting_s = fmax(by_name[i], percent / 100 * thread->time_s);
    }
}

/* A run file of an earlier release may have taken them from another thread. */
static void forget_longest_times(const GPtrArray *rows) {
    for (guint i = 0; i < rows->len; i++) {
        row_set(rows->pdata[i], METRIC_LONGEST_TIME, MISSING);
        row_set(rows->pdata[i], METRIC_SELF_LONGEST_TIME, MISSING);
    }
}

/* Orders each row's thread times, then derives maxima, means, deviations and the longest thread's times. */
static void derive_from_threads(Run *run) {
    gboolean for_functions = order_thread_times(run->functions), for_loops = order_thread_times(run->loops);
    if (for_functions) {
        fill_thread_totals(run);
        forget_longest_times(run->functions);
    }
    if (for_loops)
        forget_longest_times(run->loops);
    derive_waiting(run);
    int longest = run_longest_thread(run);
    for (guint i = 0; for_functions && i < run->functions->len; i++)
        fill_inclusive(run_function(run, i), spread_of(run_function(run, i)->thread_times, longest));
    if (for_loops)
        derive_loops_from_threads(run, longest);
    if (for_functions && for_loops && run_lists_its_loops(run))
        derive_own_of_functions(run, longest);
}

/* What a row's inner loops hold together. */
typedef struct {
    guint loops;
    double coverage, time_s;
} Inner;

static void balance(Row *row, MetricId inclusive, double inner) {
    MetricId own = metric_own(inclusive);
    row_fill(row, inclusive, row_get(row, own) + inner);
    /* Rounded figures can leave a little less than nothing. */
    double left = row_get(row, inclusive) - inner;
    row_fill(row, own, left < 1e-9 ? 0 : left);
}

static void relate_own_and_inclusive(Row *row, Inner inner) {
    balance(row, METRIC_COVERAGE, inner.coverage);
    balance(row, METRIC_TIME, inner.time_s);
    /* Maxima and means do not add, so they carry over only where the inner loops took no time. */
    if (inner.loops == 0 || inner.coverage == 0) {
        for (MetricId metric = METRIC_MAX_TIME; metric <= METRIC_LONGEST_TIME; metric++) {
            row_fill(row, metric, row_get(row, metric_own(metric)));
            row_fill(row, metric_own(metric), row_get(row, metric));
        }
    }
}

static void add_inner(Inner *inner, const Row *loop, MetricId coverage, MetricId time) {
    inner->loops++;
    inner->coverage += row_get(loop, coverage);
    inner->time_s += row_get(loop, time);
}

static LoopLevel level_in_nest(const Row *loop, gboolean has_inner_loops) {
    if (loop->parent)
        return has_inner_loops ? LEVEL_IN_BETWEEN : LEVEL_INNERMOST;
    return has_inner_loops ? LEVEL_OUTERMOST : LEVEL_SINGLE;
}

static void derive_loops_from_nests(const Run *run) {
    g_autoptr(GPtrArray) loops = run_loops_inner_first(run);
    g_autofree Inner *inner = g_new0(Inner, loops->len + 1);
    for (guint i = 0; i < loops->len; i++) {
        Row *loop = g_ptr_array_index(loops, i);
        gboolean is_placed = loop->nesting != NESTING_UNKNOWN;
        if (is_placed && loop->level == LEVEL_UNKNOWN)
            loop->level = (guint8)level_in_nest(loop, inner[loop->id].loops > 0);
        if (is_placed || loop_is_innermost(loop))
            relate_own_and_inclusive(loop, inner[loop->id]);
        double imbalance = row_get(loop, METRIC_SELF_MAX_TIME) / row_get(loop, METRIC_SELF_MEAN_TIME);
        row_fill(loop, METRIC_SPEEDUP_BALANCED, imbalance < 1 ? 1 : imbalance);
        if (loop->parent)
            add_inner(&inner[loop->parent->id], loop, METRIC_COVERAGE, METRIC_TIME);
    }
}

static void derive_functions_from_loops(const Run *run) {
    g_autofree Inner *inner = g_new0(Inner, run->functions->len + 1);
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        if (loop->function)
            add_inner(&inner[loop->function->id], loop, METRIC_SELF_COVERAGE, METRIC_SELF_TIME);
    }
    for (guint i = 0; i < run->functions->len; i++)
        relate_own_and_inclusive(run_function(run, i), inner[i + 1]);
}

/* Loop levels, inclusive figures from own ones, and the reverse. */
static void derive_from_nests(Run *run) {
    derive_loops_from_nests(run);
    if (run_lists_its_loops(run))
        derive_functions_from_loops(run);
}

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
        add_known(&sum, row_get(run_function(run, i), metric));
    return sum;
}

static void derive_profiled_time(Run *run) {
    if (run_most_thread_time(run) > 0) {
        run->profiled_s = run_most_thread_time(run);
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

/* The profiled time; coverage from time, and the reverse. */
static void derive_times(Run *run) {
    if (!is_known(run->profiled_s))
        derive_profiled_time(run);
    for (guint i = 0; i < run_row_count(run); i++) {
        relate_time_and_coverage(run_row(run, i), METRIC_COVERAGE, METRIC_TIME, run->profiled_s);
        relate_time_and_coverage(run_row(run, i), METRIC_SELF_COVERAGE, METRIC_SELF_TIME, run->profiled_s);
        if (run->unit)
            row_fill(run_row(run, i), METRIC_AMOUNT,
                     amount_of(run, row_get(run_row(run, i), METRIC_COVERAGE)));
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
            const CategoryShare *share = category_at(function->categories, j);
            categories_add(&categories, share->name, share->percent * coverage / 100);
        }
    }
    if (categorised >= least_share_categorised * sum_over_functions(run, METRIC_COVERAGE))
        run->categories = categories;
    else if (categories)
        g_array_unref(categories);
}

/* The run's counts and categories from its rows, and the rows' samples from the run's. */
static void derive_totals(Run *run) {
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

void run_derive_figures(Run *run) {
    derive_from_threads(run);
    derive_times(run);
    derive_from_nests(run);
    /* Again, for functions whose figures came from their loops. */
    derive_times(run);
    run_drop_figures_out_of_range(run);
    derive_totals(run);
}

void run_choose_longest_thread(Run *run) {
    derive_from_threads(run);
    derive_from_nests(run);
}
