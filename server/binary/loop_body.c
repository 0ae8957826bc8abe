#include "binary/loop_body.h"

static void append_block(GArray *list, const Block *block) {
    for (guint i = block->first; i < block->end; i++)
        g_array_append_val(list, i);
}

GArray *loop_body_instructions(const LoopBody *body, gboolean with_inner) {
    const GArray *blocks = loop_nest_loop(body->nest, body->loop)->blocks;
    GArray *list = index_list_new();
    for (guint i = 0; i < blocks->len; i++)
        if (with_inner || body->nest->loop_of[index_at(blocks, i)] == body->loop)
            append_block(list, flow_graph_block(body->graph, index_at(blocks, i)));
    return list;
}

static gboolean controls_loop(const LoopBody *body, const Block *block) {
    if (block->first == block->end || code_instruction(body->code, block->end - 1)->flow != FLOW_BRANCH)
        return FALSE;
    for (guint i = 0; i < block->successors->len; i++) {
        guint next = index_at(block->successors, i);
        if (next == loop_nest_loop(body->nest, body->loop)->header ||
            !loop_contains(body->nest, body->loop, next))
            return TRUE;
    }
    return FALSE;
}

GArray *loop_body_controls(const LoopBody *body) {
    const GArray *blocks = loop_nest_loop(body->nest, body->loop)->blocks;
    GArray *list = index_list_new();
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = flow_graph_block(body->graph, index_at(blocks, i));
        guint last = block->end - 1;
        if (body->nest->loop_of[index_at(blocks, i)] == body->loop && controls_loop(body, block))
            g_array_append_val(list, last);
    }
    return list;
}

/* Returns the block's one successor in the loop, or NONE if it has several. */
static guint only_successor(const LoopBody *body, const Block *block) {
    guint only = NONE;
    for (guint i = 0; i < block->successors->len; i++) {
        guint next = index_at(block->successors, i);
        if (!loop_contains(body->nest, body->loop, next))
            continue;
        if (only != NONE)
            return NONE;
        only = next;
    }
    return only;
}

GArray *loop_body_single_path(const LoopBody *body) {
    const Loop *loop = loop_nest_loop(body->nest, body->loop);
    g_autoptr(GArray) path = index_list_new();
    guint at = loop->header;
    for (guint i = 0; i < loop->blocks->len && at != NONE; i++) {
        append_block(path, flow_graph_block(body->graph, at));
        at = only_successor(body, flow_graph_block(body->graph, at));
    }
    for (guint i = 0; i < path->len; i++)
        if (code_instruction(body->code, index_at(path, i))->flow == FLOW_CALL)
            return NULL;
    return at == loop->header && !loop->has_inner ? g_steal_pointer(&path) : NULL;
}
