/* Turns what `perf script` printed into runs of functions and threads. */
#pragma once

#include "import/perf/script.h"
#include "model/report.h"

/* Adds a run, named after `name`, for each profile of the closed script. A run's functions and threads are
 * in the order of its profile's. */
void script_add_runs(const Script *script, const char *name, Report *report);

/* Adds samples to the row's time on their thread, if the profile measures time. */
void profile_add_thread_time(const Profile *profile, Row *row, guint thread, double weight);
