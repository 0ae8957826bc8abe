/* How a loop walks through memory. docs/recording.md has the definitions. */
#pragma once

#include "binary/code.h"
#include "model/row.h"

/* Sets the loop's stream counts and array access efficiency from `path`, the instructions (guint) that every
 * iteration runs, in order. Sets nothing if some address cannot be traced. */
void measure_strides(Row *loop, const Code *code, const GArray *path);
