/* About how much memory a run takes, for the caches and for the limit on an import. */
#pragma once

#include "model/run.h"

gsize run_footprint(const Run *run);
