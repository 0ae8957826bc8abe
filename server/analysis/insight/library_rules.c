/* Rules about the time in libraries. */
#include <string.h>

#include "analysis/insight/build_flags.h"
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"
#include "base/pattern.h"

static gboolean is_math_function(const Row *function, G_GNUC_UNUSED gconstpointer unused) {
    return code_kind(function->module, function->name) == CODE_MATH;
}

static gboolean is_own(const Row *function, G_GNUC_UNUSED gconstpointer unused) {
    return row_may_be_own(function);
}

/* Returns the loop whose calls take a third of the math library's time, or NULL. */
static const Row *main_math_caller(const RuleCase *at, double percent) {
    const Row *caller = NULL;
    double most = percent / 3;
    for (guint i = 0; at->callees && i < at->costs->run->loops->len; i++) {
        const Row *loop = run_loop(at->costs->run, i);
        if (loop->evidence && at->callees[loop->id].math >= most) {
            most = at->callees[loop->id].math;
            caller = loop;
        }
    }
    return caller;
}

gboolean check_math_library(const RuleCase *at, Finding *finding) {
    const Run *run = at->costs->run;
    double percent = 0;
    for (guint i = 0; i < run->functions->len; i++)
        if (is_math_function(run_function(run, i), NULL))
            percent += known_or(row_coverage(run_function(run, i)), 0);
    if (percent < at->rule->threshold || !worth_saving(at, finding, percent / 100 * at->costs->span))
        return FALSE;
    finding->subject = "The math library";
    finding->whole_time = TRUE;
    finding->row = hottest_row(run->functions, is_math_function, NULL);
    const Row *own = hottest_row(run->functions, is_own, NULL);
    if (own && build_flags_read(row_build_options(run, own)).fast_math)
        finding->advice =
            "Move calls whose arguments do not change out of their loops, and write small whole "
            "powers as products.";
    finding->statement = g_strdup_printf("takes %s of the run", percent_phrase(percent).text);
    finding->evidence =
        g_strdup("Time in functions such as exp, pow and sin is not counted in the loops that call them.");
    const Row *caller = main_math_caller(at, percent);
    if (caller)
        give_fix(at, finding, FAULT_MATH_CALL, caller);
    trace_origins(at, finding, is_math_function, NULL, NO_THREAD);
    return TRUE;
}

static gboolean report_module(const RuleCase *at, Finding *finding, const char *more_of_statement) {
    if (!worth_saving(at, finding, at->module->coverage / 100 * at->costs->span))
        return FALSE;
    finding->whole_time = TRUE;
    finding->row = at->hottest;
    finding->statement = g_strdup_printf("takes %s of the run%s", percent_phrase(at->module->coverage).text,
                                         more_of_statement);
    trace_origins(at, finding, is_of_module, at->module->name, NO_THREAD);
    return TRUE;
}

static Phrase module_cost_phrase(const RuleCase *at) {
    return cost_phrase(at->costs, at->module->coverage / 100 * at->costs->span);
}

/* Stands in for the rules on categories in a run that has none. */
gboolean check_system_module(const RuleCase *at, Finding *finding) {
    if (at->costs->run->categories || !is_system_module(at->module->name) || row_runtime(at->hottest) ||
        !report_module(at, finding, ""))
        return FALSE;
    gboolean is_unknown = module_kind(at->module->name) == CODE_UNKNOWN;
    if (is_unknown)
        finding->advice =
            "If the program compiles code as it runs, have it write a perf map, and profile again.";
    finding->evidence = g_strdup_printf(is_unknown ? "%s goes to code that is in no file, and has no names."
                                                   : "%s goes to system code, not to the program's own work.",
                                        module_cost_phrase(at).text);
    return TRUE;
}

static gboolean lacks_module(const Row *loop, G_GNUC_UNUSED gconstpointer unused) {
    return !*loop->module;
}

/* A run without loops lacks an input, and loops that name no module could be this one's. */
static gboolean is_unanalysed(const RuleCase *at) {
    const GPtrArray *loops = at->costs->run->loops;
    return !at->module->loops && loops->len && !hottest_row(loops, lacks_module, NULL);
}

/* Such a library's functions mean little to the program's author, so it takes stacks to say anything. */
static gboolean is_traceable_language(const RuleCase *at) {
    return module_kind(at->module->name) == CODE_LANGUAGE && at->origins;
}

gboolean check_unanalysed_module(const RuleCase *at, Finding *finding) {
    const ModuleTotal *module = at->module;
    if (!is_unanalysed(at) || row_runtime(at->hottest) || !*module->name || is_system_module(module->name) ||
        is_math_function(at->hottest, NULL) || is_traceable_language(at) ||
        !report_module(at, finding, " and has no loop analysis"))
        return FALSE;
    if (strcmp(at->hottest->name, UNKNOWN_SYMBOL) == 0)
        finding->advice =
            "Its code has no names. Use a build that is not stripped, or install its debug symbols, "
            "and profile again.";
    finding->evidence =
        g_strdup_printf("None of the run's loops is in it, so the loop findings and the what-if "
                        "figures leave out %s.",
                        module_cost_phrase(at).text);
    return TRUE;
}

gboolean check_numerical_library(const RuleCase *at, Finding *finding) {
    if (module_kind(at->module->name) != CODE_NUMERICAL || is_unanalysed(at) ||
        !report_module(at, finding, ""))
        return FALSE;
    finding->evidence =
        g_strdup_printf("%s goes to linear algebra or transforms. How the library is built and "
                        "called matters more than its loops.",
                        module_cost_phrase(at).text);
    return TRUE;
}

gboolean check_language_library(const RuleCase *at, Finding *finding) {
    const char *name = at->module->name;
    if (!is_traceable_language(at))
        return FALSE;
    if (any_pattern_matches(PATTERNS("libgfortran*", "libifcore*", "libflang*", "libFortran*", "libnvf*"),
                            name))
        finding->advice =
            "See what its callers ask of it. Give MATMUL to a tuned BLAS. Write CSHIFT, RESHAPE or PACK as a "
            "loop that needs no copy, pass contiguous arrays, and write numbers in binary.";
    if (!report_module(at, finding, ""))
        return FALSE;
    finding->evidence = g_strdup_printf(
        "%s goes to the compiler's own library, and is not counted in the loops that call it.",
        module_cost_phrase(at).text);
    return TRUE;
}
