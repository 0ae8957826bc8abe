/* From a profile's stacks of addresses to the run's stacks of source functions and loops. */
#pragma once

#include "import/perf/profile.h"

/* The run has the profile's functions and loops. With neither stacks nor debug data, it gets no stacks. Fails
 * with ERROR_LIMIT. */
gboolean profile_add_stacks(const Profile *profile, Run *run, GError **error);
