/* The one validator, for runs from every importer. */
#pragma once

#include "model/run.h"

/* Checks what users may type: name, project, notes, tags, commit and branch. */
gboolean run_validate_labels(const Run *run, GError **error);

/* Checks the labels, the limits, and that loops form trees. */
gboolean run_validate(const Run *run, GError **error);

/* Drops figures that are negative, or percentages above 100, with a warning. */
void run_drop_figures_out_of_range(Run *run);
