/* Walking a validated run's loop nests without recursion. */
#pragma once

#include "model/run.h"

/* 0 at the top of a nest. */
guint loop_depth(const Row *loop);

/* Returns the loops (Row) with every loop before its parent. The caller frees the array. */
GPtrArray *run_loops_inner_first(const Run *run);

/* Whether the run lists the loops of its functions, so that a function's own figures are
 * what its loops leave. */
gboolean run_lists_its_loops(const Run *run);
