#include "binary/loop_nest.h"

#include "model/stated_limits.h"
#include "unit.h"

static FlowGraph *graph_of_size(guint blocks) {
    FlowGraph *graph = flow_graph_new();
    for (guint i = 0; i < blocks; i++)
        flow_graph_add_block(graph, i, i + 1);
    return graph;
}

/* `edges` is pairs of digits: "01 12". */
static FlowGraph *graph_of(guint blocks, const char *edges) {
    FlowGraph *graph = graph_of_size(blocks);
    g_auto(GStrv) pairs = g_strsplit(edges, " ", -1);
    for (char **pair = pairs; *pair; pair++)
        flow_graph_connect(graph, (guint)((*pair)[0] - '0'), (guint)((*pair)[1] - '0'));
    return graph;
}

/* Returns a bit for each block that `from` reaches without entering `avoided`. */
static guint reached(const FlowGraph *graph, guint from, guint avoided) {
    guint seen = from == avoided ? 0 : 1U << from;
    for (guint round = 0; round < graph->blocks->len; round++) {
        for (guint block = 0; block < graph->blocks->len; block++) {
            const GArray *successors = flow_graph_block(graph, block)->successors;
            for (guint i = 0; (seen >> block & 1) && i < successors->len; i++)
                if (index_at(successors, i) != avoided)
                    seen |= 1U << index_at(successors, i);
        }
    }
    return seen;
}

static gboolean in_natural_loop(const FlowGraph *graph, guint header, guint block) {
    guint dominated = ~reached(graph, 0, header);
    const GArray *predecessors = flow_graph_block(graph, header)->predecessors;
    for (guint i = 0; i < predecessors->len; i++) {
        guint latch = index_at(predecessors, i);
        if ((dominated >> latch & 1) && (block == header || (reached(graph, block, header) >> latch & 1)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_on_cycle(const FlowGraph *graph, guint block) {
    const GArray *successors = flow_graph_block(graph, block)->successors;
    for (guint i = 0; i < successors->len; i++)
        if (reached(graph, index_at(successors, i), NONE) >> block & 1)
            return TRUE;
    return FALSE;
}

/* Whether no cycle is left without the edges that lead back to a dominator. */
static gboolean is_reducible(const FlowGraph *graph) {
    g_autoptr(FlowGraph) forward = graph_of_size(graph->blocks->len);
    for (guint block = 0; block < graph->blocks->len; block++) {
        const GArray *successors = flow_graph_block(graph, block)->successors;
        for (guint i = 0; i < successors->len; i++)
            if (reached(graph, 0, index_at(successors, i)) >> block & 1)
                flow_graph_connect(forward, block, index_at(successors, i));
    }
    for (guint block = 0; block < graph->blocks->len; block++)
        if (is_on_cycle(forward, block))
            return FALSE;
    return TRUE;
}

UNIT_TEST(random_graphs_match_the_definitions) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int trial = 0; trial < 500; trial++) {
        int size = g_rand_int_range(random, 1, 13);
        g_autoptr(FlowGraph) graph = graph_of_size((guint)size);
        for (int block = 1; block < size; block++)
            flow_graph_connect(graph, (guint)g_rand_int_range(random, MAX(0, block - 2), block),
                               (guint)block);
        for (int extra = g_rand_int_range(random, 0, size + 1); extra > 0; extra--)
            flow_graph_connect(graph, (guint)g_rand_int_range(random, 0, size),
                               (guint)g_rand_int_range(random, 0, size));
        g_autoptr(LoopNest) nest = loop_nest_find(graph);
        gboolean has_natural_loops_only = is_reducible(graph);
        for (guint a = 0; a < graph->blocks->len; a++) {
            guint loop = nest->loop_of[a];
            gboolean is_header = loop != NONE && loop_nest_loop(nest, loop)->header == a;
            g_assert_cmpint(loop != NONE, ==, is_on_cycle(graph, a));
            for (guint b = 0; b < graph->blocks->len; b++) {
                gboolean is_found = is_header && loop_contains(nest, loop, b);
                if (has_natural_loops_only)
                    g_assert_cmpint(is_found, ==, in_natural_loop(graph, a, b));
                else if (is_found)
                    g_assert_true((reached(graph, a, NONE) >> b & 1) && (reached(graph, b, NONE) >> a & 1));
            }
        }
    }
}

UNIT_TEST(a_cycle_with_two_entries_is_one_loop) {
    g_autoptr(FlowGraph) graph = graph_of(6, "01 12 13 23 32 34 41 45");
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_assert_cmpuint(nest->loops->len, ==, 2);
    g_assert_cmpuint(loop_nest_loop(nest, 0)->blocks->len, ==, 2);
    g_assert_cmpuint(loop_nest_loop(nest, 1)->blocks->len, ==, 4);
}

UNIT_TEST(a_way_round_such_a_loop_is_no_inner_loop) {
    g_autoptr(FlowGraph) graph = graph_of(5, "01 04 12 22 23 31 34 43");
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_assert_cmpuint(nest->loops->len, ==, 2);
    g_assert_cmpuint(nest->loop_of[4], ==, nest->loop_of[1]);
    g_assert_cmpuint(nest->loop_of[2], !=, nest->loop_of[1]);
}

UNIT_TEST(an_exception_handler_does_not_break_the_loop_that_it_rejoins) {
    g_autoptr(FlowGraph) graph = graph_of(5, "01 12 21 23 42");
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_assert_cmpuint(nest->loops->len, ==, 1);
    g_assert_cmpuint(loop_nest_loop(nest, 0)->blocks->len, ==, 2);
}

UNIT_TEST(loops_nested_past_the_limit_join_the_loop_around_them) {
    const guint depth = 2 * LIMIT_NESTING, size = 2 * depth;
    g_autoptr(FlowGraph) graph = graph_of_size(size);
    for (guint i = 0; i + 1 < size; i++)
        flow_graph_connect(graph, i, i + 1);
    for (guint i = 0; i < depth; i++)
        flow_graph_connect(graph, size - 1 - i, i);
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_assert_cmpuint(loop_nest_loop(nest, nest->loop_of[depth])->header, ==, LIMIT_NESTING - 2);
}

UNIT_TEST(a_long_function_needs_no_deep_stack) {
    const guint size = 100000;
    g_autoptr(FlowGraph) graph = graph_of_size(size);
    for (guint i = 0; i < size; i++)
        flow_graph_connect(graph, i, (i + 1) % size);
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_assert_cmpuint(loop_nest_loop(nest, 0)->blocks->len, ==, size);
}
