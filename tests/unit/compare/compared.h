/* Small comparisons for the tests. */
#pragma once

#include "analysis/compare/comparison.h"

/* Returns a finished run from "name @ module: seconds" items between semicolons. The module defaults to
 * "app". A function may have " ~file:first-last" before its colon. */
Run *run_of(const char *items);

/* Compares the runs, which it takes, one to a column. The list ends with NULL. */
Comparison *compare_runs(CompareOptions options, GPtrArray *joins, ...) G_GNUC_NULL_TERMINATED;

/* Returns the rows' figures, sorted as text: "1|2, 5|-". The caller frees it. */
char *figures_of(const Comparison *comparison);

/* The caller frees it. */
char *sentence_of(const Comparison *comparison);

/* Returns the index of the row with this name. */
guint row_named(const Comparison *comparison, const char *name);

#define assert_figures(comparison, wanted)                                                                   \
    do {                                                                                                     \
        g_autofree char *got = figures_of(comparison);                                                       \
        g_assert_cmpstr(got, ==, wanted);                                                                    \
    } while (0)
