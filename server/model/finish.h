/* The one step between an importer and the store. */
#pragma once

#include "model/run.h"

/* Validates the run, then derives what its source left out. A figure that the source gave is never
 * replaced, unless it cannot be true: then it is recomputed or dropped, with a warning on the run.
 *
 * Derived: keys; profiled time (the longest thread, else time over coverage, else the sum of times);
 * coverage from time and the reverse; inclusive figures from own ones where nesting is known or inferred,
 * and the reverse; maxima, means and the longest thread's times from per-thread times; loop levels; sample
 * counts from the run's total; the run's categories from its functions. Finishing twice changes nothing.
 *
 * A loop that was listed without samples should come with own figures of 0.
 * Fails with ERROR_MALFORMED or ERROR_LIMIT. */
gboolean run_finish(Run *run, GError **error);
