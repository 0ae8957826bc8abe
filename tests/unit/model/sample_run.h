/* Small runs for the tests of the model, the store and the tree. */
#pragma once

#include "model/run.h"

Row *sample_function(Run *run, const char *module, const char *name, double coverage);
Row *sample_loop(Run *run, Row *function, Row *parent, gint64 number, double own_coverage);
void sample_finish(Run *run);

/* Ten seconds, unfinished:
 *   app     solve 60%: loop 1 (own 5) > loop 2 (own 0) > loop 3 (own 40, solve.c:12-14); loop 4 (own 10)
 *   app     setup 10%: loop 5 (own 8)
 *   libomp  barrier 30% */
Run *sample_run(void);
