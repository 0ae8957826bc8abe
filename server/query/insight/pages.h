/* A run's overview, findings and what-if figures, and one row's page. See docs/api/insight.md. */
#pragma once

#include "query/request.h"

gboolean query_overview(Request *request, GError **error);
gboolean query_findings(Request *request, GError **error);
gboolean query_icicle(Request *request, GError **error);
gboolean query_potential(Request *request, GError **error);
gboolean query_row(Request *request, GError **error);
