/* A run or a comparison as one HTML file to send: see docs/sharing.md. Both take `source`, a flag that is
 * set unless the file is to leave out source code and assembly. */
#pragma once

#include "query/request.h"

gboolean query_run_html(Request *request, GError **error);

/* Takes the parameters that choose a comparison, with the Compare page's defaults. */
gboolean query_comparison_html(Request *request, GError **error);
