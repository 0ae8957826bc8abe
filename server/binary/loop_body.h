/* The instructions of a loop, picked in several ways. Each list holds indices (guint), and the caller frees
 * it. */
#pragma once

#include "binary/loop_nest.h"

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

/* One iteration in running order, or NULL if the loop has a call, an inner loop or several paths. */
GArray *loop_body_single_path(const LoopBody *body);
