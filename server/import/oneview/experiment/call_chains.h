/* Who called each function and loop of an experiment's run. */
#pragma once

#include "import/oneview/experiment/files.h"

void read_call_chains(RunReading *reading);
