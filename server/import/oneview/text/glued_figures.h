/* Splits a loop's figures that have run together, by trying every split that ONE View could have written.
 * A cell is certain where all of those agree. */
#pragma once

#include "import/table/header.h"

#define MOST_GLUED_FIGURES 32
#define MOST_IMPLIED_RATIOS 200

typedef struct {
    guint8 start;
    guint8 length; /* 0 for a cell that is not certain */
} Span;

typedef enum {
    DECIMALS_TRIMMED = 1, /* up to two, with no zero at the end */
    DECIMALS_TWO = 2,
    DECIMALS_EITHER = DECIMALS_TRIMMED | DECIMALS_TWO,
} Decimals;

typedef struct {
    double least, most;
} Range;

/* Ratios between a row's figures that are the same in every row. */
typedef enum {
    RATIO_PROFILED_TIME, /* time over coverage */
    RATIO_BUSY_THREADS,  /* the time summed over the loop's threads, over its time */
    RATIO_COUNT,
} Ratio;

/* What holds for every row of one page. */
typedef struct {
    guint count;
    MetricId metrics[MOST_GLUED_FIGURES]; /* METRIC_NONE for a column that is not known */
    double most_threads;
    Decimals share_decimals;  /* of coverages and times, which versions write differently */
    gboolean has_true_maxima; /* pages with inclusive and exclusive columns may give a sum for a maximum */
    Ratio ratio_count;        /* how many of the ratios are in use */
    Range ratios[RATIO_COUNT];
} FigureRules;

/* Returns whether the row has any valid split. `spans`, with an entry for each figure, receives the certain
 * cells. `implied` (Range) receives each value of the last ratio in use that some split implies. Either may
 * be NULL. */
gboolean figures_split(const FigureRules *rules, const char *digits, Span *spans, GArray *implied);
