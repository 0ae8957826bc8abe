/* The steps of run_finish that fill in missing figures. None replaces a known one. */
#pragma once

#include "model/run.h"

static inline void row_fill(Row *row, MetricId metric, double value) {
    if (!is_known(row_get(row, metric)))
        row_set(row, metric, value);
}

/* Orders each row's thread times, then derives maxima, means, deviations and the longest thread's times. */
void derive_from_threads(Run *run);

/* Loop levels, inclusive figures from own ones, and the reverse. */
void derive_from_nests(Run *run);

/* The profiled time; coverage from time, and the reverse. */
void derive_times(Run *run);

/* The run's counts and categories from its rows, and the rows' samples from the run's. */
void derive_totals(Run *run);
