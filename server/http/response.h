/* Turns a handler's reply or error into what is sent: status, safety headers, ETag and compression. */
#pragma once

#include "http/exchange.h"

/* Replaces the reply with `error`: JSON for the API, plain text for a page. */
void response_set_error(Request *request, const GError *error);

enum MHD_Result response_send(Request *request);
