/* A loop's limit in words. Names from the source stand between backticks. */
#pragma once

#include "model/evidence.h"
#include "model/limit.h"
#include "model/run.h"

/* These complete "The loop …": "waits for memory". NULL for LIMIT_UNKNOWN. */
const char *limit_phrase(LoopLimit limit);

/* Returns why the loop is slow or, where it has no limit, why that is not known. The caller frees it. */
char *loop_cause(const Run *run, const Row *loop);

/* Returns what the loop's limit rests on, or NULL if it has none. The caller frees it. */
char *loop_cause_basis(const Row *loop);

/* Returns the role (model/detail.h) of the instructions to blame, or NULL if no few are. */
const char *loop_blamed_role(const Row *loop);

/* Returns the most sampled stream of a kind (model/evidence.h), if those of the kind have a quarter of all
 * the streams' samples; else NULL. */
const Stream *leading_stream(const LoopEvidence *evidence, const char *kind);

/* The same for strides, of a loop with evidence. One that holds loops has none: its own accesses, such as
 * those of a vector loop's remainder, move on by a row however well the nest is ordered. */
const Stream *striding_stream(const Row *loop);

/* Returns the leading stream of computed addresses, if it ranges beyond the L2 cache; else NULL. */
const Stream *jumping_stream(const LoopEvidence *evidence);

/* Returns the share of its samples that waited for its accesses; MISSING if the loop was timed, which says
 * more.
 */
double untimed_memory_share(const LoopEvidence *evidence);

/* The source's iterations in one of the machine's: at least 1. */
double loop_elements(const LoopEvidence *evidence);

gboolean chain_is(const LoopEvidence *evidence, const char *kind);

/* Whether it carries a value that cannot be reordered, and so cannot be vectorized. */
gboolean loop_has_recurrence(const Row *loop);

static inline gboolean loop_holds_loops(const Row *loop) {
    return loop->level == LEVEL_OUTERMOST || loop->level == LEVEL_IN_BETWEEN;
}

/* Returns the label of its costliest callee, or NULL. The caller frees it. */
char *callee_name(const LoopEvidence *evidence);

/* What a loop's one finding is about. */
typedef enum {
    CONCERN_ANY, /* it has no evidence, so every rule may speak */
    CONCERN_WAIT,
    CONCERN_SPILLS,
    CONCERN_STRIDES,
    CONCERN_VECTORS,
} Concern;

Concern loop_concern(const Row *loop);

/* Whether it stores through indices or, if not `is_written`, only loads through them. */
gboolean loop_is_indirect(const LoopEvidence *evidence, gboolean is_written);

/* Whether a third of the loop's loads and stores are spills. */
gboolean loop_spills(const LoopEvidence *evidence);
