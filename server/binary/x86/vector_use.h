/* How much of a loop's work is done by vector instructions. docs/recording.md has the definitions. */
#pragma once

#include "binary/code.h"
#include "model/row.h"

/* Sets the loop's vectorization ratio from its own `instructions` (guint), and its vector length use if
 * `register_bits`, the machine's widest vector, is not 0. */
void measure_vector_use(Row *loop, const Code *code, const GArray *instructions, guint register_bits);
