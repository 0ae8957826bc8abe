/* What to know before acting on a run's figures. Both functions return a JSON array, which the caller frees.
 */
#pragma once

#include "analysis/insight/costs.h"

/* Reasons to doubt the profile: [{rule, text}]. With `about`, only those about that row's samples. */
cJSON *cautions_of_run(const Run *run, const Row *about);

/* What the run does not hold, and which input would supply it: [{what, text}]. */
cJSON *missing_from_run(const Run *run);
