/* Finding functions across runs. */
#pragma once

#include "base/search.h"
#include "model/hit.h"
#include "store/store.h"

/* A search stops after the run that brings it to this many hits. */
#define LIMIT_SEARCH_HITS 50000

/* Finds the functions by name or, if no name fits and `text` names a file, by place, in the runs outside the
 * trash. `project` may be NULL. The caller frees the result. */
Hits *store_search_functions(Store *store, const char *text, const char *project, GError **error);

/* Finds the functions of `runs` (Run), which must outlive the result, by their places and their loops'. */
Hits *store_search_places(Store *store, const Search *search, const GPtrArray *runs, GError **error);
