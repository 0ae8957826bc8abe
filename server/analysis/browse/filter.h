/* Which rows of a run to show. Filtering never changes a figure. */
#pragma once

#include "base/search.h"
#include "model/run.h"

typedef struct {
    const char *search; /* these two may be NULL */
    const char *module;
    double min_coverage; /* 0 for all */
    guint levels;        /* loops: a bit per LoopLevel; 0 for all */
    guint limit;         /* loops: a LoopLimit; 0 for all */
} RowFilter;

/* The words in the row's own label: a function's names, a loop's "Loop N", and the places of either. */
SearchWords search_in_row(const Search *search, const Row *row);

/* Whether every word is in the row's label or, for a loop, in its function's name. */
gboolean search_finds_row(const Search *search, const Row *row);

/* Everything but the search. `coverage` is the figure that min_coverage applies to. */
gboolean row_passes(const Row *row, const RowFilter *filter, double coverage);

/* Returns the rows (Row) of a flat list that pass. There min_coverage applies to a loop's own coverage. The
 * caller frees the array. */
GPtrArray *filter_rows(const GPtrArray *rows, const RowFilter *filter);
