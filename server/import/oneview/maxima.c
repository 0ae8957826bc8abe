#include "import/oneview/maxima.h"

/* Allows for times that were rounded to two decimals. False if either is missing. */
static gboolean exceeds(double part, double whole) {
    return part > whole * 1.01 + 0.011;
}

/* Some reports give the sum over threads in place of the own maximum and mean. That shows only where it
 * passes the inclusive maximum, but then no row that several threads ran can be trusted. */
static gboolean drop_summed_own_maxima(const GPtrArray *rows) {
    gboolean faulty = FALSE;
    for (guint i = 0; i < rows->len && !faulty; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        faulty = exceeds(row_get(row, METRIC_SELF_MAX_TIME), row_get(row, METRIC_MAX_TIME));
    }
    for (guint i = 0; i < rows->len && faulty; i++) {
        Row *row = g_ptr_array_index(rows, i);
        double own = row_get(row, METRIC_SELF_MAX_TIME);
        if (exceeds(own, row_get(row, METRIC_MAX_TIME)) || (own > 0 && row_get(row, METRIC_THREADS) != 1)) {
            row_set(row, METRIC_SELF_MAX_TIME, MISSING);
            row_set(row, METRIC_SELF_MEAN_TIME, MISSING);
            row_set(row, METRIC_SPEEDUP_BALANCED, MISSING);
        }
    }
    return faulty;
}

/* An outer loop's maximum is sometimes the sum of its inner loops' maxima, which fell on different threads.
 */
static gboolean drop_maxima_above_function(const Run *run) {
    gboolean faulty = FALSE;
    for (guint i = 0; i < run->loops->len; i++) {
        Row *loop = run_loop(run, i);
        if (loop->function &&
            exceeds(row_get(loop, METRIC_MAX_TIME), row_get(loop->function, METRIC_MAX_TIME))) {
            row_set(loop, METRIC_MAX_TIME, MISSING);
            faulty = TRUE;
        }
    }
    return faulty;
}

void oneview_drop_impossible_maxima(Run *run) {
    gboolean in_functions = drop_summed_own_maxima(run->functions);
    if (drop_summed_own_maxima(run->loops) || in_functions)
        run_warn(run,
                 "The report's own (exclusive) max times exceed its inclusive ones, which cannot be true. "
                 "They were recomputed where the report allows it, and otherwise left out.");
    if (drop_maxima_above_function(run))
        run_warn(run, "Some outer loops' max times exceed their function's, which cannot be true. They were "
                      "recomputed where the report allows it, and otherwise left out.");
}
