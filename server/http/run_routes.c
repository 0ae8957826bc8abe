#include "http/route.h"

const Route RUN_ROUTES[] = {{NULL}};
