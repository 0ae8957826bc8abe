/* Turns what `perf script` printed into runs of functions and threads. */
#pragma once

#include "import/perf/script.h"
#include "model/report.h"

/* Adds a run, named after `name`, for each profile of the closed script. A run's functions and threads are
 * in the order of its profile's. */
void script_add_runs(const Script *script, const char *name, Report *report);

/* Adds the profile's threads, and its functions that have samples. */
void profile_add_rows(const Profile *profile, Run *run);

/* Gives one function its row. */
void profile_add_row(const Profile *profile, ProfileFunction *function, Run *run);
