/* Rules about the code of one loop. A loop costs what it takes on a thread that runs it. */
#include "analysis/insight/ranking.h"
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"
#include "analysis/limits/cause.h"

static double share_saved_by(double speedup) {
    return speedup > 0 ? 1 - 1 / fmax(speedup, 1) : MISSING;
}

static double share_by_width(const Row *loop) {
    double modelled = share_saved_by(row_get(loop, METRIC_SPEEDUP_FULLY_VECTORIZED));
    double use = row_get(loop, METRIC_VECTOR_LENGTH_USE);
    if (is_known(modelled))
        return modelled;
    /* Width alone says nothing of a scalar outer loop, which may well be an interpreter or a search. */
    if (loop_holds_loops(loop) && row_get(loop, METRIC_VECTORIZATION_RATIO) < SCALAR_UNDER_PERCENT)
        return 0;
    return use > 0 ? 1 - use / 100 : MISSING;
}

double vector_saving_share(const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    if (!evidence)
        return share_by_width(loop);
    if ((loop_concern(loop) == CONCERN_WAIT && loop->limit != LIMIT_DIVIDER) || loop_has_recurrence(loop) ||
        judge_evidence(loop).doubt == DOUBT_UNEXPLAINED)
        return 0;
    /* Vectors store through indices no faster. */
    if (loop_is_indirect(evidence, TRUE) && (loop->limit == LIMIT_LOAD_STORE || evidence->arithmetic == 0))
        return 0;
    double beside_memory = 1 - evidence->memory_cycles / cycles_without(evidence, LIMIT_UNKNOWN);
    return beside_memory < share_by_width(loop) ? beside_memory : share_by_width(loop);
}

static gboolean may_concern(const Row *loop, Concern concern) {
    return loop_concern(loop) == CONCERN_ANY || loop_concern(loop) == concern;
}

static char *vector_evidence(const RuleCase *at) {
    GString *text = begin_loop_evidence(at, cost_on_mean_thread(at->costs, at->row));
    double ratio = row_get(at->row, METRIC_VECTORIZATION_RATIO);
    double use = row_get(at->row, METRIC_VECTOR_LENGTH_USE);
    double speedup = row_get(at->row, METRIC_SPEEDUP_FULLY_VECTORIZED);
    double shown = ratio < SCALAR_UNDER_PERCENT ? fmin(ratio, SCALAR_UNDER_PERCENT - 1) : ratio;
    g_string_append_printf(text, " Its instructions are %s vectorized", percent_phrase(shown).text);
    if (is_known(use))
        g_string_append_printf(text, " and fill %s of a register", percent_phrase(use).text);
    if (is_known(speedup))
        g_string_append_printf(text, ". Fully vectorized, the model makes it %.3g× as fast.", speedup);
    else
        g_string_append(text,
                        use > 0 ? ". The bound assumes that speed would follow the width in use." : ".");
    return g_string_free(text, FALSE);
}

static gboolean gains_from_vectors(const RuleCase *at, Finding *finding) {
    double share = vector_saving_share(at->row);
    finding->whole_time = !is_known(share);
    return may_concern(at->row, CONCERN_VECTORS) && known_or(share, 1) >= LEAST_VECTOR_SAVING &&
           loop_saves(at, finding, known_or(share, 1));
}

gboolean check_scalar_loop(const RuleCase *at, Finding *finding) {
    double ratio = row_get(at->row, METRIC_VECTORIZATION_RATIO);
    if (!(ratio < at->rule->threshold) || !gains_from_vectors(at, finding))
        return FALSE;
    const Fix *fix = give_fix(at, finding, FAULT_SCALAR, at->row);
    finding->statement = g_strdup(fix->statement ? fix->statement
                                  : ratio > 0    ? "is mostly scalar"
                                                 : "is not vectorized");
    finding->evidence = vector_evidence(at);
    return TRUE;
}

gboolean check_narrow_vectors(const RuleCase *at, Finding *finding) {
    double use = row_get(at->row, METRIC_VECTOR_LENGTH_USE);
    gboolean is_vectorized = row_get(at->row, METRIC_VECTORIZATION_RATIO) >= SCALAR_UNDER_PERCENT;
    if (!is_vectorized || !(use < at->rule->threshold) || !gains_from_vectors(at, finding))
        return FALSE;
    give_fix(at, finding, FAULT_NARROW, at->row);
    finding->statement = g_strdup_printf("uses %s of the vector width", percent_phrase(use).text);
    finding->evidence = vector_evidence(at);
    return TRUE;
}

