/* The one table of routes, each of which names a query. */
#pragma once

#include "http/exchange.h"

#define API_PREFIX "/api/v1"

gboolean is_api_path(const char *path);

/* Sets the request's route and path parameters. If only other methods have this path, the reply gets an Allow
 * header. */
gboolean router_match(Exchange *exchange, GError **error);
