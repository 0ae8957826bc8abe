/* The natural loops of a control-flow graph: a header, and the blocks that it dominates and that lead back
 * to it. Back edges to one header make one loop. A cycle with several entries is not a loop. */
#pragma once

#include "binary/flow_graph.h"
#include "model/row.h"

typedef struct {
    guint header;
    guint parent; /* a later loop, or NONE */
    gboolean has_inner;
    GArray *blocks; /* guint, rising, with those of inner loops */
} Loop;

typedef struct {
    GArray *loops;  /* Loop, inner ones first */
    guint *loop_of; /* the innermost loop of each block, or NONE */
} LoopNest;

LoopNest *loop_nest_find(const FlowGraph *graph);
void loop_nest_free(LoopNest *nest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopNest, loop_nest_free)

static inline Loop *loop_nest_loop(const LoopNest *nest, guint index) {
    return &g_array_index(nest->loops, Loop, index);
}

/* Whether `block` is in the loop or in one of its inner loops. */
gboolean loop_contains(const LoopNest *nest, guint loop, guint block);

LoopLevel loop_level(const Loop *loop);
