/* Keeps costly requests from taking all the memory between them. A few are worked on at a time, and the
 * others wait for as long as they are still wanted (base/cancel.h). */
#pragma once

#include "http/exchange.h"

#define LIMIT_IMPORTS_AT_ONCE 4
#define LIMIT_COSTLY_AT_ONCE 4
#define LIMIT_COSTLY_REPLIES 8 /* that are being sent, and still hold what they are written from */

Places *places_new(void);
void places_free(Places *places);

/* Waits for a place, if the route needs one. */
gboolean places_enter(Places *places, Exchange *exchange, GError **error);

/* Gives it back once the reply is ready to be sent. A costly reply that is not written to its end first waits
 * for one of those being sent to end, or to stall, which cuts that one off. */
void places_leave(Places *places, Exchange *exchange);

/* For every exchange that has ended. */
void places_forget(Places *places, Exchange *exchange);
