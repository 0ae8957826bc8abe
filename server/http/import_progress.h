/* How far the imports under way have come, for the form that asks while its upload is being answered. */
#pragma once

#include "base/json.h"

/* A ProgressFunc whose data is the token that the client chose. */
void import_progress_set(const char *phase, gint64 done, gint64 total, gpointer token);

void import_progress_forget(const char *token);

/* Returns {phase, done, total}; the phase is "waiting" for a token with no import. The caller frees it. */
cJSON *import_progress_json(const char *token);
