/* The queries, which docs/api/series.md describes. */
#pragma once

#include "query/request.h"

gboolean query_threads(Request *request, GError **error);
gboolean query_heat(Request *request, GError **error);
gboolean query_scaling(Request *request, GError **error);
gboolean query_history(Request *request, GError **error);
