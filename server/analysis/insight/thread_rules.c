/* Rules about how a row's time is spread over threads. */
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"
#include "model/source_name.h"

static const char *const SYSTEM_ADVICE = "This is system code. Find what calls it, often input, output or "
                                         "the first touch of memory, and share that among the threads.";

/* Waiting, and the kernel's scattered functions, are each reported whole by a rule on their category. */
static gboolean is_left_to_category(const Row *row) {
    return row_runtime(row) || (module_kind(row->module) == CODE_KERNEL &&
                                categories_percent(row->categories, CATEGORY_SYSTEM) >= 50);
}

static gboolean is_source_of(const Row *function, gconstpointer data) {
    const Row *row = data;
    if (g_strcmp0(function->module, row->module) != 0)
        return FALSE;
    g_autofree char *name = source_name_shown(source_name(row->module, row->name));
    return g_str_equal(function->name, name) || g_str_equal(function->name, row->name);
}

static void advise_on_system_code(const RuleCase *at, Finding *finding) {
    if (!is_system_module(at->row->module))
        return;
    if (at->row->kind == ROW_FUNCTION)
        trace_origins(at, finding, is_source_of, at->row, NO_THREAD);
    finding->advice = finding->origins && finding->origins->len
                          ? "This is system code. Share the work of the lines that call it among the threads."
                          : SYSTEM_ADVICE;
}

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
        !worth_saving(at, finding, saving_if_shared(costs, at->row)) || is_left_to_category(at->row))
        return FALSE;
    double most = cost_on_busiest_thread(costs, at->row), threads = row_get(at->row, METRIC_THREADS);
    finding->covers_loops = TRUE;
    if (threads > 1 && runs_alone(costs, at->row))
        finding->statement = g_strdup_printf("runs for %s on %.0f threads out of %.0f",
                                             seconds_phrase(most).text, threads, costs->workers);
    else
        finding->statement = g_strdup_printf("runs for %s on one thread out of %.0f",
                                             seconds_phrase(most).text, costs->workers);
    double percent = 100 * most / costs->span, coverage = row_coverage(at->row);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "That is %s of the run's %s.", percent_phrase(percent).text,
                    seconds_phrase(costs->span).text);
    if (percent > 1.25 * coverage)
        g_string_append_printf(text,
                               " Its coverage is only %s, because coverage spreads it over all threads.",
                               percent_phrase(coverage).text);
    finding->evidence = g_string_free(text, FALSE);
    advise_on_system_code(at, finding);
    return TRUE;
}

gboolean check_imbalance(const RuleCase *at, Finding *finding) {
    const Costs *costs = at->costs;
    double threads = row_get(at->row, METRIC_THREADS);
    double most = cost_on_busiest_thread(costs, at->row);
    double mean = cost_on_mean_thread(costs, at->row);
    if (!(threads > 1) || is_serial(costs, at->row) || !(most >= mean * at->rule->threshold) || !(mean > 0) ||
        !worth_saving(at, finding, fmin(most - mean, saving_if_shared(costs, at->row))) ||
        is_left_to_category(at->row))
        return FALSE;
    finding->statement =
        g_strdup_printf("takes %.1f× as long on its busiest thread as on average", most / mean);
    finding->evidence =
        g_strdup_printf("The busiest of its %.0f threads spends %s here, and the mean is about %s.%s",
                        fmin(threads, costs->workers), seconds_phrase(most).text, seconds_phrase(mean).text,
                        at->row->kind == ROW_LOOP ? " Other loops may offset this." : "");
    advise_on_system_code(at, finding);
    return TRUE;
}
