/* From ONE View's call chains, which it gives row by row as shares of the row's time, to the run's stacks. */
#pragma once

#include "model/run.h"

typedef struct Chains Chains;

/* The run must have its functions; its loops may be added and nested until chains_finish. */
Chains *chains_new(Run *run);
void chains_free(Chains *chains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chains, chains_free)

/* Returns the site of a caller. `file` and `line` are those of the call, or NULL and 0. */
guint chains_caller(Chains *chains, const char *name, const char *module, const char *file, int line);

/* `callers` are sites (guint), the nearest first; `share` is of 1. */
void chains_add(Chains *chains, const Row *row, double share, const GArray *callers);

/* Gives the run its stacks, unless no row has a chain. Time that no chain covers has unknown callers. */
void chains_finish(Chains *chains);

/* All of the above, for a run whose rows have their callers as a detail. */
void chains_from_details(Run *run);
