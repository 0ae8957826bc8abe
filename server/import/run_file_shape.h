/* The types of a run file's members, checked before anything is read from it. */
#pragma once

#include "base/json.h"

/* Checks the parsed file against version 1. A failure names the place, as in "runs[0].loops[3].parent
 * must be a whole number". The place of the first member that the format does not have goes to `unknown`. */
gboolean run_file_check_shape(const cJSON *root, GString *unknown, GError **error);
