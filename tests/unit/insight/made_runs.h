/* Small runs for the insight tests. Each lasts 100 s, so that a coverage is also a time. */
#pragma once

#include "../model/sample_run.h"
#include "../unit.h"
#include "analysis/insight/costs.h"

Run *made_run(double threads);

/* In the module "app". */
Row *made_function(Run *run, const char *name, double coverage);

/* An innermost loop with a source line. `function` may be NULL. */
Row *made_loop(Run *run, Row *function, double coverage);

/* Adds a thread that spends `waiting_percent` of its time in OpenMP. */
void made_thread(Run *run, double time_s, double waiting_percent);

/* Finishes the run. */
Costs finished_costs(Run *run);
