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
