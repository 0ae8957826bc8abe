/* Uploads, their progress, the examples and the kept files. See docs/api/imports.md. */
#pragma once

#include "import/import.h"
#include "query/request.h"

gboolean query_import(Request *request, GError **error);
gboolean query_import_examples(Request *request, GError **error);
gboolean query_import_wanted(Request *request, GError **error);
gboolean query_import_progress(Request *request, GError **error);
gboolean query_originals(Request *request, GError **error);
gboolean query_set_remarks(Request *request, GError **error);
gboolean query_remove_remarks(Request *request, GError **error);

/* Returns {runs, warnings, failures} for an import that has been saved. The caller frees it. */
cJSON *import_to_json(const Import *import);

/* Returns the names of the labels that the user gave and that a run did not take, because it was stored
 * before with others. The caller frees the array. */
GPtrArray *import_ignored_labels(const Import *import, const SaveOutcome *outcome);
