/* The iterative algorithm of Cooper, Harvey and Kennedy. */
#include "binary/dominators.h"

typedef struct {
    guint root;   /* the block from which the search reached it; NONE until then */
    guint finish; /* its place in the postorder */
    guint parent; /* its nearest dominator; a root's is itself */
    guint first;  /* the blocks that it dominates are numbered from `first`, and there are `size` */
    guint size;
} DominatorNode;

struct Dominators {
    DominatorNode *nodes;
    GArray *postorder;
};

static void search_from(Dominators *dominators, const FlowGraph *graph, guint root) {
    typedef struct {
        guint block;
        guint next;
    } Visit;
    DominatorNode *nodes = dominators->nodes;
    if (nodes[root].root != NONE)
        return;
    nodes[root].root = nodes[root].parent = root;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_vals(stack, &(Visit){root, 0}, 1);
    while (stack->len) {
        Visit *visit = &g_array_index(stack, Visit, stack->len - 1);
        const GArray *successors = flow_graph_block(graph, visit->block)->successors;
        if (visit->next == successors->len) {
            nodes[visit->block].finish = dominators->postorder->len;
            g_array_append_val(dominators->postorder, visit->block);
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        guint next = index_at(successors, visit->next++);
        if (nodes[next].root == NONE) {
            nodes[next].root = root;
            g_array_append_vals(stack, &(Visit){next, 0}, 1);
        }
    }
}

static guint common_dominator(const DominatorNode *nodes, guint a, guint b) {
    while (a != b) {
        if (nodes[a].finish < nodes[b].finish)
            a = nodes[a].parent;
        else
            b = nodes[b].parent;
    }
    return a;
}

/* Returns whether the block's nearest dominator changed. */
static gboolean refine(DominatorNode *nodes, const FlowGraph *graph, guint block) {
    if (nodes[block].root == block)
        return FALSE;
    const GArray *predecessors = flow_graph_block(graph, block)->predecessors;
    guint parent = NONE;
    for (guint i = 0; i < predecessors->len; i++) {
        guint from = index_at(predecessors, i);
        if (nodes[from].root == nodes[block].root && nodes[from].parent != NONE)
            parent = parent == NONE ? from : common_dominator(nodes, parent, from);
    }
    gboolean changed = parent != nodes[block].parent;
    nodes[block].parent = parent;
    return changed;
}

/* Numbers the tree so that a question of dominance is one comparison. */
static void number_tree(DominatorNode *nodes, const GArray *postorder) {
    for (guint i = 0; i < postorder->len; i++) {
        guint block = index_at(postorder, i);
        DominatorNode *node = &nodes[block];
        if (node->parent != block) {
            node->first = nodes[node->parent].size;
            nodes[node->parent].size += node->size;
        }
    }
    for (guint i = postorder->len; i-- > 0;) {
        DominatorNode *node = &nodes[index_at(postorder, i)];
        node->first += nodes[node->parent].first;
    }
}

Dominators *dominators_find(const FlowGraph *graph) {
    guint count = graph->blocks->len;
    Dominators *dominators = g_new(Dominators, 1);
    *dominators = (Dominators){g_new0(DominatorNode, count), index_list_new()};
    for (guint i = 0; i < count; i++)
        dominators->nodes[i] = (DominatorNode){.root = NONE, .parent = NONE, .size = 1};
    search_from(dominators, graph, graph->entry);
    for (guint i = 0; i < count; i++)
        if (flow_graph_block(graph, i)->predecessors->len == 0)
            search_from(dominators, graph, i);
    for (guint i = 0; i < count; i++)
        search_from(dominators, graph, i);
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        for (guint i = count; i-- > 0;)
            changed |= refine(dominators->nodes, graph, index_at(dominators->postorder, i));
    }
    number_tree(dominators->nodes, dominators->postorder);
    return dominators;
}

void dominators_free(Dominators *dominators) {
    g_free(dominators->nodes);
    g_array_unref(dominators->postorder);
    g_free(dominators);
}

const GArray *dominators_postorder(const Dominators *dominators) {
    return dominators->postorder;
}

gboolean dominates(const Dominators *dominators, guint above, guint below) {
    const DominatorNode *upper = &dominators->nodes[above], *lower = &dominators->nodes[below];
    return upper->root == lower->root && lower->first - upper->first < upper->size;
}
