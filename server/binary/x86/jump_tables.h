/* Where a function's indirect jumps lead. */
#pragma once

#include "binary/x86/code.h"

typedef struct {
    guint from;
    guint to;
} Edge;

/* Returns edges (Edge) between instructions: one for each entry of a switch's table, and one to NONE for
 * a jump that stays in the function but whose table was not found, such as a computed goto. The caller
 * frees the array. */
GArray *jump_table_edges(const Code *code);
