#include "cli/run_argument.h"

#include "base/error.h"

Run *load_run_argument(Store *store, const char *argument, LoadDepth depth, GError **error) {
    gint64 id;
    if (g_ascii_string_to_signed(argument, 10, 1, G_MAXINT64, &id, NULL))
        return store_load_run(store, id, depth, error);
    fail(error, ERROR_INVALID, "\"%s\" is not a run's id. `loopscope list` shows the ids.", argument);
    return NULL;
}
