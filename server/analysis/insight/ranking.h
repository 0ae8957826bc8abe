/* Makes a list that can be read from what the rules found. */
#pragma once

#include "analysis/insight/findings.h"

/* A finding is reported from this share of the run, and a loop joins others with its fault from the second.
 */
#define LEAST_SAVING_PERCENT 1.0
#define LEAST_PART_PERCENT 0.1

void finding_clear(gpointer data);
int largest_saving_first(gconstpointer a, gconstpointer b);

/* Takes over what the findings in `found` hold, of which there are some hundreds at most. Returns them as
 * findings_of_run does. */
GArray *rank_findings(const Costs *costs, GArray *found);
