/* Short names for compared rows, for sentences and charts. */
#pragma once

#include "analysis/compare/comparison.h"

/* Returns a label for each of the rows (guint), no two alike. The caller frees the array. */
GPtrArray *comparison_labels(const Comparison *comparison, const GArray *rows);
