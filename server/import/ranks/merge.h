/* Makes one run of the recordings of a job's ranks. They come one at a time, so a job never needs the memory
 * of them all.
 *
 * Threads are listed side by side; times, samples and call stacks add up. What was found out about a loop
 * holds only as a whole, so its evidence and speed are those of the rank that spent the most time in it. */
#pragma once

#include "model/run.h"

typedef struct Merge Merge;

/* `run` is empty, and outlives the merge. */
Merge *merge_new(Run *run);
void merge_free(Merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merge, merge_free)

/* `part` is finished, or has no rows. Fails with ERROR_LIMIT, and with ERROR_MALFORMED if it has no
 * per-thread times. */
gboolean merge_add(Merge *merge, const Run *part, int rank, GError **error);

/* Leaves the run ready for run_finish. */
void merge_finish(Merge *merge);
