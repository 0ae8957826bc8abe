#include "http/route.h"

const Route SERIES_ROUTES[] = {{NULL}};
