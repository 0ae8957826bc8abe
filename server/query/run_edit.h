/* The body of PATCH /runs/{id}. */
#pragma once

#include "model/run.h"

/* Changes the labels of `run`, a summary, that `changes` names. Null or "" clears an optional one. */
gboolean run_apply_edit(Run *run, const cJSON *changes, GError **error);
