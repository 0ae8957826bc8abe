#include "analysis/insight/costs.h"

#include <string.h>

#include "model/stacks.h"

/* A thread with under this share of the longest thread's time, and little of it in the program's own code, is
 * a helper, such as MPI's progress thread. */
#define WORKER_LEAST_SHARE 0.01
#define WORKER_LEAST_APPLICATION_PERCENT 25
/* Under this share, another process's main thread is a launcher or a shell, whatever code it runs. */
#define PROCESS_LEAST_SHARE 0.1

static const char *const RUNTIMES[RUNTIME_COUNT] = {CATEGORY_MPI, CATEGORY_OPENMP, CATEGORY_TBB,
                                                    CATEGORY_PTHREAD};

gboolean is_system_module(const char *name) {
    CodeKind kind = module_kind(name);
    return kind == CODE_UNKNOWN || kind == CODE_KERNEL || kind == CODE_SYSTEM || kind == CODE_C_LIBRARY ||
           kind == CODE_PTHREAD;
}

static const char *kind_runtime(CodeKind kind) {
    return kind_is_runtime(kind) ? kind_category(kind) : NULL;
}

const char *module_runtime(const char *name) {
    return kind_runtime(module_kind(name));
}

/* A kind shows at the start of a name. A name can be very long, and each rule asks of every row. */
static CodeKind row_code_kind(const Row *row) {
    guint8 known = __atomic_load_n(&row->known_kind, __ATOMIC_RELAXED);
    if (known)
        return (CodeKind)(known - 1);
    char module[128], name[128];
    g_snprintf(module, sizeof module, "%.*s", (int)sizeof module - 1, row->module);
    g_snprintf(name, sizeof name, "%.*s", (int)sizeof name - 1, row->name ? row->name : "");
    CodeKind kind = code_kind(module, row->name ? name : NULL);
    __atomic_store_n(&((Row *)row)->known_kind, (guint8)(kind + 1), __ATOMIC_RELAXED);
    return kind;
}

/* A report's categories can be wrong: ONE View files a routine by its name, and all that a spawned thread
 * does under Pthread. */
static gboolean is_misfiled(const Row *function, const char *category) {
    if (!kind_may_be_own(row_code_kind(function)))
        return FALSE;
    const char *file = function->place.file;
    return g_str_equal(category, CATEGORY_PTHREAD) ||
           (file && !g_str_has_prefix(file, "/usr/") && module_kind(function->module) == CODE_PROGRAM);
}

gboolean row_is_in_category(const Row *row, const char *category) {
    const Row *owner = row->function ? row->function : row;
    return categories_percent(owner->categories, category) >= 50 && !is_misfiled(owner, category);
}

const char *row_runtime(const Row *row) {
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        if (row_is_in_category(row, RUNTIMES[i]))
            return RUNTIMES[i];
    const Row *owner = row->function ? row->function : row;
    return owner->categories ? module_runtime(row->module) : kind_runtime(row_code_kind(row));
}

gboolean row_may_be_own(const Row *row) {
    gboolean is_unknown = !row->place.file && row->name &&
                          (g_str_equal(row->name, UNKNOWN_SYMBOL) || g_str_has_prefix(row->name, "Unknown "));
    return !is_unknown && kind_may_be_own(row_code_kind(row)) && !row_runtime(row);
}

gboolean category_is_waiting(const char *category) {
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        if (g_str_equal(category, RUNTIMES[i]))
            return TRUE;
    return FALSE;
}

double category_true_share(const Run *run, const char *category) {
    double all = 0, own = 0;
    for (guint i = 0; i < run->functions->len; i++) {
        const Row *function = run_function(run, i);
        double share =
            known_or(row_coverage(function) * categories_percent(function->categories, category), 0);
        all += share;
        own += share > 0 && is_misfiled(function, category) ? share : 0;
    }
    return all > 0 ? 1 - own / all : 1;
}

double row_coverage(const Row *row) {
    if (row->kind == ROW_FUNCTION)
        return row_get(row, METRIC_COVERAGE);
    return known_or(row_get(row, METRIC_SELF_COVERAGE), row_get(row, METRIC_COVERAGE));
}

static double row_figure(const Row *row, MetricId inclusive) {
    return row_get(row, row->kind == ROW_LOOP ? metric_own(inclusive) : inclusive);
}

double cost_on_busiest_thread(const Costs *costs, const Row *row) {
    double most = row_figure(row, METRIC_MAX_TIME);
    /* No thread runs for longer than the longest, give or take rounding. */
    return most <= costs->run->profiled_s * 1.05 ? MIN(most, costs->span) : MISSING;
}

