#include "http/route.h"

const Route SERVER_ROUTES[] = {{NULL}};
