#include "import/table/printed.h"

#include <string.h>

#include "base/error.h"

#define FIGURE "\\d[\\d.,]*+"

typedef struct {
    const char *word; /* of the header, which spares most lines the pattern */
    const char *header;
    const char *row; /* a group for each title */
    const char *titles[4];
    gboolean ends_at_gap; /* other lines that look like rows follow it */
} Layout;

static const Layout LAYOUTS[] = {
    {"/call",
     "^ *time +seconds +seconds +calls +\\S+/call +\\S+/call +name",
     "^ *(" FIGURE ") +" FIGURE " +(" FIGURE ")(?: +" FIGURE "){0,3} +(\\S.*)",
     {"Self (%)", "Self (s)", "Name"},
     TRUE},
    {"Shared Object",
     "^# +(?:Overhead|Children +Self)(?: +Samples)?(?: +Command)? +Shared Object +Symbol *$",
     "^ *(?:" FIGURE "% +)?(" FIGURE ")% .*?(\\S++) +\\[[.kguH]\\] (.*)",
     {"Self (%)", "Module", "Name"}},
    {"tottime",
     "^ *ncalls +tottime +percall +cumtime +percall +filename",
     "^ *[\\d/]++ +(" FIGURE ")(?: +" FIGURE "){1,3} +(\\S.*)",
     {"Self (s)", "Name"},
     TRUE},
    /* With a unit of time only: pprof prints bytes and counts in the same layout. */
    {"flat%",
     "^ *flat +flat% +sum% +cum +cum% *$",
     "^ *(0|" FIGURE "(?:[num]?s|mins?|hrs?)) +(\\S++) +\\S++ +\\S++ +\\S++ +(\\S.*)",
     {"Self (s)", "Self (%)", "Name"},
     TRUE},
};

static const Layout *layout_of(const char *line) {
    for (gsize i = 0; i < G_N_ELEMENTS(LAYOUTS); i++)
        if (strstr(line, LAYOUTS[i].word) && !strchr(line, '\n') &&
            g_regex_match_simple(LAYOUTS[i].header, line, 0, 0))
            return &LAYOUTS[i];
    return NULL;
}

gboolean printed_is_header(const char *line) {
    return layout_of(line) != NULL;
}

static void add_row(Table *table, guint line, const GMatchInfo *match) {
    table_add_row(table, line);
    for (int group = 1; group < g_match_info_get_match_count(match); group++) {
        g_autofree char *cell = g_match_info_fetch(match, group);
        table_add_cell(table, cell, -1);
    }
}

static gboolean read_rows(Table *table, const Layout *layout, const char *text, GError **error) {
    g_autoptr(GRegex) header = g_regex_new(layout->header, G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GRegex) row = g_regex_new(layout->row, G_REGEX_OPTIMIZE, 0, NULL);
    gboolean has_ended = FALSE;
    for (guint number = 2; *text && table_check_size(table, NULL); number++) {
        g_autofree char *line = text_take_line(&text);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(header, line, 0, NULL))
            return fail(error, ERROR_MALFORMED, "%s: it holds several profiles. Import one at a time.",
                        table->path);
        has_ended |= layout->ends_at_gap && !*line && table->rows->len > 1;
        if (has_ended)
            continue;
        if (g_regex_match(row, line, 0, &match)) {
            add_row(table, number, match);
        } else if (g_ascii_isdigit(line[0]) && layout->ends_at_gap) {
            return fail(error, ERROR_MALFORMED, "%s: \"%.40s\" is not a row of times and a name.",
                        table->path, line);
        }
    }
    return table_check_size(table, error);
}

Table *table_read_printed(const char *path, const char *text, GError **error) {
    g_autofree char *header = text_take_line(&text);
    const Layout *layout = layout_of(header);
    g_autoptr(Table) table = table_new(path);
    table_add_row(table, 1);
    for (const char *const *title = layout->titles; *title; title++)
        table_add_cell(table, *title, -1);
    return read_rows(table, layout, text, error) ? g_steal_pointer(&table) : NULL;
}
