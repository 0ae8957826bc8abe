/* A comparison's answer: its sentence, its cautions and the figures of its charts. The caller frees each. */
#pragma once

#include "analysis/compare/labels.h"

char *comparison_sentence(const Comparison *comparison);

/* Returns texts. */
GPtrArray *comparison_notes(const Comparison *comparison);

/* These give the shapes that docs/api/compare.md describes. */
cJSON *comparison_waterfall(const Comparison *comparison);
cJSON *comparison_stack(const Comparison *comparison);
cJSON *comparison_differences(const Comparison *comparison);
