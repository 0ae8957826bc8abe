/* Rules about how a module was compiled. */
#include <string.h>

#include "analysis/insight/build_flags.h"
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"

typedef gboolean (*BuildTest)(BuildFlags build);

/* The part of a module that was built in one way. */
typedef struct {
    double coverage;
    double vector_saving; /* of its loops; MISSING if none has vector figures */
    const Row *hottest;
} Built;

static const char *options_of(const Run *run, const Row *function) {
    if (function->compile_options || !run->executable)
        return function->compile_options;
    const char *slash = strrchr(run->executable, '/');
    gboolean in_executable = strcmp(slash ? slash + 1 : run->executable, function->module) == 0;
    return in_executable ? run->flags : NULL;
}

/* Long command lines are shared by many functions, so each is read once and its answer kept in `seen`. */
static gboolean was_built(const RuleCase *at, const Row *function, BuildTest test, GHashTable *seen) {
    if (!function || strcmp(function->module, at->module->name) != 0 || row_runtime(function))
        return FALSE;
    gpointer options = (gpointer)options_of(at->costs->run, function), answer;
    if (!g_hash_table_lookup_extended(seen, options, NULL, &answer)) {
        answer = GINT_TO_POINTER(test(build_flags_read(options)));
        g_hash_table_insert(seen, options, answer);
    }
    return GPOINTER_TO_INT(answer);
}

static Built measure_built(const RuleCase *at, BuildTest test) {
    const Run *run = at->costs->run;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Built built = {0, MISSING, NULL};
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
        double saving = row_coverage(loop) / 100 * at->costs->span * vector_saving_share(loop);
        if (is_known(saving) && was_built(at, loop->function, test, seen))
            built.vector_saving = known_or(built.vector_saving, 0) + saving;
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

/* For flags whose absence costs vectorization. */
static gboolean check_vector_flag(const RuleCase *at, Finding *finding, BuildTest test,
                                  const char *statement) {
    Built built = measure_built(at, test);
    gboolean has_bound = is_known(built.vector_saving);
    if (!built.hottest || built.coverage < at->rule->threshold ||
        (has_bound && !worth_saving(at, finding, built.vector_saving)))
        return FALSE;
    finding->row = built.hottest;
    finding->statement = g_strdup(statement);
    finding->evidence = g_strdup_printf(
        "Code that takes %s of the run was compiled this way. %s", percent_phrase(built.coverage).text,
        has_bound ? "The bound is what its loops would gain if all were fully vectorized; a flag alone "
                    "seldom gets that far."
                  : "The run has no vector figures for its loops, so the gain is unknown.");
    return TRUE;
}

gboolean check_modest_optimisation(const RuleCase *at, Finding *finding) {
    if (!check_vector_flag(at, finding, is_modest, "was built without -O3"))
        return FALSE;
    if (!build_flags_read(options_of(at->costs->run, finding->row)).vectorizer_off) {
        finding->saving_percent = MISSING;
        g_free(finding->evidence);
        finding->evidence =
            g_strdup("Recent compilers vectorize simple loops at -O2 already, so the gain may be small.");
    }
    return TRUE;
}

gboolean check_generic_target(const RuleCase *at, Finding *finding) {
    return check_vector_flag(at, finding, is_generic, "was built for a generic processor");
}

static gboolean lacks_source(const Row *loop, gconstpointer module) {
    return !loop->place.file && strcmp(loop->module, module) == 0 && !row_runtime(loop) &&
           !is_system_module(module);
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
    finding->statement = g_strdup("has no debug information");
    finding->evidence = g_strdup_printf("Loops that take %s of the run have no source file or line.",
                                        percent_phrase(coverage).text);
    return TRUE;
}
