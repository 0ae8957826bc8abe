#include "analysis/insight/potential.h"

#include "base/sort.h"

/* Keeps a speedup finite when rounded coverages add up to more than the whole. */
#define MOST_SHARE 0.9999

const char *const POTENTIAL_NAMES[] = {"no_scalar_integer", "fp_vectorized", "fully_vectorized", "balanced",
                                       NULL};

static const MetricId SPEEDUPS[] = {METRIC_SPEEDUP_NO_SCALAR_INTEGER, METRIC_SPEEDUP_FP_VECTORIZED,
                                    METRIC_SPEEDUP_FULLY_VECTORIZED};

LoopGain loop_gain(const Costs *costs, const Row *loop, PotentialKind kind) {
    LoopGain gain = {loop, MISSING, MISSING, MISSING, MISSING};
    if (kind == POTENTIAL_BALANCED) {
        double most = cost_on_busiest_thread(costs, loop);
        double saving = row_runtime(loop) ? MISSING : saving_if_shared(costs, loop);
        gain.share = gain.thread_share = saving / costs->span;
        gain.speedup = most > saving ? most / (most - saving) : MISSING;
    } else if (row_get(loop, SPEEDUPS[kind]) > 0) {
        gain.speedup = row_get(loop, SPEEDUPS[kind]);
        double saved = 1 - 1 / gain.speedup;
        /* Coverage is of all threads' time, so it flatters the parallel loops of a run with one long thread.
         */
        double most = cost_on_busiest_thread(costs, loop) / costs->span, share = row_coverage(loop) / 100;
        gain.thread_share = cost_on_mean_thread(costs, loop) / costs->span * saved;
        share = costs->costing == COST_CAPPED && share > most ? most : share;
        gain.share = costs->costing == COST_BY_THREADS ? gain.thread_share : share * saved;
    }
    return gain;
}

/* Each loop's imbalance is costed on its own busiest thread, so their sum can exceed what the run has to
 * give: it cannot get shorter than its work shared evenly. */
static double most_balance_share(const Costs *costs) {
    double shortest = costs->balanced_span;
    if (!is_known(shortest)) {
        const GPtrArray *rows = costs->run->functions->len ? costs->run->functions : costs->run->loops;
        shortest = 0;
        for (guint i = 0; i < rows->len; i++) {
            const Row *row = g_ptr_array_index(rows, i);
            double threads = fmin(row_get(row, METRIC_THREADS), costs->workers);
            if (!row_runtime(row))
                shortest += known_or(cost_on_mean_thread(costs, row), 0) * threads / costs->workers;
        }
    }
    return CLAMP(1 - shortest / costs->span, 0, 1 - 1 / costs->workers);
}

/* Loops that different threads run at once do not add up: the run can lose only what its longest thread
 * saves, or spends waiting. */
static double most_thread_share(const Costs *costs, PotentialKind kind) {
    double saved = known_or(costs->longest_waiting, 0);
    for (guint i = 0; i < costs->run->loops->len; i++) {
        const Row *loop = run_loop(costs->run, i);
        double speedup = row_get(loop, SPEEDUPS[kind]);
        if (speedup > 1)
            saved += known_or(row_get(loop, metric_own(METRIC_LONGEST_TIME)),
                              row_coverage(loop) / 100 * costs->span) *
                     (1 - 1 / speedup);
    }
    return fmin(saved / costs->span, MOST_SHARE);
}

static double speedup_after_saving(const Potential *potential, double share) {
    return 1 / (1 - fmin(share, potential->most_share));
}

DEFINE_FALLING_ORDER(largest_gain_first, LoopGain, share)

/* `losses` is the share, 0 or less, of loops that the change would slow down. ONE View's total counts them.
 */
static void accumulate(Potential *potential, double losses) {
    GArray *gains = potential->gains;
    double share = 0;
    g_array_sort(gains, largest_gain_first);
    for (guint i = 0; i < gains->len; i++) {
        share += g_array_index(gains, LoopGain, i).share;
        g_array_index(gains, LoopGain, i).run_speedup = speedup_after_saving(potential, share);
    }
    potential->speedup = speedup_after_saving(potential, share + losses);
    guint needed = 0;
    for (double reached = 1; reached - 1 < 0.8 * (potential->speedup - 1); needed++)
        reached = g_array_index(gains, LoopGain, needed).run_speedup;
    potential->loops_to_80 = needed;
}

Potential *potential_new(const Costs *costs, PotentialKind kind) {
    Potential *potential = g_new(Potential, 1);
    double most_share = kind == POTENTIAL_BALANCED          ? most_balance_share(costs)
                        : costs->costing == COST_BY_THREADS ? most_thread_share(costs, kind)
                                                            : MOST_SHARE;
    *potential =
        (Potential){MISSING, MISSING, MISSING, most_share, g_array_new(FALSE, FALSE, sizeof(LoopGain))};
    gboolean any_known = FALSE;
    double all_time = 0, known_time = 0, losses = 0;
    for (guint i = 0; i < costs->run->loops->len; i++) {
        LoopGain gain = loop_gain(costs, run_loop(costs->run, i), kind);
        double coverage = row_runtime(gain.loop) ? 0 : known_or(row_coverage(gain.loop), 0);
        any_known |= is_known(gain.share);
        all_time += coverage;
        known_time += is_known(gain.share) ? coverage : 0;
        losses += fmin(gain.share, 0);
        if (gain.share > 0)
            g_array_append_val(potential->gains, gain);
    }
    potential->known_percent = 100 * known_time / all_time;
    if (any_known)
        accumulate(potential, losses);
    return potential;
}

void potential_free(Potential *potential) {
    g_array_unref(potential->gains);
    g_free(potential);
}

double potential_project(const Potential *potential, GHashTable *keys) {
    double share = 0;
    for (guint i = 0; i < potential->gains->len; i++) {
        const LoopGain *gain = &g_array_index(potential->gains, LoopGain, i);
        if (g_hash_table_contains(keys, gain->loop->key))
            share += gain->share;
    }
    return is_known(potential->speedup) ? speedup_after_saving(potential, share) : MISSING;
}
