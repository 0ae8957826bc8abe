/* Following a function's loops across an edit, by the text of its source. */
#pragma once

#include "analysis/pair/loop_spots.h"

/* Rewrites the lines of `moved`, one run's loops of a source function, as those that the same statements have
 * in `reference`. Returns FALSE, and changes nothing, unless both runs kept the text of all these loops. */
gboolean follow_text(Slice reference, Slice moved);

/* Returns, for each innermost loop of `from`, the innermost one of `to` into which an edit put its
 * statements, or else NULL. Both are one source function's. The caller frees the array. */
const Spot **follow_bodies(Slice from, Slice to);
