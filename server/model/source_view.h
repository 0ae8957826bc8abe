/* The rows that follow from a run's call stacks. */
#pragma once

#include "model/stacks.h"

typedef enum {
    SOURCE_OWN,   /* figures mean what they do on a symbol, and Row.total_coverage has the callees too */
    SOURCE_TOTAL, /* coverage, time and the longest thread's time include callees, so rows overlap. No loops
                   */
    /* As SOURCE_OWN, but a loop also has what the functions of its module spend under it outside their own
     * loops. So its time is the same whether or not they were inlined, and may exceed its function's. */
    SOURCE_LOOPS,
    SOURCE_FIGURES_COUNT,
} SourceFigures;

/* Returns `run` as its author wrote it: a finished run, with the same id and threads, whose functions are the
 * source functions, inlined ones and mere callers included, with the keys of their routines. Whatever reads a
 * run can read this one.
 *
 * Its loops are those of `run`, with their keys and in their order, each under the source function that holds
 * it. Their times treat inlined callees as they do other callees.
 *
 * `run` has its rows. The result holds `stacks`; the caller unrefs it. */
Run *source_view_new(const Run *run, Stacks *stacks, SourceFigures figures);

/* For run_finish. A run without functions gets one for each symbol that its finished stacks end in. */
void derive_from_stacks(Run *run);