double cost_on_mean_thread(const Costs *costs, const Row *row) {
    double most = cost_on_busiest_thread(costs, row);
    double threads = row_get(row, METRIC_THREADS);
    double share = row_coverage(row) / 100 * costs->span;
    if (!is_known(most))
        return share;
    if (threads == 1)
        return most;
    double mean = known_or(row_figure(row, METRIC_MEAN_TIME), most / row_get(row, METRIC_SPEEDUP_BALANCED));
    /* Helper threads that pass through the row would water the mean down. */
    mean = known_or(mean * fmax(threads / costs->workers, 1), share * fmax(costs->workers / threads, 1));
    return fmin(mean, most);
}

double saving_if_shared(const Costs *costs, const Row *row) {
    double most = cost_on_busiest_thread(costs, row);
    double threads = known_or(row_get(row, METRIC_THREADS), costs->workers);
    if (!is_known(most))
        return MISSING;
    /* The run is only held up for as long as its longest thread is in the row, or waits. */
    double held = fmin(most, row_figure(row, METRIC_LONGEST_TIME) + costs->longest_waiting);
    double even = cost_on_mean_thread(costs, row) * fmin(threads / costs->workers, 1);
    /* Threads that are busy with other work cannot take this on. */
    double slack = fmax(costs->span, costs->run->wall_s) - costs->balanced_span;
    return fmax(fmin(held - even, slack), 0);
}

double thread_waiting(const Costs *costs, const Thread *thread) {
    double percent = 0;
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        percent += categories_percent(thread->categories, RUNTIMES[i]) * costs->true_shares[i];
    return percent / 100 * thread->time_s;
}

gboolean thread_is_worker(const Thread *thread, const Thread *longest) {
    gboolean leads_another_process =
        g_strcmp0(thread->name, thread->process) == 0 && g_strcmp0(thread->process, longest->process) != 0;
    if (leads_another_process && thread->time_s < longest->time_s * PROCESS_LEAST_SHARE)
        return FALSE;
    double application = categories_percent(thread->categories, CATEGORY_APPLICATION);
    return thread->time_s >= longest->time_s * WORKER_LEAST_SHARE ||
           (thread->time_s > 0 && application >= WORKER_LEAST_APPLICATION_PERCENT);
}

static void measure_threads(Costs *costs, const Thread *longest) {
    double work = 0;
    costs->workers = 0;
    for (guint i = 0; i < costs->run->thread_list->len; i++) {
        const Thread *thread = run_thread(costs->run, i);
        if (thread_is_worker(thread, longest)) {
            costs->workers++;
            work += thread->time_s - thread_waiting(costs, thread);
        }
    }
    /* A thread that sleeps while it waits is not sampled, so that time shows only in the wall time. */
    costs->longest_waiting = thread_waiting(costs, longest) + fmax(costs->run->wall_s - longest->time_s, 0);
    costs->balanced_span = work / costs->workers / longest->time_s * costs->span;
}

Costs costs_of_run(const Run *run) {
    Costs costs = {.run = run,
                   .span = run->profiled_s > 0 ? run->profiled_s : 100,
                   .workers = fmax(run->threads, 1),
                   .longest_waiting = MISSING,
                   .balanced_span = MISSING};
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        costs.true_shares[i] = category_true_share(run, RUNTIMES[i]);
    int longest = run_longest_thread(run);
    if (longest != NO_NUMBER)
        measure_threads(&costs, run_thread(run, (guint)longest));
    return costs;
}

const Run *run_as_written(const Costs *costs) {
    return costs->source && run_has_inlining(costs->run) ? costs->source : costs->run;
}

void costs_follow_threads(Costs *costs) {
    /* Only times by thread can bound the sum of what is costed by threads. */
    if (costs->workers > 1)
        costs->costing =
            rows_have(costs->run->loops, metric_own(METRIC_LONGEST_TIME)) ? COST_BY_THREADS : COST_CAPPED;
}

const Row *row_in_source(const Costs *costs, const Row *row) {
    return row && row->kind == ROW_LOOP ? run_loop(run_as_written(costs), row->id - 1) : row;
}

double run_category_percent(const Costs *costs, const char *category) {
    const Run *run = costs->run;
    if (run->categories)
        return categories_percent(run->categories, category) * category_true_share(run, category);
    double percent = 0;
    for (guint i = 0; i < run->functions->len; i++)
        if (g_strcmp0(row_runtime(run_function(run, i)), category) == 0)
            percent += known_or(row_coverage(run_function(run, i)), 0);
    return percent;
}

const Row *hottest_row(const GPtrArray *rows, RowTest wanted, gconstpointer data) {
    const Row *hottest = NULL;
    double most = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        if (row_coverage(row) > most && (!wanted || wanted(row, data))) {
            hottest = row;
            most = row_coverage(row);
        }
    }
    return hottest;
}

gboolean rows_have(const GPtrArray *rows, MetricId metric) {
    for (guint i = 0; i < rows->len; i++)
        if (is_known(row_get(g_ptr_array_index(rows, i), metric)))
            return TRUE;
    return FALSE;
}
