/* One run's tree, functions, loops and modules. See docs/api/runs.md. */
#pragma once

#include "query/request.h"

gboolean query_tree(Request *request, GError **error);
gboolean query_functions(Request *request, GError **error);
gboolean query_loops(Request *request, GError **error);
gboolean query_modules(Request *request, GError **error);
