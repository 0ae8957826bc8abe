#pragma once

#include "store/store.h"

/* Prints the links to view and to edit the data folder on the server at `url`. */
gboolean print_links(Store *store, const char *url, GError **error);
