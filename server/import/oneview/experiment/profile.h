/* What the sampler wrote of one run: its functions, loops and threads. */
#pragma once

#include "import/oneview/experiment/files.h"

/* Whether `head` starts a table of functions, or of loops. */
gboolean profile_table_starts(const char *head, RowKind kind);

/* Adds the rows of lprof_functions.csv and lprof_loops.csv, either of which may be NULL. */
gboolean read_profile(RunReading *reading, BundleFile *functions, BundleFile *loops, GError **error);

/* Adds the threads, with their totals and categories, and each row's time on each. */
void read_threads(RunReading *reading);
