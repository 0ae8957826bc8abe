/* The front end, from the copy of static/ inside the program. */
#pragma once

#include "http/exchange.h"

gboolean serve_static_file(Exchange *exchange, GError **error);
