#include "model/derive.h"
#include "model/nest.h"

static int by_thread(gconstpointer a, gconstpointer b) {
    guint left = ((const ThreadTime *)a)->thread, right = ((const ThreadTime *)b)->thread;
    return (left > right) - (left < right);
}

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

static void derive_loops(const Run *run, int longest) {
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

void derive_from_threads(Run *run) {
    gboolean for_functions = order_thread_times(run->functions), for_loops = order_thread_times(run->loops);
    if (for_functions)
        fill_thread_totals(run);
    int longest = run_longest_thread(run);
    for (guint i = 0; for_functions && i < run->functions->len; i++)
        fill_inclusive(run_function(run, i), spread_of(run_function(run, i)->thread_times, longest));
    if (for_loops)
        derive_loops(run, longest);
    if (for_functions && for_loops && run_lists_its_loops(run))
        derive_own_of_functions(run, longest);
}
