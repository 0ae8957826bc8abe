#include "analysis/limits/shares.h"

#include "model/stacks.h"

typedef enum {
    IN_LOOP,
    IN_OWN_CALLEE,
    IN_ITS_CALLEE, /* such as an accessor in another file, which inlining would take along */
    IN_LIBRARY,
    IN_MATH,
} Whereabouts;

/* Where a stack is, seen from the nearest loop above it that calls limit. */
typedef struct {
    guint32 loop; /* its id, or 0 */
    guint8 whereabouts;
} Descent;

static Descent descend(const Run *run, Descent from, const CallSite *site, CodeKind kind) {
    if (site->loop) {
        LoopLimit limit = run_loop(run, site->loop - 1)->limit;
        if (limit == LIMIT_UNKNOWN && !kind_may_be_own(kind))
            return from;
        return (Descent){limit == LIMIT_CALL && kind_may_be_own(kind) ? site->loop : 0};
    }
    if (site->is_inlined || from.whereabouts == IN_MATH)
        return from;
    if (kind_is_runtime(kind))
        return (Descent){0};
    if (from.whereabouts == IN_LIBRARY)
        return from;
    if (kind == CODE_MATH)
        return (Descent){from.loop, IN_MATH};
    if (from.whereabouts == IN_OWN_CALLEE && kind_may_be_own(kind))
        return (Descent){from.loop, IN_ITS_CALLEE};
    if (from.whereabouts != IN_LOOP || kind == CODE_KERNEL)
        return (Descent){0};
    return (Descent){from.loop, kind_may_be_own(kind) ? IN_OWN_CALLEE : IN_LIBRARY};
}

static gboolean any_limited_by_calls(const Run *run) {
    for (guint i = 0; i < run->loops->len; i++)
        if (run_loop(run, i)->limit == LIMIT_CALL)
            return TRUE;
    return FALSE;
}

CalleeShares *callee_shares_new(const Costs *costs) {
    if (!costs->source || !any_limited_by_calls(costs->run))
        return NULL;
    const Stacks *stacks = costs->source->call_stacks;
    g_autofree CodeKind *kinds = g_new(CodeKind, stacks->routines->len);
    for (guint i = 0; i < stacks->routines->len; i++) {
        const Routine *routine = routine_at(stacks, i);
        kinds[i] = code_kind(routine->module, routine->name);
    }
    CalleeShares *shares = g_new0(CalleeShares, costs->run->loops->len + 1);
    g_autofree double *values = stacks_own_values(stacks, NO_THREAD);
    g_autofree Descent *descents = g_new0(Descent, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        const CallSite *site = node_site(stacks, node);
        Descent at = descents[node] =
            descend(costs->run, descents[node_parent(stacks, node)], site, kinds[site->routine]);
        double percent = 100 * values[node] / stacks->whole;
        shares[at.loop].math += at.whereabouts == IN_MATH ? percent : 0;
        shares[at.loop].library += at.whereabouts == IN_LIBRARY ? percent : 0;
        shares[at.loop].own +=
            at.whereabouts == IN_OWN_CALLEE || at.whereabouts == IN_ITS_CALLEE ? percent : 0;
    }
    return shares;
}

gboolean sum_limits(const Costs *costs, LimitShare shares[LOOP_LIMIT_COUNT]) {
    g_autofree CalleeShares *callees = callee_shares_new(costs);
    gboolean any = FALSE;
    for (LoopLimit limit = 0; limit < LOOP_LIMIT_COUNT; limit++)
        shares[limit] = (LimitShare){0};
    for (guint i = 0; i < costs->run->loops->len; i++) {
        const Row *loop = run_loop(costs->run, i);
        /* A runtime's loops spin while they wait, and a library's may be among some loop's callees. */
        if (loop->limit == LIMIT_UNKNOWN ? !row_may_be_own(loop) : row_runtime(loop) != NULL)
            continue;
        shares[loop->limit].coverage += known_or(row_coverage(loop), 0) + callee_percent(callees, loop);
        shares[loop->limit].loops++;
        shares[loop->limit].basis = limit_basis(loop);
        any |= loop->limit != LIMIT_UNKNOWN;
    }
    return any;
}
