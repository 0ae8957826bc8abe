/* Functions and loops by thread. The run must have its thread times. */
#pragma once

#include "analysis/threads/thread_groups.h"

typedef struct {
    const Row *row;
    double most_s;   /* in any group */
    double mean_s;   /* over the working groups, whether they ran the row or not */
    double excess_s; /* the busiest group's time beyond that mean */
} HeatRow;

/* Returns the rows (HeatRow) that have thread times, by their most in any group, so that serial code ranks by
 * what it costs its thread. The caller frees the array. */
GArray *heat_rows(const ThreadGroups *groups, RowKind kind);

/* Returns the row's time in each group. The caller frees it. */
double *heat_times(const ThreadGroups *groups, const Row *row);

/* Returns the row, waiting aside, in which the busiest group is furthest above the mean; NULL if none is. */
const HeatRow *heat_cause(const GArray *rows);
