/* Rules about how the run's time is spread over threads, categories and modules. */
#include <string.h>

#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"

static const char *const SYSTEM_ADVICE = "This is system code. Find what calls it, often input, output or "
                                         "the first touch of memory, and share that among the threads.";

/* On one thread, or on one thread of each process where processes have several. */
static gboolean runs_alone(const Costs *costs, const Row *row) {
    double threads = row_get(row, METRIC_THREADS);
    return threads == 1 || (threads > 1 && threads <= costs->run->processes && 2 * threads <= costs->workers);
}

static gboolean is_serial(const Costs *costs, const Row *row) {
    const double least_share_of_one_thread = 0.8;
    double total = cost_on_mean_thread(costs, row) * fmin(row_get(row, METRIC_THREADS), costs->workers);
    return runs_alone(costs, row) || cost_on_busiest_thread(costs, row) >= total * least_share_of_one_thread;
}

gboolean check_serial_section(const RuleCase *at, Finding *finding) {
    const Costs *costs = at->costs;
    if (costs->workers < at->rule->threshold || !is_serial(costs, at->row) ||
        !worth_saving(at, finding, saving_if_shared(costs, at->row)) || row_runtime(at->row))
        return FALSE;
    double most = cost_on_busiest_thread(costs, at->row), threads = row_get(at->row, METRIC_THREADS);
    finding->covers_loops = TRUE;
    finding->advice = is_system_module(at->row->module) ? SYSTEM_ADVICE : finding->advice;
    if (threads > 1 && runs_alone(costs, at->row))
        finding->statement = g_strdup_printf("runs for %s on %.0f threads out of %.0f",
                                             seconds_phrase(most).text, threads, costs->workers);
    else
        finding->statement = g_strdup_printf("runs for %s on one thread out of %.0f",
                                             seconds_phrase(most).text, costs->workers);
    finding->evidence = g_strdup_printf(
        "That is %s of the run's %s. Its coverage is only %s, because coverage spreads it over all threads.",
        percent_phrase(100 * most / costs->span).text, seconds_phrase(costs->span).text,
        percent_phrase(row_coverage(at->row)).text);
    return TRUE;
}

gboolean check_imbalance(const RuleCase *at, Finding *finding) {
    const Costs *costs = at->costs;
    double threads = row_get(at->row, METRIC_THREADS);
    double most = cost_on_busiest_thread(costs, at->row);
    double mean = cost_on_mean_thread(costs, at->row);
    if (!(threads > 1) || is_serial(costs, at->row) || !(most >= mean * at->rule->threshold) || !(mean > 0) ||
        !worth_saving(at, finding, fmin(most - mean, saving_if_shared(costs, at->row))) ||
        row_runtime(at->row))
        return FALSE;
    finding->advice = is_system_module(at->row->module) ? SYSTEM_ADVICE : finding->advice;
    finding->statement =
        g_strdup_printf("takes %.1f× as long on its busiest thread as on average", most / mean);
    finding->evidence =
        g_strdup_printf("The busiest of its %.0f threads spends %s here, and the mean is about %s.%s",
                        fmin(threads, costs->workers), seconds_phrase(most).text, seconds_phrase(mean).text,
                        at->row->kind == ROW_LOOP ? "  Other loops may offset this." : "");
    return TRUE;
}

static gboolean is_in_category(const Row *row, gconstpointer category) {
    if (strcmp(category, CATEGORY_PTHREAD) != 0 && categories_percent(row->categories, category) >= 50)
        return TRUE;
    return g_strcmp0(row_runtime(row), category) == 0;
}

/* Appends how far the threads differ in their share of `category`. */
static void append_spread(GString *text, const Run *run, const char *category) {
    double least = MISSING, most = MISSING;
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        if (thread->time_s >= run->profiled_s / 10) {
            least = fmin(least, categories_percent(thread->categories, category));
            most = fmax(most, categories_percent(thread->categories, category));
        }
    }
    if (most > least)
        g_string_append_printf(text, " Threads spend from %s to %s of their time there.",
                               percent_phrase(least).text, percent_phrase(most).text);
}

