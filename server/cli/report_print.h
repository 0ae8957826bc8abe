/* One run in words: what its Overview shows, for a terminal or as Markdown. `run` has its rows, and its
 * `call_stacks` if it has any. */
#pragma once

#include "model/run.h"

#define ONE_SCREEN (-1)

/* `limit` is how many functions, loops and findings to print, 0 for all, or ONE_SCREEN. */
void print_report(const Run *run, int limit, gboolean as_markdown);

/* Prints the answer and what to try, on standard error. */
void print_short_report(const Run *run);
