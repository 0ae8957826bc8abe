#include "model/derive.h"
#include "model/nest.h"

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

static void derive_loops(const Run *run) {
    g_autoptr(GPtrArray) loops = run_loops_inner_first(run);
    g_autofree Inner *inner = g_new0(Inner, loops->len + 1);
    for (guint i = 0; i < loops->len; i++) {
        Row *loop = g_ptr_array_index(loops, i);
        gboolean is_placed = loop->nesting != NESTING_UNKNOWN;
        if (is_placed && loop->level == LEVEL_UNKNOWN)
            loop->level = (guint8)level_in_nest(loop, inner[loop->id].loops > 0);
        if (is_placed || loop->level == LEVEL_INNERMOST || loop->level == LEVEL_SINGLE)
            relate_own_and_inclusive(loop, inner[loop->id]);
        double imbalance = row_get(loop, METRIC_SELF_MAX_TIME) / row_get(loop, METRIC_SELF_MEAN_TIME);
        row_fill(loop, METRIC_SPEEDUP_BALANCED, imbalance < 1 ? 1 : imbalance);
        if (loop->parent)
            add_inner(&inner[loop->parent->id], loop, METRIC_COVERAGE, METRIC_TIME);
    }
}

static void derive_functions(const Run *run) {
    g_autofree Inner *inner = g_new0(Inner, run->functions->len + 1);
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        if (loop->function)
            add_inner(&inner[loop->function->id], loop, METRIC_SELF_COVERAGE, METRIC_SELF_TIME);
    }
    for (guint i = 0; i < run->functions->len; i++)
        relate_own_and_inclusive(run_function(run, i), inner[i + 1]);
}

void derive_from_nests(Run *run) {
    derive_loops(run);
    if (run_lists_its_loops(run))
        derive_functions(run);
}
