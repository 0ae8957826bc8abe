#include "http/route.h"
#include "query/series/handlers.h"

const Route SERIES_ROUTES[] = {
    {"GET", "/runs/{id}/threads", ACCESS_VIEW, BODY_NONE, handle_threads},
    {"GET", "/runs/{id}/heat", ACCESS_VIEW, BODY_NONE, handle_heat},
    {"GET", "/scaling", ACCESS_VIEW, BODY_NONE, handle_scaling},
    {"GET", "/history", ACCESS_VIEW, BODY_NONE, handle_history},
    {"GET", "/search", ACCESS_VIEW, BODY_NONE, handle_search},
    {NULL},
};