static gboolean report_category(const RuleCase *at, Finding *finding, double percent) {
    const Run *run = at->costs->run;
    const char *category = at->rule->category;
    double cost = percent / 100 * at->costs->span;
    if (!(percent >= at->rule->threshold) || !worth_saving(at, finding, cost))
        return FALSE;
    finding->subject = category;
    finding->whole_time = TRUE;
    finding->row = hottest_row(run->functions, is_in_category, category);
    finding->statement = g_strdup_printf("takes %s of the run", percent_phrase(percent).text);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s goes to %s calls, not to the program's own work.",
                    cost_phrase(at->costs, cost).text, category);
    append_spread(text, run, category);
    finding->evidence = g_string_free(text, FALSE);
    return TRUE;
}

gboolean check_waiting(const RuleCase *at, Finding *finding) {
    return report_category(at, finding, run_category_percent(at->costs, at->rule->category));
}

gboolean check_overhead(const RuleCase *at, Finding *finding) {
    const Run *run = at->costs->run;
    double overall = run_category_percent(at->costs, at->rule->category);
    int longest = run_longest_thread(run);
    double on_longest = longest == NO_NUMBER ? MISSING
                                             : categories_percent(run_thread(run, (guint)longest)->categories,
                                                                  at->rule->category);
    if (!(on_longest > overall * 1.2))
        return report_category(at, finding, overall);
    if (!report_category(at, finding, on_longest))
        return FALSE;
    g_free(finding->statement);
    finding->statement = g_strdup_printf("takes %s of the longest thread", percent_phrase(on_longest).text);
    return TRUE;
}

/* By its library or, where that is linked statically, by its name. */
static gboolean is_math_function(const Row *function, G_GNUC_UNUSED gconstpointer unused) {
    static const char *const MODULES[] = {"libm.so", "libm-",  "libmvec", "libamath",
                                          "libalm",  "libimf", "libsvml", NULL};
    static const char *const NAMES[] = {"__libm_", "__svml_", "__ieee754_", NULL};
    return starts_with_any(function->module, MODULES) || starts_with_any(function->name, NAMES);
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
    finding->statement = g_strdup_printf("takes %s of the run", percent_phrase(percent).text);
    finding->evidence =
        g_strdup("Time in functions such as exp, pow and sin is not counted in the loops that call them.");
    return TRUE;
}

/* Stands in for the rules on categories in a run that has none. */
gboolean check_system_module(const RuleCase *at, Finding *finding) {
    const ModuleCost *module = at->module;
    double cost = module->coverage / 100 * at->costs->span;
    if (at->costs->run->categories || !is_system_module(module->name) || row_runtime(module->hottest) ||
        !worth_saving(at, finding, cost))
        return FALSE;
    finding->whole_time = TRUE;
    finding->row = module->hottest;
    finding->statement = g_strdup_printf("takes %s of the run", percent_phrase(module->coverage).text);
    finding->evidence = g_strdup_printf("%s goes to system code, not to the program's own work.",
                                        cost_phrase(at->costs, cost).text);
    return TRUE;
}

static gboolean lacks_module(const Row *loop, G_GNUC_UNUSED gconstpointer unused) {
    return !*loop->module;
}

gboolean check_unanalysed_module(const RuleCase *at, Finding *finding) {
    const ModuleCost *module = at->module;
    double cost = module->coverage / 100 * at->costs->span;
    /* A run without loops lacks an input, and loops that name no module could be this one's. */
    if (module->loops || !at->costs->run->loops->len ||
        hottest_row(at->costs->run->loops, lacks_module, NULL) || row_runtime(module->hottest) ||
        !*module->name || is_system_module(module->name) || is_math_function(module->hottest, NULL) ||
        !worth_saving(at, finding, cost))
        return FALSE;
    finding->whole_time = TRUE;
    finding->row = module->hottest;
    finding->statement = g_strdup_printf("takes %s of the run and has no loop analysis",
                                         percent_phrase(module->coverage).text);
    finding->evidence = g_strdup_printf("None of the run's %u loops is in it, so the loop findings and the "
                                        "what-if figures leave out %s.",
                                        at->costs->run->loops->len, cost_phrase(at->costs, cost).text);
    return TRUE;
}
