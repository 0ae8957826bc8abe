#pragma once

#include "store/store.h"

/* Loads the run whose id was typed as `argument`. The caller unrefs it. */
Run *load_run_argument(Store *store, const char *argument, LoadDepth depth, GError **error);
