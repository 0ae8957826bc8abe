/* What holds a loop back. run_finish decides it, from a recorded loop's evidence or from what ONE View's
 * analyser says; docs/causes.md gives the rules. */
#pragma once

#include "model/row.h"

typedef enum {
    LIMIT_UNKNOWN,
    LIMIT_MEMORY,
    LIMIT_DEPENDENCY,
    LIMIT_DIVIDER,
    LIMIT_CALL,
    LIMIT_BRANCH,
    LIMIT_ARITHMETIC, /* from here on the processor is busy, not waiting */
    LIMIT_LOAD_STORE,
    LIMIT_FRONT_END,
    LOOP_LIMIT_COUNT,
} LoopLimit;

/* The API's words. LIMIT_NAMES[LIMIT_UNKNOWN] is NULL. */
extern const char *const LIMIT_NAMES[LOOP_LIMIT_COUNT];

/* NULL and other words give LIMIT_UNKNOWN. */
LoopLimit limit_by_name(const char *name);

static inline gboolean limit_is_wait(LoopLimit limit) {
    return limit != LIMIT_UNKNOWN && limit < LIMIT_ARITHMETIC;
}

/* With this many of its samples after branches, a loop may be losing its time to them. */
#define LEAST_BRANCH_PERCENT 30

/* Why evidence names no limit. */
typedef enum {
    DOUBT_NONE,
    DOUBT_UNTIMED_CALLS, /* it calls, and the run has no stacks */
    DOUBT_NO_MAIN_PATH,
    DOUBT_NO_MODEL,
    DOUBT_NO_ADDRESSES,   /* it may or may not wait for memory */
    DOUBT_UNTIMED_BRANCH, /* it may or may not be mispredicted */
    DOUBT_UNEXPLAINED,    /* it was timed at far more cycles than any cause needs */
} Doubt;

typedef struct {
    LoopLimit limit;
    Doubt doubt;
} Judgement;

/* The loop has evidence. */
Judgement judge_evidence(const Row *loop);

/* Returns the cycles that an iteration would take if this alone limited it, or MISSING. */
double limit_cycles(const LoopEvidence *evidence, LoopLimit limit);

/* Returns the most that any other cause needs, or MISSING. */
double cycles_without(const LoopEvidence *evidence, LoopLimit limit);

/* For run_finish: the loop has its details. */
LoopLimit decide_limit(const Row *loop);

/* Whether the loop's limit is that of a model which takes all data to be in the L1 cache. */
static inline gboolean limit_is_modelled(const Row *loop) {
    return loop->limit != LIMIT_UNKNOWN && !loop->evidence;
}

/* The API's word for that, or NULL without a limit. */
static inline const char *limit_basis(const Row *loop) {
    return loop->limit == LIMIT_UNKNOWN ? NULL : limit_is_modelled(loop) ? "l1_model" : "recording";
}
