/* Which of the user's functions the largest change outside the user's code came from. */
#pragma once

#include "analysis/compare/comparison.h"

/* Returns whether a computed comparison has such a change, in a row or in its crowd, and runs that tell who
 * called it. Sets `culprit.callee`. */
gboolean comparison_find_callee(Comparison *comparison);

/* Then sets the rest of `culprit`, if one caller has most of that change. `sources` compares the same two
 * columns by source function, and may be `comparison` itself. */
void comparison_find_culprit(Comparison *comparison, const Comparison *sources);
