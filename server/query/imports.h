/* Uploads, their progress, the examples and the kept files. See docs/api/imports.md. */
#pragma once

#include "query/request.h"

gboolean query_import(Request *request, GError **error);
gboolean query_import_examples(Request *request, GError **error);
gboolean query_import_wanted(Request *request, GError **error);
gboolean query_import_progress(Request *request, GError **error);
gboolean query_originals(Request *request, GError **error);
gboolean query_set_remarks(Request *request, GError **error);
gboolean query_remove_remarks(Request *request, GError **error);
