/* The part of a call tree that is large enough to see, top-down or bottom-up, for one run or two side by
 * side. Calls of one function from several lines are one node. Beyond a few passes over the stacks, the work
 * follows what is shown. */
#pragma once

#include "base/search.h"
#include "model/stacks.h"

#define CALL_SLOTS 2 /* a node's figures: one run's, or a baseline's and another's */

typedef struct {
    const Run *view; /* a source view */
    guint thread;    /* or NO_THREAD for all */
    guint slot;      /* which figures it adds to */
    double weight;   /* what one of its stacks' values adds to them */
    guint position;  /* the run's, in a comparison */
    /* By routine: those with equal hashes are one function, in any run. NULL keeps routines apart. */
    guint64 *identities;
} CallSide;

typedef struct {
    const CallSide *sides;
    guint side_count;
    gboolean bottom_up;
    gboolean with_loops;
    const char *root;   /* a node's id, or NULL for the whole run */
    double least_share; /* of the root's total, in either slot, from 0 to 1 */
    guint depth;        /* levels below the root */
    guint limit;        /* nodes; higher levels and larger nodes come first */
    const Search *search;
} CallQuery;

typedef struct {
    guint parent; /* an index into the same array; NO_INDEX for the first */
    guint depth;  /* 0 for the whole run */
    /* One of the stacks' nodes that this stands for; ROOT_NODE for the whole run. */
    guint side, stack_node;
    guint origin; /* bottom-up: the node where that stack ends */
    /* Bottom-up, `total` is the own value of the top-level function under these
     * callers. */
    double own[CALL_SLOTS], total[CALL_SLOTS];
    gboolean is_inlined; /* wherever it was sampled on this path */
    gboolean has_children;
    gboolean has_more; /* some of its children are left out */
    gboolean is_match;
} CallNode;

typedef struct {
    GArray *path;               /* CallNode: the root's ancestors, from the whole run down */
    GArray *nodes;              /* CallNode: the root, then level by level, the largest child first */
    double matched[CALL_SLOTS]; /* the value of the stacks that hold a function that the search finds */
} CallTree;

/* Returns NULL if `query->root` is no node. */
CallTree *call_tree_new(const CallQuery *query);
void call_tree_free(CallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallTree, call_tree_free)

/* An id holds for one direction, on any thread. The whole run's is "0". The caller frees it. */
char *call_node_id(const CallQuery *query, const CallNode *node);
