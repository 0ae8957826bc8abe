/* Havlak's algorithm. */
#include "binary/loop_nest.h"

#include "model/stated_limits.h"

static void clear_loop(gpointer loop) {
    g_array_unref(((Loop *)loop)->blocks);
}

/* A depth-first search numbers the blocks that it reaches through `block` from `first` up to `end`. */
typedef struct {
    guint first, end;
} Subtree;

typedef struct {
    const FlowGraph *graph;
    LoopNest *nest;
    Subtree *subtrees;  /* by block; `end` is 0 until it is reached */
    GArray *reached;    /* the blocks, by their numbers */
    GPtrArray *ways_in; /* for each loop, the blocks (guint) outside it that lead into it */
} LoopSearch;

static void search_from(const LoopSearch *search, guint root) {
    typedef struct {
        guint block, next;
    } Visit;
    if (search->subtrees[root].end)
        return;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Visit));
    for (guint block = root; block != NONE || stack->len;) {
        if (block != NONE && !search->subtrees[block].end) {
            search->subtrees[block] = (Subtree){search->reached->len, NONE};
            g_array_append_val(search->reached, block);
            g_array_append_vals(stack, &(Visit){block, 0}, 1);
        }
        Visit *visit = &g_array_index(stack, Visit, stack->len - 1);
        const GArray *successors = flow_graph_block(search->graph, visit->block)->successors;
        block = visit->next < successors->len ? index_at(successors, visit->next++) : NONE;
        if (block == NONE) {
            search->subtrees[visit->block].end = search->reached->len;
            g_array_set_size(stack, stack->len - 1);
        }
    }
}

/* Those of `blocks` that the search reached through `header` are in its loop, and the others lead into it. */
static void sort_out(const LoopSearch *search, guint header, const GArray *blocks, GArray *inside,
                     GArray *outside) {
    Subtree below = search->subtrees[header];
    for (guint i = 0; i < blocks->len; i++) {
        guint block = index_at(blocks, i), number = search->subtrees[block].first;
        g_array_append_val(number >= below.first && number < below.end ? inside : outside, block);
    }
}

static guint outermost_loop(const LoopNest *nest, guint loop) {
    while (loop_nest_loop(nest, loop)->parent != NONE)
        loop = loop_nest_loop(nest, loop)->parent;
    return loop;
}

/* Walks backwards from the header's back edges, if any. Inner loops are known, and are taken whole. */
static void find_loop_at(const LoopSearch *search, guint header) {
    LoopNest *nest = search->nest;
    g_autoptr(GArray) pending = index_list_new(), ways_in = index_list_new();
    sort_out(search, header, flow_graph_block(search->graph, header)->predecessors, pending, ways_in);
    if (!pending->len)
        return;
    guint index = nest->loops->len;
    g_array_append_vals(nest->loops, &(Loop){header, NONE, FALSE, index_list_new()}, 1);
    g_ptr_array_add(search->ways_in, g_array_ref(ways_in));
    nest->loop_of[header] = index;
    for (guint i = 0; i < pending->len; i++) {
        guint block = index_at(pending, i);
        guint inner = nest->loop_of[block] == NONE ? NONE : outermost_loop(nest, nest->loop_of[block]);
        if (inner == NONE) {
            nest->loop_of[block] = index;
            sort_out(search, header, flow_graph_block(search->graph, block)->predecessors, pending, ways_in);
        } else if (inner != index) {
            loop_nest_loop(nest, inner)->parent = index;
            loop_nest_loop(nest, index)->has_inner = TRUE;
            g_autoptr(GArray) inner_ways = g_ptr_array_index(search->ways_in, inner);
            g_ptr_array_index(search->ways_in, inner) = index_list_new();
            sort_out(search, header, inner_ways, pending, ways_in);
        }
    }
}

static void find_loops(LoopNest *nest, const FlowGraph *graph) {
    g_autofree Subtree *subtrees = g_new0(Subtree, graph->blocks->len);
    g_autoptr(GArray) reached = index_list_new();
    g_autoptr(GPtrArray) ways_in = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    LoopSearch search = {graph, nest, subtrees, reached, ways_in};
    if (graph->blocks->len)
        search_from(&search, graph->entry);
    for (guint block = 0; block < graph->blocks->len; block++)
        search_from(&search, block);
    for (guint i = reached->len; i-- > 0;)
        find_loop_at(&search, index_at(reached, i));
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
    find_loops(nest, graph);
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
