/* Rules about the code of one loop. A loop costs what it takes on a thread that runs it. */
#include "analysis/insight/build_flags.h"
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"
#include "model/source_name.h"

/* Under this, the analyser sees nothing to gain from wider vectors, whatever the ratios say. */
#define LEAST_VECTOR_SAVING 0.1

static double share_saved_by(double speedup) {
    return speedup > 0 ? 1 - 1 / fmax(speedup, 1) : MISSING;
}

static gboolean holds_loops(const Row *loop) {
    return loop->level == LEVEL_OUTERMOST || loop->level == LEVEL_IN_BETWEEN;
}

double vector_saving_share(const Row *loop) {
    double modelled = share_saved_by(row_get(loop, METRIC_SPEEDUP_FULLY_VECTORIZED));
    double use = row_get(loop, METRIC_VECTOR_LENGTH_USE);
    if (is_known(modelled))
        return modelled;
    /* Width alone says nothing of a scalar outer loop, which may well be an interpreter or a search. */
    if (holds_loops(loop) && row_get(loop, METRIC_VECTORIZATION_RATIO) < SCALAR_UNDER_PERCENT)
        return 0;
    return use > 0 ? 1 - use / 100 : MISSING;
}

static gboolean loop_saves(const RuleCase *at, Finding *finding, double share) {
    return worth_saving(at, finding, cost_on_mean_thread(at->costs, at->row) * share) &&
           row_may_be_own(at->row);
}

/* Returns the evidence's first sentence, for the caller to go on with and free. */
static GString *begin_evidence(const RuleCase *at) {
    GString *text = g_string_new("It takes ");
    g_string_append(text, cost_phrase(at->costs, cost_on_mean_thread(at->costs, at->row)).text);
    if (at->costs->workers > 1 && at->costs->run->profiled_s > 0 && row_get(at->row, METRIC_THREADS) > 0)
        g_string_append(text, row_get(at->row, METRIC_THREADS) == 1 ? " on one thread" : " per thread");
    return g_string_append_c(text, '.');
}

static char *vector_evidence(const RuleCase *at) {
    GString *text = begin_evidence(at);
    double ratio = row_get(at->row, METRIC_VECTORIZATION_RATIO);
    double use = row_get(at->row, METRIC_VECTOR_LENGTH_USE);
    double speedup = row_get(at->row, METRIC_SPEEDUP_FULLY_VECTORIZED);
    double shown = ratio < SCALAR_UNDER_PERCENT ? fmin(ratio, SCALAR_UNDER_PERCENT - 1) : ratio;
    g_string_append_printf(text, " Its instructions are %s vectorized", percent_phrase(shown).text);
    if (is_known(use))
        g_string_append_printf(text, " and fill %s of a register", percent_phrase(use).text);
    if (is_known(speedup))
        g_string_append_printf(text, ". Fully vectorized, the analyser makes it %.3g× as fast.", speedup);
    else
        g_string_append(text,
                        use > 0 ? ". The bound assumes that speed would follow the width in use." : ".");
    return g_string_free(text, FALSE);
}

static gboolean gains_from_vectors(const RuleCase *at, Finding *finding) {
    double share = vector_saving_share(at->row);
    if (holds_loops(at->row))
        finding->advice = "Compilers seldom vectorize a loop that holds others. Split its own work into a "
                          "loop of its own or, if its inner loops are short, unroll or interchange them.";
    finding->whole_time = !is_known(share);
    return known_or(share, 1) >= LEAST_VECTOR_SAVING && loop_saves(at, finding, known_or(share, 1));
}

static BuildFlags build_of(const RuleCase *at) {
    return build_flags_read(row_build_options(at->costs->run, at->row));
}

