/* The loops of a control-flow graph: a header, and the blocks that lead back to it. Back edges to one header
 * make one loop. Compilers also make loops with several entries; there the header is the one that a
 * depth-first search meets first. Code that the entry does not reach, such as an exception handler, joins no
 * loop of the rest. */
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

/* One loop. Each list of its instructions holds indices (guint), and the caller frees it. */
typedef struct {
    const Code *code;
    const FlowGraph *graph;
    const LoopNest *nest;
    guint loop;
} LoopBody;

/* Rising, with or without those of inner loops. */
GArray *loop_body_instructions(const LoopBody *body, gboolean with_inner);

/* The loop's own branches that go back to its header or leave it. */
GArray *loop_body_controls(const LoopBody *body);
