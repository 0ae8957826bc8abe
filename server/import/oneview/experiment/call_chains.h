/* Who called each function and loop of an experiment's run. */
#pragma once

#include "import/oneview/chains.h"
#include "import/oneview/experiment/files.h"

/* Call it while the run has just the rows of its tables. */
void read_call_chains(RunReading *reading, Chains *chains);
