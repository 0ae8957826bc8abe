/* A function's control-flow graph. */
#pragma once

#include "binary/code.h"

typedef struct {
    guint first; /* its instructions are those from `first` up to, not including, `end` */
    guint end;
    GArray *successors; /* guint */
    GArray *predecessors;
} Block;

typedef struct {
    GArray *blocks; /* Block, by address. An empty last one stands for jumps whose table was not found */
    guint entry;
} FlowGraph;

FlowGraph *flow_graph_of_code(const Code *code);

/* For graphs that are not read from code: a new one has no blocks, and block 0 is its entry. */
FlowGraph *flow_graph_new(void);
void flow_graph_add_block(FlowGraph *graph, guint first, guint end);
void flow_graph_connect(FlowGraph *graph, guint from, guint to);

void flow_graph_free(FlowGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlowGraph, flow_graph_free)

static inline Block *flow_graph_block(const FlowGraph *graph, guint index) {
    return &g_array_index(graph->blocks, Block, index);
}
