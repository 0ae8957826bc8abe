#include "import/table/cells.h"

#include <string.h>

#include "import/table/quantity.h"

static const char DIGITS[] = "0123456789";
static const char SEVERAL_REGIONS[] = "[...]";

gboolean cell_lines(const char *cell, Region *region) {
    enum {
        MOST_DIGITS = 9
    };
    const char *first = cell + strspn(cell, " ");
    size_t first_length = strspn(first, DIGITS);
    const char *last = first[first_length] == '-' ? first + first_length + 1 : first;
    size_t last_length = strspn(last, DIGITS);
    if (!first_length || !last_length || MAX(first_length, last_length) > MOST_DIGITS || last[last_length])
        return FALSE;
    region->first_line = (int)g_ascii_strtoll(first, NULL, 10);
    region->last_line = (int)g_ascii_strtoll(last, NULL, 10);
    return TRUE;
}

Region cell_region(const char *cell, Run *run) {
    g_autofree char *text = g_strstrip(g_strdup(cell));
    Region region = {NULL, 0, 0};
    char *colon = strrchr(text, ':');
    if (colon && cell_lines(colon + 1, &region))
        *colon = '\0';
    region.file = run_text(run, text);
    return region.file ? region : (Region){NULL, 0, 0};
}

/* Returns a copy with one space after it, so that a dash at its end is found like any other. */
static char *without_regions_mark(const char *cell) {
    g_autofree char *text = g_strchomp(g_strdup(cell));
    if (g_str_has_suffix(text, SEVERAL_REGIONS))
        text[strlen(text) - strlen(SEVERAL_REGIONS)] = '\0';
    return g_strconcat(g_strchomp(text), " ", NULL);
}

gboolean cell_loop_label(const char *cell, Run *run, LoopPlace *loop) {
    if (!g_str_has_prefix(cell, "Loop ") || !g_ascii_isdigit(cell[strlen("Loop ")]))
        return FALSE;
    g_autofree char *text = without_regions_mark(cell);
    char *rest;
    gint64 number = g_ascii_strtoll(text + strlen("Loop "), &rest, 10);
    if (strcmp(rest, " ") != 0 && !g_str_has_prefix(rest, " - "))
        return FALSE;
    *loop = (LoopPlace){.number = number};
    if (rest[1] == '\0')
        return TRUE;
    rest += strlen(" -");
    char *dash = g_strrstr(rest, " - ");
    if (dash) {
        loop->module = run_text(run, g_strstrip(dash + strlen(" - ")));
        *dash = '\0';
    }
    loop->place = cell_region(rest, run);
    return TRUE;
}

LoopPlace cell_source_location(const char *cell, Run *run) {
    g_autofree char *text = without_regions_mark(cell);
    LoopPlace loop = {.number = NO_NUMBER};
    char *dash = strstr(text, " - ");
    if (dash) {
        loop.place = cell_region(dash + strlen(" - "), run);
        *dash = '\0';
    }
    loop.module = run_text(run, g_strstrip(text));
    return loop;
}

void cell_add_categories(const char *cell, Categories **categories) {
    static const char MARK[] = "(%):";
    for (const char *mark; (mark = strstr(cell, MARK));) {
        g_autofree char *name = g_strstrip(g_strndup(cell, (gsize)(mark - cell)));
        const char *figure = mark + strlen(MARK) + strspn(mark + strlen(MARK), " ");
        size_t length = strspn(figure, "0123456789.");
        g_autofree char *percent = g_strndup(figure, length);
        if (*name)
            categories_add(categories, name, quantity_parse(percent, '.').value);
        cell = figure + length;
        cell += strspn(cell, " ,;");
        if (g_str_has_prefix(cell, "<br") && strchr(cell, '>'))
            cell = strchr(cell, '>') + 1;
    }
}
