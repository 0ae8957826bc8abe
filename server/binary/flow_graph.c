#include "binary/flow_graph.h"

#include "base/containers.h"

static void clear_block(gpointer data) {
    Block *block = data;
    g_array_unref(block->successors);
    g_array_unref(block->predecessors);
}

FlowGraph *flow_graph_new(void) {
    FlowGraph *graph = g_new0(FlowGraph, 1);
    graph->blocks = array_new_with_clear(sizeof(Block), clear_block);
    return graph;
}

void flow_graph_free(FlowGraph *graph) {
    g_array_unref(graph->blocks);
    g_free(graph);
}

void flow_graph_add_block(FlowGraph *graph, guint first, guint end) {
    Block block = {first, end, index_list_new(), index_list_new()};
    g_array_append_val(graph->blocks, block);
}

void flow_graph_connect(FlowGraph *graph, guint from, guint to) {
    g_array_append_val(flow_graph_block(graph, from)->successors, to);
    g_array_append_val(flow_graph_block(graph, to)->predecessors, from);
}

static gboolean falls_through(const Code *code, guint index) {
    const Instruction *instruction = code_instruction(code, index);
    return instruction->flow <= FLOW_BRANCH && index + 1 < code->instructions->len &&
           code_instruction(code, index + 1)->address == instruction->address + instruction->length;
}

/* Returns the edges (Edge) of all jumps. */
static GArray *jump_edges(const Code *code) {
    GArray *edges = g_array_copy(code->indirect_jumps);
    for (guint i = 0; i < code->instructions->len; i++) {
        const Instruction *jump = code_instruction(code, i);
        if (jump->flow != FLOW_JUMP && jump->flow != FLOW_BRANCH)
            continue;
        Edge edge = {i, code_index(code, jump->target)};
        if (edge.to != NONE)
            g_array_append_val(edges, edge);
    }
    return edges;
}

/* Returns the block of each instruction: NONE for padding that nothing reaches. The caller frees it. */
static guint *split_into_blocks(FlowGraph *graph, const Code *code, const GArray *jumps) {
    guint count = code->instructions->len;
    g_autofree gboolean *is_target = g_new0(gboolean, count);
    is_target[code->entry] = TRUE;
    for (guint i = 0; i < jumps->len; i++)
        if (g_array_index(jumps, Edge, i).to != NONE)
            is_target[g_array_index(jumps, Edge, i).to] = TRUE;
    guint *block_of = g_new0(guint, count);
    for (guint i = 0; i < count; i++) {
        gboolean is_fallen_into = i > 0 && block_of[i - 1] != NONE && falls_through(code, i - 1);
        if (!is_fallen_into && !is_target[i] && code_instruction(code, i)->flow == FLOW_PADDING) {
            block_of[i] = NONE;
            continue;
        }
        if (!is_fallen_into || is_target[i] || code_instruction(code, i - 1)->flow == FLOW_BRANCH)
            flow_graph_add_block(graph, i, i);
        block_of[i] = graph->blocks->len - 1;
        flow_graph_block(graph, block_of[i])->end = i + 1;
        if (is_fallen_into && block_of[i - 1] != block_of[i])
            flow_graph_connect(graph, block_of[i - 1], block_of[i]);
    }
    return block_of;
}

/* Jumps with unknown targets are taken to reach every block that nothing else reaches. */
static void connect_unknown_jumps(FlowGraph *graph, const GArray *sources) {
    guint hub = graph->blocks->len;
    flow_graph_add_block(graph, 0, 0);
    for (guint i = 0; i < hub; i++)
        if (i != graph->entry && flow_graph_block(graph, i)->predecessors->len == 0)
            flow_graph_connect(graph, hub, i);
    for (guint i = 0; i < sources->len; i++)
        flow_graph_connect(graph, index_at(sources, i), hub);
}

FlowGraph *flow_graph_of_code(const Code *code) {
    FlowGraph *graph = flow_graph_new();
    g_autoptr(GArray) jumps = jump_edges(code);
    g_autofree guint *block_of = split_into_blocks(graph, code, jumps);
    g_autoptr(GArray) unknown = index_list_new();
    graph->entry = block_of[code->entry];
    for (guint i = 0; i < jumps->len; i++) {
        Edge jump = g_array_index(jumps, Edge, i);
        if (jump.to == NONE)
            g_array_append_val(unknown, block_of[jump.from]);
        else
            flow_graph_connect(graph, block_of[jump.from], block_of[jump.to]);
    }
    if (unknown->len)
        connect_unknown_jumps(graph, unknown);
    return graph;
}