static gboolean is_fortran(const RuleCase *at) {
    const Row *loop = at->row;
    const char *file = loop->place.file || !loop->function ? loop->place.file : loop->function->place.file;
    const char *options = row_build_options(at->costs->run, loop);
    if (file &&
        g_regex_match_simple("\\.(f(or|tn|pp|\\d\\d)?|fypp)$", file, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return TRUE;
    if (options &&
        g_regex_match_simple("^[^-]*(fortran|flang|ifort|ifx)", options, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return TRUE;
    SourceName source = loop->name && !file ? source_name(loop->module, loop->name) : (SourceName){0};
    g_free(source.text);
    return source.scoped || source.decorations & DECORATION_FORTRAN ||
           (!file && loop->name && g_str_has_suffix(loop->name, "_"));
}

static char *scalar_advice(const RuleCase *at) {
    static const char *const REPORT_FLAGS[] = {
        [COMPILER_UNKNOWN] = "-fopt-info-vec-missed with GCC, -Rpass-analysis=loop-vectorize with Clang",
        [COMPILER_GCC] = "-fopt-info-vec-missed",
        [COMPILER_CLANG] = "-Rpass-analysis=loop-vectorize",
        [COMPILER_INTEL] = "-qopt-report",
        [COMPILER_NATIVE] = "its optimisation report",
    };
    BuildFlags build = build_of(at);
    if (build.vectorizes_little)
        return g_strdup(
            "It was built with GCC below -O3, which vectorizes few loops. Try -O3 first, then ask "
            "what else stops it (-fopt-info-vec-missed).");
    return g_strdup_printf(
        "Ask the compiler what stops it (%s). If the iterations are independent, say so with "
        "%s or omp simd; a floating-point sum also needs a reduction clause.",
        REPORT_FLAGS[build.compiler], is_fortran(at) ? "do concurrent" : "restrict");
}

static const char *narrow_advice(const RuleCase *at) {
    BuildFlags build = build_of(at);
    const char *architecture = at->costs->run->architecture;
    gboolean is_x86 = !architecture || strstr(architecture, "86");
    if (build.names_target && (build.asks_widest || !is_x86))
        return "The build asks for this processor's vectors already. Look for what keeps them narrow: a "
               "short "
               "trip count, a remainder loop, or elements of mixed sizes.";
    if (build.names_target)
        return build.compiler == COMPILER_INTEL ? "If the processor has AVX-512, ask for it with "
                                                  "-qopt-zmm-usage=high. Otherwise look for a "
                                                  "short trip count, or elements of mixed sizes."
                                                : "If the processor has AVX-512, ask for it with "
                                                  "-mprefer-vector-width=512. Otherwise look "
                                                  "for a short trip count, or elements of mixed sizes.";
    if (!is_x86)
        return "Check that the build names this processor (-mcpu=native), so that it may use the widest "
               "registers.";
    return build.generic_target && !build.asks_widest
               ? at->rule->advice
               : "Check that the build names this processor, and asks for its widest registers.";
}

gboolean check_scalar_loop(const RuleCase *at, Finding *finding) {
    double ratio = row_get(at->row, METRIC_VECTORIZATION_RATIO);
    if (!(ratio < at->rule->threshold) || !gains_from_vectors(at, finding))
        return FALSE;
    if (!holds_loops(at->row))
        finding->advice = finding->written_advice = scalar_advice(at);
    finding->statement = g_strdup(ratio > 0 ? "is mostly scalar" : "is not vectorized");
    finding->evidence = vector_evidence(at);
    return TRUE;
}

gboolean check_narrow_vectors(const RuleCase *at, Finding *finding) {
    double use = row_get(at->row, METRIC_VECTOR_LENGTH_USE);
    gboolean is_vectorized = row_get(at->row, METRIC_VECTORIZATION_RATIO) >= SCALAR_UNDER_PERCENT;
    if (!is_vectorized || !(use < at->rule->threshold) || !gains_from_vectors(at, finding))
        return FALSE;
    if (!holds_loops(at->row))
        finding->advice = narrow_advice(at);
    finding->statement = g_strdup_printf("uses %s of the vector width", percent_phrase(use).text);
    finding->evidence = vector_evidence(at);
    return TRUE;
}

gboolean check_scalar_integer(const RuleCase *at, Finding *finding) {
    double speedup = row_get(at->row, METRIC_SPEEDUP_NO_SCALAR_INTEGER);
    if (!(speedup >= at->rule->threshold) || !loop_saves(at, finding, share_saved_by(speedup)))
        return FALSE;
    finding->statement = g_strdup_printf("spends %s of its cycles on scalar integer work",
                                         percent_phrase(100 * share_saved_by(speedup)).text);
    GString *text = begin_evidence(at);
    g_string_append_printf(
        text, " Without address arithmetic and other integer work, the analyser makes it %.3g× as fast.",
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

gboolean check_strided_access(const RuleCase *at, Finding *finding) {
    const Row *loop = at->row;
    double efficiency = known_or(row_get(loop, METRIC_ARRAY_ACCESS_EFFICIENCY),
                                 stride_efficiency(loop->metrics, METRIC_STRIDE_0));
    /* Constant streams, such as a sum kept in memory, would hide how the others move. */
    if (!(stride_efficiency(loop->metrics, METRIC_STRIDE_1) < at->rule->threshold))
        return FALSE;
    /* Better access cannot give more than the analyser allows for vector loads, or for no loads at all. */
    double most = fmax(vector_saving_share(loop), share_saved_by(row_get(loop, METRIC_SPEEDUP_FP_ONLY)));
    double share =
        fmax(fmin(1 - efficiency / 100, most), access_blocks_vectors(loop) ? vector_saving_share(loop) : 0);
    if (!loop_saves(at, finding, share))
        return FALSE;
    if (!is_known(most))
        finding->saving_percent = MISSING;
    finding->statement =
        g_strdup(row_get(loop, METRIC_STRIDE_INDIRECT) > 0 ? "reaches memory indirectly"
                 : row_get(loop, METRIC_STRIDE_N) > 0      ? "strides through memory"
                                                           : "has strides known only at run time");
    GString *text = begin_evidence(at);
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
