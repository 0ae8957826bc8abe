/* What call stacks add to a comparison of source functions. Figures are in the comparison's unit and on its
 * basis. Each pair of them is the baseline's and the focus column's, and is a mean over their repeats. */
#pragma once

#include "analysis/calls/call_tree.h"
#include "analysis/compare/comparison.h"

/* Whether the rows are source functions, and the runs tell who called them. */
gboolean comparison_knows_callers(const Comparison *comparison);

/* Returns a side (CallSide) for each run of the two columns. The caller frees the array. */
GArray *compared_call_sides(const Comparison *comparison);

/* Judges a frame, caller or line. Between repeats it is taken to vary in proportion as the total does. */
Change compared_part_change(const Comparison *comparison, const double values[CALL_SLOTS]);

typedef struct {
    guint row; /* the caller's; NO_INDEX where the stack does not tell */
    double values[CALL_SLOTS];
} ComparedCaller;

/* Splits the time of some rows by the nearest function of the user's own code that led there, or else by the
 * direct caller. `is_wanted` is by row. Returns ComparedCallers, the largest change first. The caller frees
 * the array. */
GArray *compared_callers(const Comparison *comparison, const guint8 *is_wanted);

typedef struct {
    int numbers[CALL_SLOTS]; /* 0 in a run that lacks the line */
    char *text;
    double values[CALL_SLOTS];
} ComparedLine;

/* Returns a row's source (ComparedLine) in the order of a diff, or none unless each side that has the row
 * kept its text. The caller frees the array. */
GArray *compared_lines(const Comparison *comparison, guint row);
