#include "import/perf/demangle.h"

#include <glib.h>

char *cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status) __asm__("__cxa_demangle");

char *demangled_name(const char *symbol) {
    /* Without the prefix, a C function `f` would be read as the type `float`. */
    char *name = g_str_has_prefix(symbol, "_Z") ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    return name ? name : g_strdup(symbol);
}
