#include "analysis/insight/costs.h"

#include <string.h>

/* A thread with less of the longest thread's time than this is a helper, such as MPI's progress thread. */
#define WORKER_LEAST_SHARE 0.01

static const char *const RUNTIMES[] = {CATEGORY_MPI, CATEGORY_OPENMP, CATEGORY_TBB, CATEGORY_PTHREAD};

/* For sources that give no categories. */
static const char *const RUNTIME_MODULES[][2] = {
    {"libmpi", CATEGORY_MPI},         {"libopen-pal", CATEGORY_MPI}, {"libfabric", CATEGORY_MPI},
    {"libucp", CATEGORY_MPI},         {"libuct", CATEGORY_MPI},      {"libpsm", CATEGORY_MPI},
    {"mca_", CATEGORY_MPI},           {"libgomp", CATEGORY_OPENMP},  {"libomp", CATEGORY_OPENMP},
    {"libiomp", CATEGORY_OPENMP},     {"libnvomp", CATEGORY_OPENMP}, {"libtbb", CATEGORY_TBB},
    {"libpthread", CATEGORY_PTHREAD},
};

const char *row_runtime(const Row *row) {
    const Row *owner = row->function ? row->function : row;
    for (size_t i = 0; i < G_N_ELEMENTS(RUNTIMES); i++)
        if (categories_percent(owner->categories, RUNTIMES[i]) >= 50)
            return RUNTIMES[i];
    for (size_t i = 0; i < G_N_ELEMENTS(RUNTIME_MODULES); i++)
        if (g_str_has_prefix(row->module, RUNTIME_MODULES[i][0]))
            return RUNTIME_MODULES[i][1];
    return NULL;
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
    mean = known_or(mean, threads > 1 ? share * MAX(costs->workers, threads) / threads : share);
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
    return fmax(held - even, 0);
}

static double thread_waiting(const Thread *thread) {
    double percent = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(RUNTIMES); i++)
        percent += categories_percent(thread->categories, RUNTIMES[i]);
    return percent / 100 * thread->time_s;
}

static void measure_threads(Costs *costs, const Thread *longest) {
    double work = 0;
    costs->workers = 0;
    for (guint i = 0; i < costs->run->thread_list->len; i++) {
        const Thread *thread = run_thread(costs->run, i);
        if (thread->time_s >= longest->time_s * WORKER_LEAST_SHARE) {
            costs->workers++;
            work += thread->time_s - thread_waiting(thread);
        }
    }
    costs->longest_waiting = thread_waiting(longest);
    costs->balanced_span = work / costs->workers / longest->time_s * costs->span;
}

static double most_threads(const GPtrArray *rows) {
    double most = 1;
    for (guint i = 0; i < rows->len; i++)
        most = fmax(most, row_get(g_ptr_array_index(rows, i), METRIC_THREADS));
    return most;
}

Costs costs_of_run(const Run *run) {
    Costs costs = {run, run->profiled_s > 0 ? run->profiled_s : 100, run->threads, MISSING, MISSING};
    int longest = run_longest_thread(run);
    if (longest != NO_NUMBER)
        measure_threads(&costs, run_thread(run, (guint)longest));
    else if (!(costs.workers >= 1))
        costs.workers = fmax(most_threads(run->functions), most_threads(run->loops));
    return costs;
}

double run_category_percent(const Run *run, const char *category) {
    if (run->categories)
        return categories_percent(run->categories, category);
    double percent = 0;
    for (guint i = 0; i < run->functions->len; i++)
        if (g_strcmp0(row_runtime(run_function(run, i)), category) == 0)
            percent += known_or(row_coverage(run_function(run, i)), 0);
    return percent;
}

static int largest_module_first(gconstpointer a, gconstpointer b) {
    const ModuleCost *left = a, *right = b;
    return (left->coverage < right->coverage) - (left->coverage > right->coverage);
}

GArray *module_costs(const Run *run) {
    GArray *modules = g_array_new(FALSE, FALSE, sizeof(ModuleCost));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* positions from 1 */
    for (guint i = 0; i < run->functions->len; i++) {
        const Row *function = run_function(run, i);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, function->module));
        if (!place) {
            ModuleCost added = {.name = function->module, .hottest = function};
            place = g_array_append_val(modules, added)->len;
            g_hash_table_insert(places, (gpointer)function->module, GUINT_TO_POINTER(place));
        }
        ModuleCost *module = &g_array_index(modules, ModuleCost, place - 1);
        module->coverage += known_or(row_coverage(function), 0);
        if (row_coverage(function) > known_or(row_coverage(module->hottest), 0))
            module->hottest = function;
    }
    for (guint i = 0; i < run->loops->len; i++) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, run_loop(run, i)->module));
        if (place)
            g_array_index(modules, ModuleCost, place - 1).loops++;
    }
    g_array_sort(modules, largest_module_first);
    return modules;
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
