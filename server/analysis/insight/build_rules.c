/* Rules about how a module was compiled. */
#include <string.h>

#include "analysis/insight/build_flags.h"
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"

typedef gboolean (*BuildTest)(BuildFlags build);

/* The part of a module that was built in one way. */
typedef struct {
    double coverage;
    double vector_saving;   /* if its loops were fully vectorized; MISSING if none has vector figures */
    double widening_saving; /* the part of that in loops that are vectorized already */
    const Row *hottest;
} Built;

/* Long command lines are shared by many functions, so each is read once and its answer kept in `seen`. */
static gboolean was_built(const RuleCase *at, const Row *function, BuildTest test, GHashTable *seen) {
    if (!function || strcmp(function->module, at->module->name) != 0 || !row_may_be_own(function))
        return FALSE;
    gpointer options = (gpointer)row_build_options(at->costs->run, function), answer;
    if (!g_hash_table_lookup_extended(seen, options, NULL, &answer)) {
        answer = GINT_TO_POINTER(test(build_flags_read(options)));
        g_hash_table_insert(seen, options, answer);
    }
    return GPOINTER_TO_INT(answer);
}

static Built measure_built(const RuleCase *at, BuildTest test) {
    const Run *run = at->costs->run;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Built built = {.vector_saving = MISSING};
    for (guint i = 0; i < run->functions->len; i++) {
        const Row *function = run_function(run, i);
        if (row_coverage(function) > 0 && was_built(at, function, test, seen)) {
            built.coverage += row_coverage(function);
            if (!built.hottest || row_coverage(function) > row_coverage(built.hottest))
                built.hottest = function;
        }
    }
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        /* Different threads may run different loops, so only coverage adds up. */
        double saving = row_coverage(loop) / 100 * at->costs->span * vector_saving_share(loop);
        if (!is_known(saving) || !was_built(at, loop->function, test, seen))
            continue;
        built.vector_saving = known_or(built.vector_saving, 0) + saving;
        if (!(row_get(loop, METRIC_VECTORIZATION_RATIO) < SCALAR_UNDER_PERCENT))
            built.widening_saving += saving;
    }
    return built;
}

static gboolean is_unoptimised(BuildFlags build) {
    return build.optimisation == OPTIMISATION_LOW;
}

static gboolean is_modest(BuildFlags build) {
    return build.optimisation == OPTIMISATION_MODEST;
}

static gboolean is_generic(BuildFlags build) {
    return build.generic_target;
}

gboolean check_unoptimised(const RuleCase *at, Finding *finding) {
    Built built = measure_built(at, is_unoptimised);
    if (built.coverage < at->rule->threshold ||
        !worth_saving(at, finding, built.coverage / 100 * at->costs->span))
        return FALSE;
    finding->row = built.hottest;
    finding->whole_time = TRUE;
    finding->statement = g_strdup("was built with little or no optimisation");
    finding->evidence = g_strdup_printf("Code that takes %s of the run was compiled below -O2.",
                                        percent_phrase(built.coverage).text);
    return TRUE;
}

/* A flag whose absence costs vectorization is let be where the loops are known to have nothing to gain. */
static gboolean vector_flag_matters(const RuleCase *at, Finding *finding, Built built) {
    finding->row = built.hottest;
    return built.hottest && built.coverage >= at->rule->threshold &&
           (!is_known(built.vector_saving) || worth_saving(at, finding, built.vector_saving));
}

static char *flag_evidence(Built built, const char *outlook) {
    return g_strdup_printf("Code that takes %s of the run was compiled this way. %s",
                           percent_phrase(built.coverage).text, outlook);
}

static const char *const GAIN_UNKNOWN =
    "The run has no vector figures for its loops, so the gain is unknown.";

gboolean check_modest_optimisation(const RuleCase *at, Finding *finding) {
    Built built = measure_built(at, is_modest);
    if (!vector_flag_matters(at, finding, built))
        return FALSE;
    BuildFlags build = build_flags_read(row_build_options(at->costs->run, built.hottest));
    const char *outlook = "The bound is what its loops would gain if all were fully vectorized; a flag alone "
                          "seldom gets that far.";
    if (!build.vectorizer_off) {
        finding->saving_percent = MISSING;
        outlook = build.vectorizes_little
                      ? "At -O2, GCC vectorizes only the simplest loops, whose trip counts are known."
                      : "This compiler vectorizes at -O2 already, so the gain may be small.";
    }
    if (!build.vectorizer_off && !build.vectorizes_little)
        finding->advice = "Rebuild with -O3, which unrolls and inlines more, and compare.";
    finding->statement = g_strdup("was built without -O3");
    finding->evidence = flag_evidence(built, is_known(built.vector_saving) ? outlook : GAIN_UNKNOWN);
    return TRUE;
}

gboolean check_generic_target(const RuleCase *at, Finding *finding) {
    Built built = measure_built(at, is_generic);
    if (!vector_flag_matters(at, finding, built))
        return FALSE;
    const char *outlook = "The bound is what its vectorized loops would gain from full-width vectors.";
    if (!worth_saving(at, finding, built.widening_saving)) {
        finding->saving_percent = MISSING;
        outlook = "Its loops are scalar or wait for other things, so wider vectors alone may gain little.";
    }
    finding->statement = g_strdup("was built for a generic processor");
    finding->evidence = flag_evidence(built, is_known(built.vector_saving) ? outlook : GAIN_UNKNOWN);
    return TRUE;
}

static gboolean lacks_source(const Row *loop, gconstpointer module) {
    return !loop->place.file && strcmp(loop->module, module) == 0 && row_may_be_own(loop);
}

gboolean check_debug_information(const RuleCase *at, Finding *finding) {
    const Run *run = at->costs->run;
    double coverage = 0;
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        gboolean function_has_source = loop->function && loop->function->place.file;
        if (!function_has_source && lacks_source(loop, at->module->name))
            coverage += known_or(row_coverage(loop), 0);
    }
    if (coverage < at->rule->threshold)
        return FALSE;
    finding->row = hottest_row(run->loops, lacks_source, at->module->name);
    if (finding->row && build_flags_read(row_build_options(run, finding->row)).debug)
        finding->advice = "Its flags ask for it, so profile the binary as it is before it is stripped.";
    finding->statement = g_strdup("has no debug information");
    finding->evidence = g_strdup_printf("Loops that take %s of the run have no source file or line.",
                                        percent_phrase(coverage).text);
    return TRUE;
}
