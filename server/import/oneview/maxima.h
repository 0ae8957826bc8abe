/* Some versions of ONE View write sums under the title of a maximum. */
#pragma once

#include "model/run.h"

/* Drops maxima that contradict the run's other figures, with a warning. run_finish recomputes those that the
 * threads' times give. */
void oneview_drop_impossible_maxima(Run *run);
