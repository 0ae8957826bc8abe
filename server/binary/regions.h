/* The source ranges of functions and loops. A row's first region is where it is written; the others are the
 * lines of functions that were inlined into it. */
#pragma once

#include "binary/loop_nest.h"
#include "binary/source_files.h"
#include "binary/source_map.h"
#include "model/run.h"

/* `instructions` (guint) are all of the row's. */
void add_function_regions(Run *run, Row *function, const SourceMap *map, const GArray *instructions);

/* Returns the scope that the loop is written in. A loop of a system or third-party header that was inlined is
 * placed at the statement that used it. `sources` may be NULL. */
guint add_loop_regions(Run *run, Row *loop, const SourceMap *map, const LoopBody *body, SourceFiles *sources);
