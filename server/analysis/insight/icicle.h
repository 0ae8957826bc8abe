/* A run's time as a tree of modules, functions and loops, cut down to what a picture can show. */
#pragma once

#include "model/run.h"

/* Returns {"path": [the nodes above the focus], "root": node}, which the caller frees, or NULL if no node has
 * the id `focus`. NULL is the whole run. A node is {id, kind, name, number, file, first_line, coverage,
 * time_s, children}. Children too small to see beside the focus are pooled in one node of kind "rest", with a
 * `count`. */
cJSON *icicle_of_run(const Run *run, const char *focus);
