/* Where `record -o` puts a run: in the named file, or in a new one if that is a folder or ranks share it. */
#pragma once

#include "import/ranks/launch.h"
#include "model/run.h"

gboolean output_is_folder(const char *output);

/* Makes the folder if `output` names one, and finds out whether it can be written. */
gboolean output_prepare(const char *output, GError **error);

/* Each returns the path that it wrote, which the caller frees. */
char *output_write_run(const char *output, const Run *run, GError **error);

/* It never replaces a file: where `output` is a file that exists, it writes one beside it. */
char *output_write_rank(const char *output, const Run *run, const Launch *launch, double started_s,
                        GError **error);
