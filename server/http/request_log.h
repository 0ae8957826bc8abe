#pragma once

#include "http/exchange.h"

/* Writes the finished request's line to the site's log: time, client, method, target without any token,
 * status (0 if none was sent), bytes and milliseconds. */
void request_log(const Request *request);
