/* Adds what the sampled binaries say to a run of functions: loops, source ranges, compile flags and listings.
 */
#pragma once

#include "import/perf/perf_data.h"
#include "import/perf/profile.h"

typedef struct {
    const char *path;
    GHashTable *build_ids;  /* a binary's path -> its build id when it was recorded */
    const char *executable; /* the path of the program that was started, or NULL */
    Listings listings;
} Recording;

/* `run` was made from `profile` and is not finished. A binary that cannot be analysed keeps its functions,
 * and the run gets a warning that says what to do. */
void analyse_modules(Run *run, const Profile *profile, const Recording *recording);
