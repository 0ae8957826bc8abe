/* Some rows of a comparison, with the figures that are worked out only for rows that are shown. Figures come
 * as a table, which the caller frees: entry `slot * columns + column`, where the slot is a row's place in
 * `rows`. */
#pragma once

#include "analysis/compare/comparison.h"

/* A function, loop or category of one run. */
typedef struct {
    guint slot;
    guint entry;
} Member;

typedef struct {
    const Comparison *comparison;
    const guint *rows;
    guint count;
    GArray *members; /* Member, run after run */
    guint *starts;   /* by run, and one more: where its members begin */
} Selection;

/* `rows` must outlive the selection. */
Selection *selection_new(const Comparison *comparison, const guint *rows, guint count);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* MISSING where a column lacks the row. */
double *selection_coverage(const Selection *selection);

/* With the share basis: the change on the longest thread, or in the maximum over threads, where that is far
 * from the row's delta. Otherwise MISSING. */
double *selection_longest_deltas(const Selection *selection);

/* Returns a table of MISSING, for selection_add_metric. */
double *selection_new_table(const Selection *selection);

/* Adds one run's part of its column's mean. `run` is the one at `position`, with its rows. A metric that does
 * not add up is known only if a row's members agree, or one has nearly all of its time. */
void selection_add_metric(const Selection *selection, guint position, const Run *run, MetricId metric,
                          double *table);

/* Returns the function or loop behind an entry of `run`, which has its rows; NULL for a category. */
const Row *comparison_entry_row(const Comparison *comparison, const Run *run, guint entry);
