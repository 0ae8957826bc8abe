/* From a sheet to runs: one, or one for each run that its header names. */
#pragma once

#include "import/table/sheet.h"
#include "model/report.h"

gboolean sheet_read_runs(const Sheet *sheet, Report *report, GError **error);
