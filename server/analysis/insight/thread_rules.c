/* Rules about how a row's time is spread over threads. */
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"
#include "model/source_name.h"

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

static void advise_on_foreign_code(const RuleCase *at, Finding *finding) {
    if (row_may_be_own(at->row))
        return;
    if (at->row->kind == ROW_FUNCTION)
        trace_origins(at, finding, is_source_of, at->row, NO_THREAD);
    finding->advice = finding->origins && finding->origins->len
                          ? "This code is not yours. Share out the work of the lines that call it."
                      : is_system_module(at->row->module)
                          ? "This is system code. Find what calls it, often input, output or the first touch "
                            "of memory, and share that out."
                          : "This is a library's code. Find what calls it, and share out those calls.";
}

/* On one thread, or on one thread of each process where processes have several. */
static gboolean runs_alone(const Costs *costs, const Row *row) {
    double threads = row_get(row, METRIC_THREADS);
    return threads == 1 || (threads > 1 && threads <= costs->run->processes && 2 * threads <= costs->workers);
}

/* Whether most of the row's time is in code that a compiler outlined for the threads to share. */
static gboolean is_parallel_region(const Costs *costs, const Row *row) {
    double outlined = 0;
    for (guint i = 0; row->is_by_source && i < costs->run->functions->len; i++) {
        const Row *symbol = run_function(costs->run, i);
        if (names_openmp_body(symbol->name) && is_source_of(row, symbol))
            outlined += row_coverage(symbol);
    }
    return outlined > row_coverage(row) / 2 || (row->name && names_openmp_body(row->name));
}

/* A region in which every worker took part is unbalanced, however little the others got. */
static gboolean is_serial(const Costs *costs, const Row *row) {
    const double least_share_of_one_thread = 0.8;
    double threads = fmin(row_get(row, METRIC_THREADS), costs->workers);
    return runs_alone(costs, row) ||
           (cost_on_busiest_thread(costs, row) >=
                cost_on_mean_thread(costs, row) * threads * least_share_of_one_thread &&
            !(threads == costs->workers && is_parallel_region(costs, row)));
}

/* Then there is no schedule to change. */
static gboolean workers_are_processes(const Costs *costs) {
    return costs->run->processes >= costs->workers;
}

gboolean check_serial_section(const RuleCase *at, Finding *finding) {
    const Costs *costs = at->costs;
    if (costs->workers < at->rule->threshold ||
        !worth_saving(at, finding, saving_if_shared(costs, at->row)) || !is_serial(costs, at->row) ||
        is_left_to_category(at->row))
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
    if (is_parallel_region(costs, at->row))
        finding->advice =
            "It is in a parallel region, yet the other threads get little or none of it. Look for `single`, "
            "`master` or a loop with too few iterations, or try a dynamic schedule.";
    else if (workers_are_processes(costs))
        finding->advice =
            "Share this work among the processes, or overlap it with theirs. If it only sets up, "
            "check that it still matters in a run of real length.";
    advise_on_foreign_code(at, finding);
    return TRUE;
}

gboolean check_imbalance(const RuleCase *at, Finding *finding) {
    const Costs *costs = at->costs;
    double threads = row_get(at->row, METRIC_THREADS);
    double most = cost_on_busiest_thread(costs, at->row);
    double mean = cost_on_mean_thread(costs, at->row);
    if (!(threads > 1) || !(most >= mean * at->rule->threshold) || !(mean > 0) ||
        !worth_saving(at, finding, fmin(most - mean, saving_if_shared(costs, at->row))) ||
        is_serial(costs, at->row) || is_left_to_category(at->row))
        return FALSE;
    finding->statement =
        g_strdup_printf("takes %.1f× as long on its busiest thread as on average", most / mean);
    finding->evidence =
        g_strdup_printf("The busiest of its %.0f threads spends %s here, and the mean is about %s.%s",
                        fmin(threads, costs->workers), seconds_phrase(most).text, seconds_phrase(mean).text,
                        at->row->kind == ROW_LOOP ? " Other loops may offset this." : "");
    if (workers_are_processes(costs))
        finding->advice =
            "Split the work among the processes by its cost, not its count: try another decomposition, "
            "or smaller pieces dealt out in turn.";
    advise_on_foreign_code(at, finding);
    return TRUE;
}
