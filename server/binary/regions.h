/* The source ranges of functions and loops. A row's first region is where it is written; the others are the
 * lines of functions that were inlined into it. */
#pragma once

#include "binary/debug_info.h"
#include "model/run.h"

/* `instructions` (guint) are all of the row's. */
void add_function_regions(Run *run, Row *function, const SourceMap *map, const GArray *instructions);

/* `controls` (guint) are the branches that repeat or leave the loop: they tell which function, of those
 * inlined into one another, the loop is written in. */
void add_loop_regions(Run *run, Row *loop, const SourceMap *map, const GArray *instructions,
                      const GArray *controls);
