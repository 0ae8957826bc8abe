#pragma once

#include "import/remarks/log.h"

/* Puts the log's remarks on the loops of a run that is not stored yet. A log that does not fit costs only a
 * warning, since the run was dear. */
void add_remarks(Run *run, const RemarkLog *log);
