/* Has `perf script` print a recording, and makes up for what that loses. For the command line alone. */
#pragma once

#include "import/perf/script.h"

/* Returns the samples of the recording at `path`, closed, with their offsets and build ids. The caller frees
 * them. */
Script *perf_samples_read(const char *path, RecorderOutcome outcome, GError **error);
