/* What an import calls its runs, and the other fields that the user may set. */
#pragma once

#include "import/import.h"

/* Returns what a person would call the file or folder at `path`: its last part, without the extensions of
 * tables, pages and archives. The caller frees it. */
char *label_from_path(const char *path);

/* Names the report's unnamed runs after `path`, which also starts the name of a table's only run. */
void labels_name_runs(Report *report, const char *path);

gboolean labels_check(const ImportOptions *options, GError **error);

/* Lays checked options over the runs of `reports`, whose names it makes differ within a project:
 * by the folders that they came from, or else by a number. */
void labels_apply(const ImportOptions *options, GPtrArray *reports);
