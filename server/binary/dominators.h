/* Which blocks every path to a block must pass through. */
#pragma once

#include "binary/flow_graph.h"

typedef struct Dominators Dominators;

/* Code that the entry does not reach, such as an exception handler, is analysed by itself: its edges back
 * into the rest do not count. */
Dominators *dominators_find(const FlowGraph *graph);
void dominators_free(Dominators *dominators);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dominators, dominators_free)

/* Returns every block (guint), each before those that dominate it. */
const GArray *dominators_postorder(const Dominators *dominators);

/* A block dominates itself. */
gboolean dominates(const Dominators *dominators, guint above, guint below);
