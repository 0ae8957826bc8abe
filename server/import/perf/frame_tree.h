/* The stacks of a profile, by address. It starts each at the program's own first frame, sets apart those that
 * end early, and hangs an OpenMP worker's under the call that opened its region. */
#pragma once

#include "base/id_map.h"
#include "import/perf/profile.h"

enum {
    TREE_ROOT,
    TREE_CUT, /* the root of stacks whose outermost callers are lost */
    TREE_FIRST_NODE,
};

typedef struct {
    ProfileFunction *function;
    guint64 offset; /* of a byte of the call, or of the sampled instruction; or NO_OFFSET */
    gboolean is_inlined;
} TreeFrame;

typedef struct {
    guint parent; /* an earlier node */
    guint frame;
} FrameNode;

typedef struct {
    guint node;
    guint thread;
    double weight;
} TreeTally;

struct FrameTree {
    GArray *frames;  /* TreeFrame */
    GArray *nodes;   /* FrameNode */
    GArray *tallies; /* TreeTally */
    gboolean has_callers;
    struct TreeIndex *index;
};

FrameTree *frame_tree_new(void);
void frame_tree_free(FrameTree *tree);

/* Each returns the index of what it is asked for, which is added if need be. */
guint frame_tree_frame(FrameTree *tree, TreeFrame frame);
guint frame_tree_node(FrameTree *tree, guint parent, guint frame);
guint frame_tree_tally(FrameTree *tree, guint node, guint thread);

/* Returns the tally for a sample's `frames`, of which there is at least one, outermost first. Samples must
 * come in the order of time. */
guint frame_tree_place(FrameTree *tree, const guint *frames, guint count, const ProfileThread *thread);

/* The same for a sample without a stack. Among samples that have one, it counts as a stack that ends early.
 */
guint frame_tree_place_alone(FrameTree *tree, TreeFrame frame, const ProfileThread *thread);

/* Also fills the functions' `calls`. */
void frame_tree_close(FrameTree *tree);

/* Returns the weight of the stacks through each node, which the caller frees. */
double *frame_tree_total_weights(const FrameTree *tree);

/* Returns the weight of the stacks that end early. */
double frame_tree_cut_weight(const FrameTree *tree);

static inline const FrameNode *frame_node(const FrameTree *tree, guint node) {
    return &g_array_index(tree->nodes, FrameNode, node);
}

static inline const TreeFrame *tree_frame(const FrameTree *tree, guint frame) {
    return &g_array_index(tree->frames, TreeFrame, frame);
}

static inline TreeTally *tree_tally(const FrameTree *tree, guint tally) {
    return &g_array_index(tree->tallies, TreeTally, tally);
}
