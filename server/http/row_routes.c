#include "http/route.h"

const Route ROW_ROUTES[] = {{NULL}};