gboolean check_scalar_integer(const RuleCase *at, Finding *finding) {
    double speedup = row_get(at->row, METRIC_SPEEDUP_NO_SCALAR_INTEGER);
    if (!(speedup >= at->rule->threshold) || !may_concern(at->row, CONCERN_ANY) ||
        !loop_saves(at, finding, share_saved_by(speedup)))
        return FALSE;
    finding->statement = g_strdup_printf("spends %s of its cycles on scalar integer work",
                                         percent_phrase(100 * share_saved_by(speedup)).text);
    GString *text = begin_loop_evidence(at, cost_on_mean_thread(at->costs, at->row));
    g_string_append_printf(
        text, " Without address arithmetic and other integer work, the model makes it %.3g× as fast.",
        speedup);
    finding->evidence = g_string_free(text, FALSE);
    return TRUE;
}

static const char *const STREAM_WORDS[] = {
    [METRIC_STRIDE_0] = "constant",        [METRIC_STRIDE_1] = "contiguous",
    [METRIC_STRIDE_N] = "strided",         [METRIC_STRIDE_UNKNOWN] = "of unknown stride",
    [METRIC_STRIDE_INDIRECT] = "indirect",
};

/* Where access is what keeps a loop scalar, mending it opens the whole gain of vectors. MAQAO's analyser
 * calls a stride unknown whenever it loses track, so those count only in loops that it has not modelled. */
static gboolean access_blocks_vectors(const Row *loop) {
    double irregular = row_get(loop, METRIC_STRIDE_N) + row_get(loop, METRIC_STRIDE_INDIRECT);
    if (!is_known(row_get(loop, METRIC_SPEEDUP_FULLY_VECTORIZED)))
        irregular += row_get(loop, METRIC_STRIDE_UNKNOWN);
    return irregular > 0 && row_get(loop, METRIC_VECTORIZATION_RATIO) < SCALAR_UNDER_PERCENT;
}

/* Its data is in the cache, so the strides cost it only its vectors. */
static gboolean report_recorded_strides(const RuleCase *at, Finding *finding) {
    const Row *loop = at->row;
    double use = row_get(loop, METRIC_VECTOR_LENGTH_USE) / 100;
    if (row_get(loop, METRIC_VECTORIZATION_RATIO) >= SCALAR_UNDER_PERCENT)
        use *= row_get(loop, METRIC_ARRAY_ACCESS_EFFICIENCY) / 100;
    if (loop_has_recurrence(loop) || !loop_saves(at, finding, 1 - use))
        return FALSE;
    give_fix(at, finding, FAULT_STRIDES, loop);
    finding->statement = g_strdup("strides through memory");
    GString *text = begin_loop_evidence(at, cost_on_mean_thread(at->costs, loop));
    g_string_append(text, " Its elements are not adjacent, so vectors cannot load or store them whole.");
    finding->evidence = g_string_free(text, FALSE);
    return TRUE;
}

gboolean check_strided_access(const RuleCase *at, Finding *finding) {
    const Row *loop = at->row;
    double efficiency = known_or(row_get(loop, METRIC_ARRAY_ACCESS_EFFICIENCY),
                                 stride_efficiency(loop->metrics, METRIC_STRIDE_0));
    if (loop->evidence)
        return loop_concern(loop) == CONCERN_STRIDES && report_recorded_strides(at, finding);
    /* Constant streams, such as a sum kept in memory, would hide how the others move. */
    if (!(stride_efficiency(loop->metrics, METRIC_STRIDE_1) < at->rule->threshold))
        return FALSE;
    /* Better access cannot give more than the analyser allows for vector loads, or for no loads at all. */
    double most = fmax(vector_saving_share(loop), share_saved_by(row_get(loop, METRIC_SPEEDUP_FP_ONLY)));
    double share =
        fmax(fmin(1 - efficiency / 100, most), access_blocks_vectors(loop) ? vector_saving_share(loop) : 0);
    if (!loop_saves(at, finding, share) ||
        (!is_known(most) && finding->saving_percent < LEAST_SAVING_PERCENT))
        return FALSE;
    if (!is_known(most))
        finding->saving_percent = MISSING;
    finding->statement =
        g_strdup(row_get(loop, METRIC_STRIDE_INDIRECT) > 0 ? "reaches memory indirectly"
                 : row_get(loop, METRIC_STRIDE_N) > 0      ? "strides through memory"
                                                           : "has strides known only at run time");
    GString *text = begin_loop_evidence(at, cost_on_mean_thread(at->costs, at->row));
    const char *separator = " Memory streams: ";
    for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++) {
        if (row_get(loop, stride) > 0) {
            g_string_append_printf(text, "%s%.3g %s", separator, row_get(loop, stride), STREAM_WORDS[stride]);
            separator = ", ";
        }
    }
    g_string_append_printf(text, ". Array access efficiency is %s.", percent_phrase(efficiency).text);
    finding->evidence = g_string_free(text, FALSE);
    return TRUE;
}
