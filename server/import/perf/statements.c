#include "import/perf/statements.h"

#include "import/perf/frame_tree.h"

static const double LEAST_SHARE = 0.9; /* of a function's time with a known statement */

/* A majority vote in one pass, and then a count of the winner's votes. */
typedef struct {
    Position leader;
    double lead;
    double won, known, all;
} Vote;

static SourceMap *map_of(const FrameTree *tree, guint node) {
    const ProfileFunction *function = tree_frame(tree, frame_node(tree, node)->frame)->function;
    return function->code && kind_may_be_own(function->kind) ? function->code->map : NULL;
}

/* Returns the innermost line of the user's own code at the node, or `above` if all its code is borrowed. */
static Position statement_at(const FrameTree *tree, guint node, Position above) {
    const TreeFrame *frame = tree_frame(tree, frame_node(tree, node)->frame);
    const SourceMap *map = map_of(tree, node);
    guint instruction = map ? function_instruction(frame->function->code, frame->offset) : NONE;
    if (instruction == NONE)
        return frame->function->kind == CODE_OPENMP ? above : (Position){0};
    Provenance at = map->instructions[instruction];
    while (at.scope != NONE && source_map_scope(map, at.scope)->is_borrowed)
        at = (Provenance){source_map_scope(map, at.scope)->call, source_map_scope(map, at.scope)->parent};
    return at.scope == NONE ? above : at.position;
}

static gboolean is_leader(const Vote *vote, Position statement) {
    return statement.file == vote->leader.file && statement.line == vote->leader.line;
}

static void cast(Vote *vote, Position statement, double weight) {
    if (statement.file)
        vote->lead += is_leader(vote, statement) ? weight : -weight;
    if (vote->lead < 0)
        *vote = (Vote){statement, -vote->lead};
}

static void count(Vote *vote, Position statement, double weight) {
    vote->all += weight;
    vote->known += statement.file ? weight : 0;
    vote->won += statement.file && is_leader(vote, statement) ? weight : 0;
}

static void each_call(const FrameTree *tree, const Position *statements, const double *weights,
                      GHashTable *votes, void (*visit)(Vote *, Position, double)) {
    for (guint node = TREE_FIRST_NODE; node < tree->nodes->len; node++) {
        SourceMap *map = map_of(tree, node);
        guint parent = frame_node(tree, node)->parent;
        if (!map || !source_map_scope(map, 0)->is_borrowed ||
            (parent >= TREE_FIRST_NODE && map_of(tree, parent) == map))
            continue;
        if (!g_hash_table_contains(votes, map))
            g_hash_table_insert(votes, map, g_new0(Vote, 1));
        visit(g_hash_table_lookup(votes, map), statements[parent], weights[node]);
    }
}

void profile_find_statements(const Profile *profile) {
    const FrameTree *tree = profile->tree;
    g_autofree Position *statements = g_new0(Position, tree->nodes->len);
    for (guint node = TREE_FIRST_NODE; node < tree->nodes->len; node++)
        statements[node] = statement_at(tree, node, statements[frame_node(tree, node)->parent]);
    g_autofree double *weights = frame_tree_total_weights(tree);
    g_autoptr(GHashTable) votes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    each_call(tree, statements, weights, votes, cast);
    each_call(tree, statements, weights, votes, count);
    GHashTableIter each;
    gpointer map, value;
    for (g_hash_table_iter_init(&each, votes); g_hash_table_iter_next(&each, &map, &value);) {
        const Vote *vote = value;
        if (vote->won >= LEAST_SHARE * vote->known && vote->won > vote->all / 2)
            ((SourceMap *)map)->used_at = vote->leader;
    }
}
