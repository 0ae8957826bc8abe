/* Reads the functions and loops of one run of a run file. */
#pragma once

#include "model/run.h"

#define FOR_EACH(item, object, key) cJSON_ArrayForEach(item, cJSON_GetObjectItemCaseSensitive(object, key))

/* `object` has passed run_file_check_shape. A failure's message starts with the place in the run, such as
 * "loops[3]". */
gboolean run_file_read_rows(const cJSON *object, Run *run, GError **error);
