/* The function and loop tree as copied text, which keeps each row's mark and loses its depth. */
#pragma once

#include "import/oneview/text/cells.h"

typedef enum {
    MARK_NONE,
    MARK_PARENT,
    MARK_LEAF,
} TreeMark;

/* Returns the mark that `cell` starts with. Unless that is MARK_NONE, `label` receives the cell without
 * it and without the sign that follows a parent's name; the caller frees that. */
TreeMark tree_mark(const char *cell, char **label);

typedef struct {
    Row *function;      /* the last one, or NULL where the run lacks it */
    GArray *open_loops; /* OpenLoop, outermost first */
    GTree *ended;       /* the numbers of the function's other loops so far */
    gboolean awaits_child;
    guint closed_functions, closed_loops; /* marked as parents, with no child under them */
} Tree;

void tree_init(Tree *tree);
void tree_clear(Tree *tree);

/* Give these every row in order, with NULL for one that the run lacks. A loop gets its parent. */
void tree_add_function(Tree *tree, TreeMark mark, Row *function);
void tree_add_loop(Tree *tree, TreeMark mark, LoopPlace label, Row *loop);

/* Marks the nesting as inferred, or as unknown where rows were copied while closed, and warns of it. */
void tree_finish(Tree *tree, Run *run);
