/* Turns a reply or a refusal into what is sent: status, safety headers, ETag and compression. A reply of a
 * usual size is sent whole, with its length and an ETag. A larger one is written as fast as the client reads
 * it. */
#pragma once

#include "http/exchange.h"

enum MHD_Result response_send(Exchange *exchange);
void response_stream_free(ResponseStream *stream);
