/* Lets long work stop once nobody waits for it. Whoever starts the work on a thread says how to tell, and the
 * work asks between its steps. */
#pragma once

#include "base/error.h"

/* Returns why the work should stop, as a sentence that outlives it, or NULL. */
typedef const char *(*ReasonToStop)(gpointer data);

/* Holds for this thread, until it is called again; NULL ends it. */
void cancel_watch(ReasonToStop reason, gpointer data);

/* Fails with ERROR_BUSY, and from then on always, once there is a reason to stop. It is cheap enough to call
 * for every row or block. `error` may be NULL. */
gboolean still_wanted(GError **error);
