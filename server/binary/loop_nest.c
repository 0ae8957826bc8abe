/* Havlak's algorithm, which would make a nest of the several ways round one loop with several entries. */
#include "binary/loop_nest.h"

#include "model/stated_limits.h"

static void clear_loop(gpointer loop) {
    g_array_unref(((Loop *)loop)->blocks);
}

/* The depth-first search from `root` numbers the blocks that it reaches through one from `first` up to `end`.
 */
typedef struct {
    guint first, end;
    guint root;
} Subtree;

typedef struct {
    guint header;
    guint parent;    /* a later one, or NONE */
    GArray *ways_in; /* the blocks (guint) outside it that lead into it */
    gboolean has_side_entry;
    gboolean is_path; /* just one way round its parent, whose entries it shares */
} Cycle;

typedef struct {
    const FlowGraph *graph;
    Subtree *subtrees; /* by block; `end` is 0 until it is reached */
    GArray *reached;   /* the blocks, by their numbers */
    GArray *cycles;    /* Cycle, inner ones first */
    guint *cycle_of;   /* the innermost one of each block, or NONE */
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
            search->subtrees[block] = (Subtree){search->reached->len, NONE, root};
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
        if (search->subtrees[block].root == below.root)
            g_array_append_val(number >= below.first && number < below.end ? inside : outside, block);
    }
}

static Cycle *cycle_at(const LoopSearch *search, guint index) {
    return &g_array_index(search->cycles, Cycle, index);
}

static guint outermost_cycle(const LoopSearch *search, guint block) {
    guint index = search->cycle_of[block];
    while (index != NONE && cycle_at(search, index)->parent != NONE)
        index = cycle_at(search, index)->parent;
    return index;
}

/* Walks backwards from the header's back edges, if any. Inner cycles are known, and are taken whole. */
static void find_cycle_at(const LoopSearch *search, guint header) {
    g_autoptr(GArray) pending = index_list_new(), ways_in = index_list_new();
    sort_out(search, header, flow_graph_block(search->graph, header)->predecessors, pending, ways_in);
    if (!pending->len)
        return;
    guint index = search->cycles->len, ways_to_header = ways_in->len;
    g_array_append_vals(search->cycles, &(Cycle){header, NONE, g_array_ref(ways_in)}, 1);
    search->cycle_of[header] = index;
    for (guint i = 0; i < pending->len; i++) {
        guint block = index_at(pending, i), found = outermost_cycle(search, block), ways = ways_in->len;
        if (found == NONE) {
            search->cycle_of[block] = index;
            sort_out(search, header, flow_graph_block(search->graph, block)->predecessors, pending, ways_in);
        } else if (found != index) {
            Cycle *inner = cycle_at(search, found);
            sort_out(search, header, inner->ways_in, pending, ways_in);
            g_clear_pointer(&inner->ways_in, g_array_unref);
            inner->parent = index;
            inner->is_path = inner->has_side_entry && ways_in->len > ways;
        }
    }
    cycle_at(search, index)->has_side_entry = ways_in->len > ways_to_header;
}

static void make_loops(LoopNest *nest, const LoopSearch *search) {
    g_autofree guint *loops = g_new0(guint, search->cycles->len + 1);
    for (guint i = 0; i < search->cycles->len; i++) {
        Cycle *cycle = cycle_at(search, i);
        loops[i] = nest->loops->len;
        g_clear_pointer(&cycle->ways_in, g_array_unref);
        if (!cycle->is_path)
            g_array_append_vals(nest->loops, &(Loop){cycle->header, NONE, FALSE, index_list_new()}, 1);
    }
    for (guint i = search->cycles->len; i-- > 0;) {
        const Cycle *cycle = cycle_at(search, i);
        if (cycle->is_path) {
            loops[i] = loops[cycle->parent];
        } else if (cycle->parent != NONE) {
            loop_nest_loop(nest, loops[i])->parent = loops[cycle->parent];
            loop_nest_loop(nest, loops[cycle->parent])->has_inner = TRUE;
        }
    }
    for (guint block = 0; block < search->graph->blocks->len; block++)
        nest->loop_of[block] = search->cycle_of[block] == NONE ? NONE : loops[search->cycle_of[block]];
}

static void find_loops(LoopNest *nest, const FlowGraph *graph) {
    guint count = graph->blocks->len;
    g_autofree Subtree *subtrees = g_new0(Subtree, count);
    g_autofree guint *cycle_of = g_new(guint, count);
    g_autoptr(GArray) reached = index_list_new(), cycles = g_array_new(FALSE, FALSE, sizeof(Cycle));
    LoopSearch search = {graph, subtrees, reached, cycles, cycle_of};
    if (count)
        search_from(&search, graph->entry);
    for (guint block = 0; block < count; block++) {
        cycle_of[block] = NONE;
        search_from(&search, block);
    }
    for (guint i = count; i-- > 0;)
        find_cycle_at(&search, index_at(reached, i));
    make_loops(nest, &search);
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
