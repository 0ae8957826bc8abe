#pragma once

#include "made_runs.h"

/* Finishes the run and compares its findings, written as "scalar_loop 30, imbalance ?": each rule with its
 * saving in percent. */
#define assert_findings(run, wanted) check_findings(run, wanted, G_STRLOC)

void check_findings(Run *run, const char *wanted, const char *where);

/* Of a run that assert_findings has finished. Looks in the evidence and the advice. */
void assert_first_finding_says(const Run *run, const char *words);
