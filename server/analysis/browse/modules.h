/* Time by executable and library. */
#pragma once

#include "model/run.h"

typedef struct {
    const char *name; /* the run's */
    double coverage;
    double time_s;
    guint functions;
    guint loops;
} ModuleTotal;

/* Returns the modules (ModuleTotal), largest first. Figures are summed from functions, and so are MISSING
 * for a module of which only loops are known. The caller frees the array. */
GArray *sum_modules(const Run *run);
