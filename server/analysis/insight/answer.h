/* The sentence that a run's overview and its terminal report open with. */
#pragma once

#include "analysis/insight/findings.h"
#include "base/sentence.h"

/* Says where to start or, where none of `findings` (from findings_of_run) is large, what takes the most time.
 * The caller frees it. */
Sentence *run_answer(const Costs *costs, const GArray *findings);

/* Whether that sentence is about a finding. */
gboolean findings_have_lead(const GArray *findings);
