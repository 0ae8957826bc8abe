/* A function across runs. See docs/api/series.md. */
#pragma once

#include "query/request.h"

gboolean query_search(Request *request, GError **error);
