/* Splits a loop's figures that have run together, by trying every split that ONE View could have written.
 * A cell is certain where all of those agree. */
#pragma once

#include "import/table/header.h"

#define MOST_GLUED_FIGURES 32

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

/* What holds for every row of one page. */
typedef struct {
    guint count;
    MetricId metrics[MOST_GLUED_FIGURES]; /* METRIC_NONE for a column that is not known */
    double most_threads;
    Decimals share_decimals; /* of coverages and times, which versions write differently */
    Range profiled_s;
} FigureRules;

/* The figures are the header's columns from `first_column` on; `rows` has the text of each row's. */
FigureRules figure_rules_learn(const Header *header, guint first_column, const GPtrArray *rows);

/* Gives `spans` one entry for each figure. */
void figures_split(const FigureRules *rules, const char *digits, Span *spans);
