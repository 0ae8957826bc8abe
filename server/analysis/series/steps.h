/* Where a series of times moves to another level and stays there. The rule looks only at a run's
 * neighbourhood, so a page of a long history gives the same steps as the whole of it. */
#pragma once

#include "model/metric.h"

#define STEP_REACH 15 /* runs on each side that can bear on a step */

typedef struct {
    gboolean found;
    gboolean confirmed; /* enough runs have followed to tell it from a spike */
} Step;

/* Judges the change from `times[index - 1]` to `times[index]`. Times are oldest first, and may be MISSING.
 * A change of `least_s` or less is never a step. */
Step step_at(const double *times, guint count, guint index, double least_s);

/* Returns the median of the times around `index`: a line without spikes that keeps its steps. */
double level_at(const double *times, guint count, guint index);
