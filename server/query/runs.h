/* The stored runs: listing, labels, the trash and export. See docs/api/runs.md. */
#pragma once

#include "query/request.h"

/* All of `runs` (Run), as query_runs gives them. They must last until the reply has been read. */
gboolean reply_runs(Request *request, const GPtrArray *runs);

gboolean query_runs(Request *request, GError **error);
gboolean query_run(Request *request, GError **error);
gboolean query_edit_run(Request *request, GError **error);
gboolean query_trash_run(Request *request, GError **error);
gboolean query_restore_run(Request *request, GError **error);
gboolean query_empty_trash(Request *request, GError **error);
gboolean query_export(Request *request, GError **error);
gboolean query_projects(Request *request, GError **error);
gboolean query_metrics(Request *request, GError **error);
gboolean query_health(Request *request, GError **error);
