/* The function-to-loop tree, flattened to the rows that are on show. */
#pragma once

#include "analysis/browse/filter.h"
#include "analysis/browse/order.h"

/* The key of the heading over loops that have no function. */
#define TREE_GROUP_KEY "unplaced"

typedef struct {
    RowFilter filter;   /* a search shows its matches, what they hold, and their ancestors, opened */
    RowOrder order;     /* among siblings */
    const char *open;   /* NULL, or comma-separated: "all", "hot", keys to open and "-key" to close */
    const char *reveal; /* NULL, or the key of a row whose ancestors are opened */
    guint lines_needed; /* later lines are all there, but may be out of order */
} TreeQuery;

typedef struct {
    const Row *row;
    guint depth;
    guint children; /* that pass the filter */
    gboolean is_open;
    gboolean is_match;
} TreeLine;

typedef struct {
    GArray *lines; /* TreeLine */
    Row *group;    /* the heading, shaped as a function; NULL if every loop has a function */
} Tree;

/* The tree points into `run`, which must outlive it. */
Tree *tree_flatten(const Run *run, const TreeQuery *query);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)
