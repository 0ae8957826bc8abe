/* One iteration of a loop, along the way that its samples show. */
#pragma once

#include "binary/loop_nest.h"
#include "binary/operation.h"

/* Returns the operations (Operation) from the header to a jump back to it, in running order. An inner loop is
 * one operation. `heat` has each instruction's samples, with those of its callees. The caller frees it. */
GArray *path_find(const LoopBody *body, const double *heat);

/* Returns the operations that always run just before the loop, or the last of many. The caller frees it. */
GArray *path_before(const LoopBody *body);

static inline const Operation *path_operation(const GArray *path, guint position) {
    return &g_array_index(path, Operation, position);
}

gboolean path_has(const GArray *path, Work work);
