/* What the reader of a comparison should know about its figures. */
#pragma once

#include "analysis/compare/comparison.h"

/* Returns texts: what the noise estimate rests on, and then other cautions. The caller frees the array. */
GPtrArray *comparison_notes(const Comparison *comparison);
