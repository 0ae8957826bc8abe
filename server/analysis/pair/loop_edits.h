/* Following a function's loops across an edit of its source, where only their lines are known. */
#pragma once

#include "analysis/pair/loop_spots.h"

/* Aligns `moved`, one run's loops of a function, with `reference`, as diff aligns lines: by order, level and
 * length, expecting neighbours to have moved together. If that shows an edit, rewrites their lines as the
 * reference's. */
void undo_edit(Slice reference, Slice moved);
