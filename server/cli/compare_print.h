/* A comparison for people to read, on stdout. */
#pragma once

#include "analysis/compare/comparison.h"

/* `rows` (guint) are the ones to show, of `total`. */
void print_comparison(const Comparison *comparison, const GArray *rows, guint total, gboolean as_markdown);
