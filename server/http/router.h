/* Finds the route of a request. */
#pragma once

#include "http/exchange.h"

#define API_PREFIX "/api/v1"

/* Every group of routes, and then NULL. */
extern const Route *const ROUTE_GROUPS[];

gboolean is_api_path(const char *path);

/* Sets the request's route and path parameters. If only other methods have this path, the reply gets an Allow
 * header. */
gboolean router_match(Request *request, GError **error);
