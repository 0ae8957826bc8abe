/* What to know before acting on a run's figures. The caller frees the arrays, which hold Note. */
#pragma once

#include "analysis/insight/costs.h"

typedef struct {
    const char *topic;
    char *text;
} Note;

/* Reasons to doubt the profile. With `about`, only those about that row's samples. */
GArray *cautions_of_run(const Run *run, const Row *about);

/* What the run does not hold, and which input would supply it. */
GArray *missing_from_run(const Run *run);
