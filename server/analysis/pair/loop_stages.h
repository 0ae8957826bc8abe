/* The stages of pair_loops that compare source lines. */
#pragma once

#include "analysis/pair/loop_spots.h"

/* `all` has source lines and is sorted by function, run and lines. `groups` has one group for each of its
 * spots, and `functions` is the pairing that Spot.function refers to. */
void pair_loops_by_lines(Slice all, Group *groups, const Pairing *functions);
