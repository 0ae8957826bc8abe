/* One function through many runs, paired as a comparison would pair it. */
#pragma once

#include "query/request.h"

/* Follows the function that `reference` ("RUN:KEY") names, and sets `times[i]` to its time in `runs[i]`: 0 if
 * the run did not sample it, MISSING if the run has no times or no functions. Returns {name, module, run,
 * key, basis}, which the caller frees. */
cJSON *trace_function(const Request *request, const char *reference, const GPtrArray *runs, double *times,
                      GError **error);
