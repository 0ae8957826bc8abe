/* Finding functions across runs. */
#pragma once

#include "model/hit.h"
#include "store/store.h"

/* A search stops after the run that brings it to this many hits. */
#define LIMIT_SEARCH_HITS 50000

/* Finds the functions by name or, if no name fits and `text` names a file, by place, in the runs outside the
 * trash. `project` may be NULL. The caller frees the result. */
Hits *store_search_functions(Store *store, const char *text, const char *project, GError **error);
