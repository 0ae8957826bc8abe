#include "http/route.h"

const Route INSIGHT_ROUTES[] = {{NULL}};
