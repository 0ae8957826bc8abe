/* Many small rows of one category may explain a change that none of them does: the kernel's handling of page
 * faults is a hundred functions. */
#pragma once

#include "analysis/compare/comparison.h"

/* Sets the `crowd` of a computed comparison, if it has one. */
void comparison_find_crowd(Comparison *comparison);

static inline gboolean row_is_in_crowd(const Comparison *comparison, guint row) {
    return comparison->crowd.has_row && comparison->crowd.has_row[row];
}
