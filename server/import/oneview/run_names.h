/* What the runs of a ONE View report are called. */
#pragma once

#include "model/report.h"

/* Names the runs once their facts are set. `folder` is the path of the report's folder, or "". A run keeps a
 * name that its user gave; `run_0`, a path or no name is replaced by what tells the run from the others. */
void oneview_name_runs(Report *report, const char *folder);
