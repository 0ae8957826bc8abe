/* The handlers of SERIES_ROUTES, which docs/api/series.md describes. */
#pragma once

#include "http/request.h"

gboolean handle_threads(Request *request, GError **error);
gboolean handle_heat(Request *request, GError **error);
gboolean handle_scaling(Request *request, GError **error);
gboolean handle_history(Request *request, GError **error);
gboolean handle_search(Request *request, GError **error);
