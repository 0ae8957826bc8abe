/* A row's assembly and source, with the samples of each line. */
#pragma once

#include "binary/function.h"

/* `samples` has those of each of the function's instructions. `instructions` (guint) are the row's, rising.
 * Its regions are set already. A long row is cut down to the lines around its samples. */
void add_listings(Row *row, const CompiledFunction *function, const guint *samples,
                  const GArray *instructions);
