#include "binary/loop_nest.h"

#include "binary/dominators.h"
#include "model/stated_limits.h"

static void clear_loop(gpointer loop) {
    g_array_unref(((Loop *)loop)->blocks);
}

static void push_predecessors(GArray *pending, const FlowGraph *graph, const Dominators *dominators,
                              guint header, guint block) {
    const GArray *predecessors = flow_graph_block(graph, block)->predecessors;
    for (guint i = 0; i < predecessors->len; i++) {
        guint from = index_at(predecessors, i);
        if (dominates(dominators, header, from))
            g_array_append_val(pending, from);
    }
}

static guint outermost_loop(const LoopNest *nest, guint loop) {
    while (loop_nest_loop(nest, loop)->parent != NONE)
        loop = loop_nest_loop(nest, loop)->parent;
    return loop;
}

/* Walks backwards from the header's back edges, if any. Inner loops are known, and are taken whole. */
static void find_loop_at(LoopNest *nest, const FlowGraph *graph, const Dominators *dominators, guint header) {
    g_autoptr(GArray) pending = index_list_new();
    push_predecessors(pending, graph, dominators, header, header);
    if (!pending->len)
        return;
    guint index = nest->loops->len;
    Loop loop = {header, NONE, FALSE, index_list_new()};
    g_array_append_val(nest->loops, loop);
    nest->loop_of[header] = index;
    for (guint i = 0; i < pending->len; i++) {
        guint block = index_at(pending, i);
        if (nest->loop_of[block] == NONE) {
            nest->loop_of[block] = index;
            push_predecessors(pending, graph, dominators, header, block);
            continue;
        }
        guint inner = outermost_loop(nest, nest->loop_of[block]);
        if (inner != index) {
            loop_nest_loop(nest, inner)->parent = index;
            loop_nest_loop(nest, index)->has_inner = TRUE;
            push_predecessors(pending, graph, dominators, header, loop_nest_loop(nest, inner)->header);
        }
    }
}

/* Gives the blocks of loops that are nested past the limit to the deepest loop within it. */
static void fold_deep_loops(LoopNest *nest, guint block_count) {
    guint count = nest->loops->len;
    g_autofree guint *depth = g_new0(guint, count + 1), *kept = g_new0(guint, count + 1);
    for (guint loop = count; loop-- > 0;) {
        guint parent = loop_nest_loop(nest, loop)->parent;
        depth[loop] = parent == NONE ? 1 : depth[parent] + 1;
        kept[loop] = depth[loop] < LIMIT_NESTING ? loop : kept[parent];
    }
    for (guint block = 0; block < block_count; block++)
        if (nest->loop_of[block] != NONE)
            nest->loop_of[block] = kept[nest->loop_of[block]];
}

LoopNest *loop_nest_find(const FlowGraph *graph) {
    guint count = graph->blocks->len;
    LoopNest *nest = g_new(LoopNest, 1);
    *nest = (LoopNest){g_array_new(FALSE, FALSE, sizeof(Loop)), g_new0(guint, count)};
    g_array_set_clear_func(nest->loops, clear_loop);
    for (guint block = 0; block < count; block++)
        nest->loop_of[block] = NONE;
    g_autoptr(Dominators) dominators = dominators_find(graph);
    for (guint i = 0; i < count; i++)
        find_loop_at(nest, graph, dominators, index_at(dominators_postorder(dominators), i));
    fold_deep_loops(nest, count);
    for (guint block = 0; block < count; block++)
        for (guint loop = nest->loop_of[block]; loop != NONE; loop = loop_nest_loop(nest, loop)->parent)
            g_array_append_val(loop_nest_loop(nest, loop)->blocks, block);
    return nest;
}

void loop_nest_free(LoopNest *nest) {
    g_array_unref(nest->loops);
    g_free(nest->loop_of);
    g_free(nest);
}

gboolean loop_contains(const LoopNest *nest, guint loop, guint block) {
    guint around = nest->loop_of[block];
    while (around < loop)
        around = loop_nest_loop(nest, around)->parent;
    return around == loop;
}

LoopLevel loop_level(const Loop *loop) {
    if (loop->parent == NONE)
        return loop->has_inner ? LEVEL_OUTERMOST : LEVEL_SINGLE;
    return loop->has_inner ? LEVEL_IN_BETWEEN : LEVEL_INNERMOST;
}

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
