/* What the call stacks say of the rows of a comparison by source function. */
#pragma once

#include "analysis/compare/comparison.h"

/* For comparison_compute, once source functions are paired. It fills `unsampled`, and counts the total time
 * of a row's members once where they call one another. */
void comparison_settle_source_rows(Comparison *comparison);

/* Returns the row of each routine of a run that is compared by source, or NO_INDEX. The caller frees the
 * array. */
guint *comparison_routine_rows(const Comparison *comparison, guint position);
