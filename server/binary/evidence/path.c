#include "binary/evidence/path.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

/* A block whose instructions have less than this share of the loop's mean heat seldom runs. */
static const double SELDOM = 0.2;

/* The best way from a block back to the header. */
typedef struct {
    guint next_successor; /* to look at */
    gboolean is_seen;
    double score; /* -INFINITY until a way is found */
    guint next;   /* a place among the loop's blocks, or NONE for the header */
} Way;

static int compare_indices(const void *a, const void *b) {
    return COMPARE(*(const guint *)a, *(const guint *)b);
}

static guint place_of(const GArray *blocks, guint block) {
    const guint *found = bsearch(&block, blocks->data, blocks->len, sizeof block, compare_indices);
    return found ? (guint)(found - &g_array_index(blocks, guint, 0)) : NONE;
}

static double mean_heat(const LoopBody *body, const double *heat) {
    g_autoptr(GArray) own = loop_body_instructions(body, FALSE);
    double sum = 0;
    for (guint i = 0; i < own->len; i++)
        sum += heat[index_at(own, i)];
    return fmax(sum, 1) / MAX(own->len, 1);
}

/* Whether the block ends with a divide or a root, whose samples then land in the next. */
static gboolean block_ends_slowly(const Code *code, const Block *block) {
    guint end = block->end;
    if (end > block->first && code_instruction(code, end - 1)->flow == FLOW_JUMP)
        end--;
    if (end == block->first)
        return FALSE;
    Operation last = operation_of(code, end - 1);
    return uses_divider(&last);
}

/* An inner loop only shows that its branch was taken, so it counts for little. */
static double block_score(const LoopBody *body, guint index, const double *heat, double least) {
    const Block *block = flow_graph_block(body->graph, index);
    double sum = 0;
    for (guint i = block->first; i < block->end; i++)
        sum += heat[i];
    const Block *next =
        block->successors->len ? flow_graph_block(body->graph, index_at(block->successors, 0)) : NULL;
    if (next && next->first < next->end && block_ends_slowly(body->code, block))
        sum += fmax(0, heat[next->first] - 2 * least / SELDOM);
    return body->nest->loop_of[index] == body->loop ? sum - least * (block->end - block->first) : sqrt(sum);
}

static void choose_way(const LoopBody *body, Way *ways, guint place) {
    const Loop *loop = loop_nest_loop(body->nest, body->loop);
    const GArray *successors = flow_graph_block(body->graph, index_at(loop->blocks, place))->successors;
    double best = -INFINITY;
    for (guint i = 0; i < successors->len; i++) {
        gboolean closes = index_at(successors, i) == loop->header;
        guint next = closes ? NONE : place_of(loop->blocks, index_at(successors, i));
        double score = closes ? 0 : next == NONE ? -INFINITY : ways[next].score;
        if (score > best) {
            best = score;
            ways[place].next = next;
        }
    }
    ways[place].score = best;
}

/* Depth first, so that a block is scored after all that it leads to, but for those that lead back to it. */
static Way *find_ways(const LoopBody *body, const double *heat) {
    const Loop *loop = loop_nest_loop(body->nest, body->loop);
    double least = SELDOM * mean_heat(body, heat);
    Way *ways = g_new(Way, loop->blocks->len);
    for (guint i = 0; i < loop->blocks->len; i++)
        ways[i] = (Way){.score = -INFINITY, .next = NONE};
    g_autoptr(GArray) open = index_list_new();
    g_array_append_vals(open, (guint[]){place_of(loop->blocks, loop->header)}, 1);
    while (open->len) {
        guint place = index_at(open, open->len - 1), block = index_at(loop->blocks, place);
        const GArray *successors = flow_graph_block(body->graph, block)->successors;
        ways[place].is_seen = TRUE;
        if (ways[place].next_successor < successors->len) {
            guint next = place_of(loop->blocks, index_at(successors, ways[place].next_successor++));
            if (next != NONE && !ways[next].is_seen)
                g_array_append_val(open, next);
            continue;
        }
        choose_way(body, ways, place);
        ways[place].score += block_score(body, block, heat, least);
        g_array_set_size(open, open->len - 1);
    }
    return ways;
}

static guint child_holding(const LoopBody *body, guint block) {
    guint loop = body->nest->loop_of[block];
    while (loop != body->loop && loop_nest_loop(body->nest, loop)->parent != body->loop)
        loop = loop_nest_loop(body->nest, loop)->parent;
    return loop;
}

static Operation inner_loop_operation(const LoopBody *body, guint inner) {
    g_autoptr(GArray) instructions =
        loop_body_instructions(&(LoopBody){body->code, body->graph, body->nest, inner}, TRUE);
    Operation whole = {NONE, WORK_INNER_LOOP, .address = {{{NO_REGISTER}, {NO_REGISTER}}}};
    for (guint i = 0; i < instructions->len; i++)
        whole.writes |= operation_of(body->code, index_at(instructions, i)).writes;
    return whole;
}

GArray *path_find(const LoopBody *body, const double *heat) {
    const Loop *loop = loop_nest_loop(body->nest, body->loop);
    g_autofree Way *ways = find_ways(body, heat);
    GArray *path = g_array_new(FALSE, FALSE, sizeof(Operation));
    guint last_holder = body->loop;
    for (guint place = place_of(loop->blocks, loop->header); place != NONE; place = ways[place].next) {
        guint holder = child_holding(body, index_at(loop->blocks, place));
        const Block *block = flow_graph_block(body->graph, index_at(loop->blocks, place));
        for (guint i = block->first; holder == body->loop && i < block->end; i++) {
            Operation operation = operation_of(body->code, i);
            g_array_append_val(path, operation);
        }
        if (holder != body->loop && holder != last_holder) {
            Operation operation = inner_loop_operation(body, holder);
            g_array_append_val(path, operation);
        }
        last_holder = holder;
    }
    return path;
}

/* Returns the one block outside the loop that leads to `index`, or NONE. */
static guint only_way_in(const LoopBody *body, guint index) {
    const GArray *predecessors = flow_graph_block(body->graph, index)->predecessors;
    guint only = NONE, count = 0;
    for (guint i = 0; i < predecessors->len; i++) {
        if (!loop_contains(body->nest, body->loop, index_at(predecessors, i))) {
            only = index_at(predecessors, i);
            count++;
        }
    }
    return count == 1 ? only : NONE;
}

GArray *path_before(const LoopBody *body) {
    enum {
        MOST_BLOCKS = 4,
        MOST_OPERATIONS = 64
    };
    GArray *path = g_array_new(FALSE, FALSE, sizeof(Operation));
    guint index = loop_nest_loop(body->nest, body->loop)->header;
    for (guint count = 0; count < MOST_BLOCKS && (index = only_way_in(body, index)) != NONE; count++) {
        const Block *block = flow_graph_block(body->graph, index);
        for (guint i = block->end; i > block->first && path->len < MOST_OPERATIONS; i--) {
            Operation operation = operation_of(body->code, i - 1);
            g_array_prepend_val(path, operation);
        }
    }
    return path;
}

gboolean path_has(const GArray *path, Work work) {
    for (guint i = 0; i < path->len; i++)
        if (path_operation(path, i)->work == work)
            return TRUE;
    return FALSE;
}
