#include "http/route.h"

const Route IMPORT_ROUTES[] = {{NULL}};
