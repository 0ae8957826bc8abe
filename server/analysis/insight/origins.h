/* The lines of the user's own code that time in a library or the kernel comes from. */
#pragma once

#include "analysis/insight/costs.h"
#include "model/stacks.h"

#define PAGE_FAULTS "page faults"

typedef struct {
    /* What the line called, as it would be written there, such as MPI_Allreduce; or PAGE_FAULTS. */
    char *call;
    const Routine *caller; /* these three are the user's */
    const char *file;      /* NULL and 0 where unknown */
    int line;
    double share; /* of all the time that was asked about, from 0 to 1 */
    gboolean calls_openmp;
} TimeOrigin;

/* Where each stack last leaves the user's code. */
typedef struct Origins Origins;

/* `source` is the source view of a run with callers, and outlives the result. */
Origins *origins_new(const Run *source);
void origins_free(Origins *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origins, origins_free)

/* Whether a node of the stacks is a function of the user's own code. */
gboolean origins_is_user_code(const Origins *origins, guint node);

/* Splits the time sampled in the source functions that `wanted` accepts, on one thread or on NO_THREAD for
 * all. Returns the TimeOrigins, largest first; time with no known caller is in none. The caller frees the
 * array.
 */
GArray *origins_of(const Origins *origins, RowTest wanted, gconstpointer data, guint thread);

/* Returns "halo_pack, halo.c:88". The caller frees it. */
char *origin_label(const TimeOrigin *origin);
