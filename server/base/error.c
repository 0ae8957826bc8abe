#include "base/error.h"

G_DEFINE_QUARK(loopscope_error, loopscope_error)

gboolean fail(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(LOOPSCOPE_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}
