#include "http/route.h"

const Route COMPARE_ROUTES[] = {{NULL}};
