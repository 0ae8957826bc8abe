#include "base/error.h"

/* G_DEFINE_QUARK keeps it in a variable that threads race for. */
GQuark loopscope_error_quark(void) {
    return g_quark_from_static_string("loopscope_error");
}

gboolean fail(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(LOOPSCOPE_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}
