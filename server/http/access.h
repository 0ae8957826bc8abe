/* Who may do what: the Host and Origin checks, and tokens in a header, a cookie or a link. */
#pragma once

#include "http/exchange.h"

/* Refuses a foreign Host, and a write from a foreign Origin. Then sets the request's role. */
gboolean access_identify(Exchange *exchange, GError **error);

gboolean access_require(const Exchange *exchange, RouteAccess access, GError **error);

/* If the request is a link with a token, gives the reply a cookie in its place and returns TRUE. */
gboolean access_redeem_link(Exchange *exchange);

/* Whether the browser knows this server by a name that would mean another machine to a teammate. */
gboolean access_is_by_loopback_name(const Exchange *exchange);
