#include "cli/terminal.h"

#include <glib.h>

char *printable(const char *text) {
    char *copy = g_strdup(text);
    for (char *at = copy; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return copy;
}
