/* Which rows of a run to show. Filtering never changes a figure. */
#pragma once

#include "model/run.h"

typedef struct {
    const char *search; /* these two may be NULL */
    const char *module;
    double min_coverage; /* 0 for all */
    guint levels;        /* loops: a bit per LoopLevel; 0 for all */
} RowFilter;

/* Whether `text`, which may be NULL, holds `search` in any letter case. */
gboolean text_matches(const char *text, const char *search);

/* Whether the search is in the row's own label: a function's names and file, a loop's "Loop N" and place. */
gboolean row_label_matches(const Row *row, const char *search);

/* Everything but the search. `coverage` is the figure that min_coverage applies to. */
gboolean row_passes(const Row *row, const RowFilter *filter, double coverage);

/* Returns the rows (Row) of a flat list that pass. There a loop is also found by its function's name, and
 * min_coverage applies to its own coverage. The caller frees the array. */
GPtrArray *filter_rows(const GPtrArray *rows, const RowFilter *filter);
