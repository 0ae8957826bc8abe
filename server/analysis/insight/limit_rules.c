/* Rules about what a recorded loop waits for. Each promises what removing that cause could give. */
#include "analysis/insight/build_flags.h"
#include "analysis/insight/rules.h"
#include "analysis/insight/wording.h"
#include "analysis/limits/cause.h"

/* Returns the share of the loop's time that would go with its limit. */
static double share_without_limit(const Row *loop, gboolean opens_vectors) {
    const LoopEvidence *evidence = loop->evidence;
    double now = fmax(limit_cycles(evidence, loop->limit), evidence->measured_cycles);
    double width = opens_vectors ? known_or(row_get(loop, METRIC_VECTOR_LENGTH_USE) / 100, 1) : 1;
    /* A fix that vectorizes a loop breaks its chain too, but memory is no faster for it. */
    double left =
        fmax(evidence->front_end_cycles, fmax(evidence->arithmetic_cycles, evidence->load_store_cycles));
    if (loop->limit != LIMIT_DIVIDER)
        left = fmax(left, evidence->divider_cycles);
    left *= width;
    if (loop->limit != LIMIT_MEMORY)
        left = fmax(left, evidence->memory_cycles);
    if (loop->limit != LIMIT_DEPENDENCY && (!opens_vectors || loop_has_recurrence(loop)))
        left = fmax(left, loop->limit == LIMIT_DIVIDER ? 0 : limit_cycles(evidence, LIMIT_DEPENDENCY));
    double share = 1 - known_or(left, 0) / now;
    return loop->limit == LIMIT_MEMORY ? fmax(share, untimed_memory_share(evidence)) : share;
}

/* The loop's own page has said its cause and its time already. */
static char *cause_evidence(const RuleCase *at, double cost) {
    if (at->about == at->row && at->costs->workers <= 1 && cost == cost_on_mean_thread(at->costs, at->row))
        return g_strdup("");
    GString *text = begin_loop_evidence(at, cost);
    g_autofree char *cause = at->about == at->row ? NULL : loop_cause(at->costs->run, at->row);
    if (cause)
        g_string_append_printf(text, " %s", cause);
    return g_string_free(text, FALSE);
}

/* Such code keeps even its counters in memory: the flag comes first. */
static gboolean is_unoptimised(const RuleCase *at) {
    return build_flags_read(row_build_options(at->costs->run, at->row)).optimisation == OPTIMISATION_LOW;
}

static gboolean report_wait(const RuleCase *at, Finding *finding, LoopLimit limit, LoopFault fault) {
    const Row *loop = at->row;
    if (loop->limit != limit || loop_concern(loop) != CONCERN_WAIT || !loop_saves(at, finding, 1))
        return FALSE;
    if (limit != LIMIT_MEMORY && is_unoptimised(at))
        return FALSE;
    const Fix *fix = give_fix(at, finding, fault, loop);
    if (!loop_saves(at, finding, share_without_limit(loop, fix->opens_vectors)))
        return FALSE;
    finding->statement = g_strdup(fix->statement ? fix->statement : limit_phrase(limit));
    finding->evidence = cause_evidence(at, cost_on_mean_thread(at->costs, loop));
    return TRUE;
}

gboolean check_memory_wait(const RuleCase *at, Finding *finding) {
    return report_wait(at, finding, LIMIT_MEMORY, FAULT_MEMORY);
}

gboolean check_dependency(const RuleCase *at, Finding *finding) {
    return report_wait(at, finding, LIMIT_DEPENDENCY, FAULT_DEPENDENCY);
}

/* ONE View gives no figure for a loop without its divisions, and where vectors would help, their rules speak.
 */
static gboolean report_modelled_divider(const RuleCase *at, Finding *finding) {
    if (at->row->limit != LIMIT_DIVIDER || vector_saving_share(at->row) >= LEAST_VECTOR_SAVING ||
        !loop_saves(at, finding, 1))
        return FALSE;
    give_fix(at, finding, FAULT_DIVIDER, at->row);
    finding->whole_time = TRUE;
    finding->statement = g_strdup(limit_phrase(LIMIT_DIVIDER));
    finding->evidence = cause_evidence(at, cost_on_mean_thread(at->costs, at->row));
    return TRUE;
}

gboolean check_divider(const RuleCase *at, Finding *finding) {
    if (!at->row->evidence)
        return report_modelled_divider(at, finding);
    return report_wait(at, finding, LIMIT_DIVIDER, FAULT_DIVIDER);
}

gboolean check_branch(const RuleCase *at, Finding *finding) {
    return report_wait(at, finding, LIMIT_BRANCH, FAULT_BRANCH);
}

gboolean check_calls(const RuleCase *at, Finding *finding) {
    const Row *loop = at->row;
    if (loop->limit != LIMIT_CALL || !loop->evidence || !at->callees)
        return FALSE;
    const CalleeShares *callees = &at->callees[loop->id];
    double called = callee_percent(at->callees, loop), own = known_or(row_coverage(loop), 0);
    gboolean is_math = callees->math >= called / 2, is_own = callees->own >= called / 2;
    /* A loop that drives other loops has no fault of its own. */
    double all = own / (1 - loop->evidence->call_percent / 100);
    if (!is_math && (loop_holds_loops(loop) || !(called + own >= at->rule->threshold * all)))
        return FALSE;
    /* The run's list has the time in libraries under their own rules. */
    if (!at->about && !is_own)
        return FALSE;
    double threads = known_or(row_get(loop, METRIC_THREADS), at->costs->workers);
    double cost = fmin((called + own) / 100 * fmax(at->costs->workers / threads, 1), 1) * at->costs->span;
    if (!worth_saving(at, finding, cost) || !row_may_be_own(loop))
        return FALSE;
    give_fix(at, finding, is_math ? FAULT_MATH_CALL : FAULT_CALL, loop);
    finding->whole_time = TRUE;
    finding->statement = g_strdup(limit_phrase(LIMIT_CALL));
    finding->evidence = cause_evidence(at, cost);
    return TRUE;
}

gboolean check_spills(const RuleCase *at, Finding *finding) {
    const Row *loop = at->row;
    const LoopEvidence *evidence = loop->evidence;
    if (loop_concern(loop) != CONCERN_SPILLS || !loop_saves(at, finding, 1) || is_unoptimised(at))
        return FALSE;
    double work =
        loop->limit == LIMIT_LOAD_STORE ? evidence->loads + evidence->stores : evidence->instructions;
    double share =
        fmin(evidence->spills / work, 1 - evidence->arithmetic_cycles / limit_cycles(evidence, loop->limit));
    if (!loop_saves(at, finding, share))
        return FALSE;
    finding->statement = g_strdup("has more values than registers, and spills them");
    GString *text = begin_loop_evidence(at, cost_on_mean_thread(at->costs, loop));
    g_string_append_printf(text, " Without spills it would need %s fewer cycles.",
                           percent_phrase(100 * share).text);
    finding->evidence = g_string_free(text, FALSE);
    return TRUE;
}
