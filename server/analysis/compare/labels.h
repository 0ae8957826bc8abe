/* Short names for compared rows, for sentences and charts. */
#pragma once

#include "analysis/compare/comparison.h"

/* Returns "flux" or "flux at a.c:10-14". The caller frees it. */
char *comparison_row_label(const Comparison *comparison, guint row);

/* Returns a label for each of a few rows (guint), longer where two would be alike. The caller frees the
 * array. */
GPtrArray *comparison_labels(const Comparison *comparison, const GArray *rows);
