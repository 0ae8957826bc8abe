/* What RUN_FILE_IMPORTER does, for a rank's file: see import/ranks/rank_file.h. */
#pragma once

#include "model/report.h"

/* Adds the file's one run to `report`, unfinished. Several threads may each read a file at once. */
gboolean run_file_read_rank(const char *path, const char *text, Report *report, GError **error);
