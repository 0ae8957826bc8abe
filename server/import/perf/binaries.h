/* What the sampled binaries say of a profile's functions: their code, loops, inlined calls and source. */
#pragma once

#include "import/perf/perf_data.h"
#include "import/perf/profile.h"

/* Owns what a profile's functions have as their `code`. */
typedef struct {
    GPtrArray *functions; /* CompiledFunction */
    GPtrArray *sources;   /* SourceFiles */
    GStringChunk *texts;
    Processor processor;
} Binaries;

Binaries *binaries_new(void);
void binaries_free(Binaries *binaries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binaries, binaries_free)

typedef struct {
    const char *path;
    GHashTable *build_ids;  /* a binary's path -> its build id when it was recorded */
    const char *executable; /* the path of the program that was started, or NULL */
    Listings listings;
} Recording;

/* Opens the files that the closed profile names. A binary that cannot be analysed keeps its functions, and
 * the run gets a warning that says what to do. */
Binaries *binaries_read(Run *run, const Profile *profile, const Recording *recording);

/* Adds loops, source ranges, compile flags and listings to `run`, which has the profile's functions and is
 * not finished. It opens no binary, but runs llvm-mca if the run was made on this model of processor. */
void binaries_add_rows(const Binaries *binaries, const Profile *profile, Run *run);

/* Warns of source files that were left out of the listings so far. */
void binaries_warn_of_edits(const Binaries *binaries, Run *run);
