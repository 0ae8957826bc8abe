/* From an instruction to its frames in the source: the function, the calls inlined there, and its loops. */
#pragma once

#include "binary/function.h"
#include "model/stacks.h"

typedef struct SiteFinder SiteFinder;

SiteFinder *site_finder_new(Stacks *stacks);

/* Gives each of the program's own routines that were met its source text, and frees the finder. */
void site_finder_finish(SiteFinder *finder);

/* Appends the sites (guint) of the instruction at `offset`, outermost first. `symbol` is the site of the
 * function as its symbol names it, which stands in where the debug data is silent or `is_own` is not set.
 * Only a sample may have landed after the instruction that it waited for: a call or a fault is where it says.
 */
void site_finder_append(SiteFinder *finder, const CompiledFunction *function, guint64 offset, CallSite symbol,
                        gboolean is_own, gboolean is_sampled, GArray *sites);
