/* Rules about the time in a category, such as MPI or the kernel. */
#include <string.h>

#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"

static gboolean is_in_category(const Row *row, gconstpointer category) {
    return row_is_in_category(row, category) || g_strcmp0(row_runtime(row), category) == 0;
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
    const double least_notable_points = 2;
    if (most - least >= least_notable_points)
        g_string_append_printf(text, " Threads spend from %s to %s of their time there.",
                               percent_phrase(least).text, percent_phrase(most).text);
}

static const char *words_for(const char *category) {
    static const char *const WORDS[][2] = {
        {CATEGORY_MPI, "MPI calls"},
        {CATEGORY_OPENMP, "the OpenMP runtime"},
        {CATEGORY_TBB, "the TBB runtime"},
        {CATEGORY_PTHREAD, "locks and the thread library"},
        {CATEGORY_MEMORY, "managing memory"},
        {CATEGORY_IO, "input and output"},
        {CATEGORY_STRING, "the C library's routines for strings and blocks of memory"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (strcmp(category, WORDS[i][0]) == 0)
            return WORDS[i][1];
    return "the kernel and system libraries";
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
    if (finding->row && g_regex_match_simple("mem(cpy|move|set)", finding->row->name, G_REGEX_RAW, 0))
        finding->advice =
            "Find what copies or clears large buffers, such as temporary arrays and arguments passed "
            "by value, and work in place instead.";
    finding->statement = g_strdup_printf("takes %s of the run", percent_phrase(percent).text);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s goes to %s, not to the program's own work.",
                    run->profiled_s > 0 ? seconds_phrase(cost).text : "That", words_for(category));
    append_spread(text, run, category);
    finding->evidence = g_string_free(text, FALSE);
    return TRUE;
}

gboolean check_category(const RuleCase *at, Finding *finding) {
    if (!report_category(at, finding, run_category_percent(at->costs, at->rule->category)))
        return FALSE;
    trace_origins(at, finding, is_in_category, at->rule->category, NO_THREAD);
    return TRUE;
}

gboolean check_overhead(const RuleCase *at, Finding *finding) {
    const Run *run = at->costs->run;
    double overall = run_category_percent(at->costs, at->rule->category);
    int longest = run_longest_thread(run);
    double on_longest = longest == NO_NUMBER ? MISSING
                                             : categories_percent(run_thread(run, (guint)longest)->categories,
                                                                  at->rule->category);
    on_longest *= category_true_share(run, at->rule->category);
    if (!(on_longest > overall * 1.2))
        return check_category(at, finding);
    if (!report_category(at, finding, on_longest))
        return FALSE;
    g_free(finding->statement);
    finding->statement = g_strdup_printf("takes %s of the longest thread", percent_phrase(on_longest).text);
    trace_origins(at, finding, is_in_category, at->rule->category, (guint)longest);
    return TRUE;
}

gboolean check_unsampled_system(const RuleCase *at, Finding *finding) {
    /* A fault takes a few microseconds, so at this rate faults are much of the kernel's time. */
    const double many_faults_per_s = 100000, least_s = 0.05;
    const Run *run = at->costs->run;
    if (!(run->unsampled_system_s >= least_s && run->profiled_s > 0) ||
        !worth_saving(at, finding, run->unsampled_system_s / at->costs->workers) ||
        finding->saving_percent < at->rule->threshold)
        return FALSE;
    finding->subject = "The kernel";
    finding->whole_time = finding->is_unprofiled = TRUE;
    gboolean is_from_faults = run->page_faults >= many_faults_per_s * run->unsampled_system_s;
    finding->statement =
        g_strdup_printf("adds %s to the run%s%s", percent_phrase(finding->saving_percent).text,
                        is_from_faults ? ", with " : "",
                        is_from_faults ? count_phrase(run->page_faults, "page fault").text : "");
    finding->evidence = g_strdup_printf("The program used %s of system time in all. perf was not allowed to "
                                        "sample the kernel, so that is in no row.",
                                        seconds_phrase(run->unsampled_system_s).text);
    if (is_from_faults)
        finding->advice = "Keep large buffers and reuse them instead of allocating them again, or try huge "
                          "pages. To see the lines that fault, run `perf record -e page-faults --call-graph "
                          "dwarf --user-callchains` and import that.";
    return TRUE;
}
