/* A comparison's answer in words. The caller frees it. */
#pragma once

#include "analysis/compare/comparison.h"
#include "base/sentence.h"

/* It names fewer rows where that keeps it to two lines of a page. */
Sentence *comparison_sentence(const Comparison *comparison);
