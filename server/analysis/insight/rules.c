/* What the rules share. */
#include "analysis/insight/rules.h"

#include <string.h>

#include "analysis/insight/ranking.h"
#include "analysis/insight/wording.h"
#include "analysis/names/label.h"
#include "base/pattern.h"

#define MOST_ORIGINS 5
#define LEAST_ORIGIN_SHARE 0.03
#define LEADING_ORIGIN_SHARE 0.3
#define NEARLY_ALL 0.97

gboolean worth_saving(const RuleCase *at, Finding *finding, double cost) {
    finding->saving_percent = 100 * cost / at->costs->span;
    return finding->saving_percent >= (finding->fix ? LEAST_PART_PERCENT : LEAST_SAVING_PERCENT);
}

gboolean loop_saves(const RuleCase *at, Finding *finding, double share) {
    return worth_saving(at, finding, cost_on_mean_thread(at->costs, at->row) * (share > 1 ? 1 : share)) &&
           row_may_be_own(at->row);
}

GString *begin_loop_evidence(const RuleCase *at, double cost) {
    GString *text = g_string_new("It takes ");
    g_string_append(text, cost_phrase(at->costs, cost).text);
    if (at->costs->workers > 1 && at->costs->run->profiled_s > 0 && row_get(at->row, METRIC_THREADS) > 0)
        g_string_append(text, row_get(at->row, METRIC_THREADS) == 1 ? " on one thread" : " per thread");
    return g_string_append_c(text, '.');
}

const Fix *give_fix(const RuleCase *at, Finding *finding, LoopFault fault, const Row *loop) {
    const Fix *fix = fix_for(fault, at->costs->run, loop);
    finding->advice = finding->written_advice = fix_advice(fix, at->costs->run, loop);
    finding->risk = fix->risk;
    if (loop == at->row)
        finding->fix = fix;
    return fix;
}

/* Whether the finding's subject is that call. Where a category is nearly all one call, it becomes so. */
static gboolean is_one_call(const RuleCase *at, Finding *finding, const char *call) {
    if (!finding->subject) {
        g_autofree char *label = row_label(finding->row);
        return g_str_equal(label, call);
    }
    /* A call into stripped code has its library's name, and that library takes more than the category. */
    if (strstr(call, ".so"))
        return g_str_equal(finding->subject, call);
    double share = 0;
    for (guint i = 0; i < finding->origins->len; i++) {
        const TimeOrigin *origin = &g_array_index(finding->origins, TimeOrigin, i);
        share += g_str_equal(origin->call, call) ? origin->share : 0;
    }
    const char *category = at->rule->category;
    const TimeOrigin *first = &g_array_index(finding->origins, TimeOrigin, 0);
    if (share < NEARLY_ALL || first->share < LEAST_ORIGIN_SHARE || !category ||
        category_is_waiting(category) || g_str_equal(category, CATEGORY_SYSTEM) ||
        !g_str_equal(first->call, call))
        return FALSE;
    finding->subject = first->call;
    return TRUE;
}

static guint hash_caller(gconstpointer origin) {
    return g_direct_hash(((const TimeOrigin *)origin)->caller);
}

static gboolean is_same_call_and_caller(gconstpointer a, gconstpointer b) {
    const TimeOrigin *left = a, *right = b;
    return left->caller == right->caller && g_str_equal(left->call, right->call);
}

/* Returns the first origin or, if that is small, the function whose lines have most in one call, as an origin
 * without a line. */
static TimeOrigin leading_origin(const GArray *origins) {
    TimeOrigin lead = origins->len ? g_array_index(origins, TimeOrigin, 0) : (TimeOrigin){0};
    if (lead.share >= LEADING_ORIGIN_SHARE)
        return lead;
    g_autoptr(GHashTable) sums = g_hash_table_new_full(hash_caller, is_same_call_and_caller, g_free, NULL);
    for (guint i = 0; i < origins->len; i++) {
        const TimeOrigin *origin = &g_array_index(origins, TimeOrigin, i);
        TimeOrigin *sum = g_hash_table_lookup(sums, origin);
        if (sum)
            sum->share += origin->share;
        else
            g_hash_table_add(sums, sum = g_memdup2(origin, sizeof *origin));
        lead = sum->share > lead.share ? *sum : lead;
    }
    lead.file = NULL;
    return lead;
}

static double share_in_openmp(const GArray *origins) {
    double share = 0;
    for (guint i = 0; i < origins->len; i++) {
        const TimeOrigin *origin = &g_array_index(origins, TimeOrigin, i);
        share += origin->calls_openmp ? origin->share : 0;
    }
    return share;
}

void trace_origins(const RuleCase *at, Finding *finding, RowTest wanted, gconstpointer data, guint thread) {
    if (!at->origins)
        return;
    GArray *origins = finding->origins = origins_of(at->origins, wanted, data, thread);
    const TimeOrigin lead = leading_origin(origins), *first = &lead;
    gboolean names_call = origins->len && is_one_call(at, finding, first->call);
    /* The list is about to lose its tail, which may hold the leading function's call. */
    g_autofree char *call = g_strdup(first->call);
    gboolean is_from_openmp =
        g_strcmp0(at->rule->category, CATEGORY_SYSTEM) == 0 && share_in_openmp(origins) > 0.5;
    guint count = 0;
    while (count < MIN(origins->len, MOST_ORIGINS) &&
           g_array_index(origins, TimeOrigin, count).share >= LEAST_ORIGIN_SHARE)
        count++;
    g_array_set_size(origins, count);
    if (is_from_openmp)
        finding->advice =
            "The OpenMP runtime spends this on putting threads to sleep and waking them. Merge short "
            "parallel regions or, if each thread has a core, set OMP_WAIT_POLICY=active.";
    if (!count || first->share < LEADING_ORIGIN_SHARE)
        return;
    g_autofree char *statement = finding->statement, *label = origin_label(first);
    Phrase share = first->share >= 0.995 ? (Phrase){"all"} : percent_phrase(100 * first->share);
    finding->origin_at = strlen(statement);
    if (names_call)
        finding->statement = g_strdup_printf("%s, %s of it from %s", statement, share.text, label);
    else
        finding->statement =
            g_strdup_printf("%s, %s of it in %s from %s", statement, share.text, call, label);
    if (g_str_equal(call, PAGE_FAULTS))
        finding->advice =
            "That code is the first to touch freshly allocated memory. Keep the buffer and reuse it "
            "or, if it is allocated only once, try huge pages.";
    else if (any_pattern_matches(
                 PATTERNS("*alloc", "*free", "*memalign", "operator new*", "operator delete*"), call))
        finding->advice = "Allocate once, outside the loop that reaches that code, and reuse the memory.";
    else if (any_pattern_matches(PATTERNS("MPI_Init*", "MPI_Finalize"), call))
        finding->advice = "Starting and ending MPI is paid once, and includes waiting for the last rank. "
                          "Check that it still matters in a run of real length.";
    else if (any_pattern_matches(PATTERNS("*memcpy*", "*memmove*", "*memset*"), call))
        finding->advice = "Copy or clear less there: work in place, swap pointers, or pass by reference.";
}

gboolean is_of_module(const Row *row, gconstpointer module) {
    return g_str_equal(row->module, module);
}
