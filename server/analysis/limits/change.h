/* Why a loop got faster or slower between two runs. */
#pragma once

#include "analysis/compare/selection.h"

/* Returns one or two differences between the loops that would make `after` faster, or slower, such as "now
 * vectorized"; or NULL if none is seen. The caller frees it. */
char *loop_change_reason(const Row *before, const Row *after, gboolean is_faster);

/* Returns a table (see selection.h) of the loop that has most of each row's time in each column, or NULL
 * where it has none. There is no table unless loops or source functions are compared. */
const Row **selection_main_loops(const Selection *selection);

/* Returns why a row differs from the baseline in `column`, or NULL, as where the change may be noise. `loops`
 * is the row's part of that table. The caller frees it. */
char *compared_loop_reason(const Comparison *comparison, guint row, guint column, const Row *const *loops);
