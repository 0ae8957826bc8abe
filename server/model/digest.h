/* What a comparison needs of a run's rows, as flat arrays: a hundred digests fit where a few runs would.
 * Entry i is the run's function or loop i. Digests are counted by reference and never change. */
#pragma once

#include "model/run.h"

/* A source range. `file` is a hash of the file's base name, and 0 where the place is unknown. */
typedef struct {
    guint32 file;
    guint32 first_line;
    guint32 last_line;
} Place;

typedef struct {
    guint32 format;
    guint32 count;
    gboolean has_thread_times;
    gboolean has_longest;   /* whether the source gave per-thread times or maxima at all */
    double samples;         /* over all rows and threads, or MISSING */
    double thread_sample_s; /* the time that one sample stands for on its own thread, or MISSING */
} DigestHeader;

typedef struct {
    DigestHeader *header;
    guint count;
    guint64 *symbol_ids;
    double *amounts; /* seconds; coverage if the run has no profiled time. Loops have their own time. */
    double *longest; /* on the longest thread; else the maximum over threads, which may be MISSING; else
                        `amounts` */
    Place *places;
    guint8 *has_loops;
    GBytes *packed; /* holds all of the above */
} Digest;

/* Returns a digest of `count` zeroed entries, for the caller to fill. */
Digest *digest_new(guint count);

/* The run is finished and has its rows. */
Digest *digest_of_rows(const Run *run, RowKind kind);

/* The same for its loops, each with its inner loops. */
Digest *digest_of_nests(const Run *run);

static inline gboolean digest_has_only_maxima(const Digest *digest) {
    return digest->header->has_longest && !digest->header->has_thread_times;
}

/* Returns a digest that shares `packed`, or NULL if another format or byte order wrote it. */
Digest *digest_unpack(GBytes *packed);

Digest *digest_ref(Digest *digest);
void digest_unref(Digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_unref)

Place place_of_region(const Region *region);
