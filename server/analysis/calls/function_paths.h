/* A run's stacks by function alone, without lines, loops or threads. */
#pragma once

#include "model/stacks.h"

typedef struct {
    guint32 parent;  /* an earlier entry */
    guint32 routine; /* NO_INDEX for the first entry, which is the root */
    double value;    /* of the stacks that end here */
} FunctionPath;

/* Returns each distinct path (FunctionPath) once. The caller frees the array. */
GArray *function_paths_of(const Stacks *stacks);
