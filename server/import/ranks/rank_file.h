/* A rank's file is a run file that says, before its run, which rank of which job it is: see docs/run-file.md.
 * RANK_FILES_IMPORTER makes one run of each job's files. */
#pragma once

#include "import/ranks/launch.h"
#include "model/run.h"

/* `run` is finished, or has no rows. `started_s` is in seconds since 1970. The caller frees the result. */
GBytes *rank_file_write(const Run *run, const Launch *launch, double started_s);
