#include "base/terminal.h"

#include <glib.h>
#include <string.h>

static char *without_controls(const char *text, const char *allowed) {
    char *copy = g_utf8_make_valid(text, -1), *end = copy;
    for (const char *at = copy, *next; *at; at = next) {
        next = g_utf8_next_char(at);
        if (g_unichar_iscntrl(g_utf8_get_char(at)) && !strchr(allowed, *at))
            *end++ = ' ';
        else
            while (at < next)
                *end++ = *at++;
    }
    *end = '\0';
    return copy;
}

char *printable(const char *text) {
    return without_controls(text, "");
}

void print_safely(FILE *file, const char *text) {
    g_autofree char *safe = without_controls(text, "\t\n");
    (void)fputs(safe, file);
    (void)fflush(file);
}

void strip_colours(char *text) {
    char *end = strchrnul(text, '\033');
    for (const char *at = end; *at; at++) {
        size_t opening = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;") : 0;
        if (opening && g_ascii_isalpha(at[opening]))
            at += opening;
        else
            *end++ = *at;
    }
    *end = '\0';
}
