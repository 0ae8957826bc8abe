/* How much of a run each limit holds back. */
#pragma once

#include "analysis/insight/costs.h"
#include "model/limit.h"

/* What a loop's calls take, in percent of the run. Each sample counts once: for the nearest loop, and not at
 * all if it is in a parallel runtime or more than two calls down in the user's code. */
typedef struct {
    double math;    /* in functions such as exp */
    double library; /* in other code that is not the user's */
    double own;     /* in the user's functions, outside their loops */
} CalleeShares;

/* Returns them by Row.id, or NULL if no loop is limited by calls. The caller frees the array. */
CalleeShares *callee_shares_new(const Costs *costs);

static inline double callee_percent(const CalleeShares *shares, const Row *loop) {
    return shares && loop->limit == LIMIT_CALL
               ? shares[loop->id].math + shares[loop->id].library + shares[loop->id].own
               : 0;
}

typedef struct {
    double coverage; /* the loops' own, with their callees' where calls limit them */
    guint loops;
    const char *basis; /* as limit_basis gives it */
} LimitShare;

/* Fills `shares`, and returns whether any loop has a limit. */
gboolean sum_limits(const Costs *costs, LimitShare shares[LOOP_LIMIT_COUNT]);
