#include "import/table/printed.h"

#include <string.h>

#include "base/error.h"
#include "model/stated_limits.h"

#define FIGURE "\\d[\\d.,]*+"

typedef struct {
    const char *word; /* of the header, which spares most lines the pattern */
    const char *header;
    const char *row; /* a group for each title */
    const char *titles[4];
} Layout;

static const Layout LAYOUTS[] = {
    {"/call",
     "^ *time +seconds +seconds +calls +\\S+/call +\\S+/call +name",
     "^ *(" FIGURE ") +" FIGURE " +(" FIGURE ")(?: +" FIGURE "){0,3} +(\\S.*)",
     {"Self (%)", "Self (s)", "Name"}},
    {"tottime",
     "^ *ncalls +tottime +percall +cumtime +percall +filename",
     "^ *[\\d/]++ +(" FIGURE ")(?: +" FIGURE "){1,3} +(\\S.*)",
     {"Self (s)", "Name"}},
    /* With a unit of time only: pprof prints bytes and counts in the same layout. */
    {"flat%",
     "^ *flat +flat% +sum% +cum +cum% *$",
     "^ *(0|" FIGURE "(?:[num]?s|mins?|hrs?)) +(\\S++) +\\S++ +\\S++ +\\S++ +(\\S.*)",
     {"Self (s)", "Self (%)", "Name"}},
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
        /* Other lines that look like rows follow the profile. */
        has_ended |= !*line && table->rows->len > 1;
        if (has_ended)
            continue;
        if (g_regex_match(row, line, 0, &match)) {
            add_row(table, number, match);
        } else if (g_ascii_isdigit(line[0])) {
            return fail(error, ERROR_MALFORMED, "%s: \"%.40s\" is not a row of times and a name.",
                        table->path, line);
        }
    }
    return table_check_size(table, error);
}

Table *table_read_printed(const char *path, const char *text, GError **error) {
    g_autofree char *header = text_take_line(&text);
    const Layout *layout = layout_of(header);
    g_return_val_if_fail(layout, NULL);
    g_autoptr(Table) table = table_new(path);
    table_add_row(table, 1);
    for (const char *const *title = layout->titles; *title; title++)
        table_add_cell(table, *title, -1);
    return read_rows(table, layout, text, error) ? g_steal_pointer(&table) : NULL;
}

/* Any other table whose cells lie two spaces or more apart. */

typedef struct {
    const char *text;
    gsize length;
    glong start, end; /* in characters from the line's start */
} LinePiece;

static void cut_pieces(const char *line, GArray *pieces) {
    g_array_set_size(pieces, 0);
    for (glong column = 0; pieces->len <= LIMIT_TABLE_COLUMNS;) {
        gsize gap = strspn(line, " \r");
        line += gap;
        if (!*line)
            return;
        gsize length = 0;
        while (line[length] && line[length] != '\r' &&
               !(line[length] == ' ' && strchr(" \r", line[length + 1])))
            length++;
        LinePiece piece = {line, length, column + (glong)gap};
        column = piece.end = piece.start + g_utf8_strlen(line, (gssize)length);
        g_array_append_val(pieces, piece);
        line += length;
    }
}

static glong overlap(const LinePiece *piece, const GArray *titles, guint column) {
    const LinePiece *title = &g_array_index(titles, LinePiece, column);
    return MIN(piece->end, title->end) - MAX(piece->start, title->start);
}

/* A row with as many pieces as there are titles is read in order, since a long name pushes the rest aside.
 * Otherwise each piece goes under the title that it lies nearest to. */
static void add_pieces(Table *table, const GArray *pieces, const GArray *titles) {
    g_autoptr(GString) cell = g_string_new(NULL);
    guint column = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const LinePiece *piece = &g_array_index(pieces, LinePiece, i);
        gboolean is_row_number = pieces->len > titles->len && i == 0 &&
                                 piece->end < g_array_index(titles, LinePiece, 0).start &&
                                 strspn(piece->text, "0123456789") == piece->length;
        if (is_row_number)
            continue;
        while (pieces->len == titles->len
                   ? column < i
                   : pieces->len > 1 && column + 1 < titles->len &&
                         overlap(piece, titles, column + 1) > overlap(piece, titles, column)) {
            table_add_cell(table, cell->str, -1);
            g_string_truncate(cell, 0);
            column++;
        }
        g_string_append_len(g_string_append(cell, cell->len ? " " : ""), piece->text, (gssize)piece->length);
    }
    table_add_cell(table, cell->str, -1);
}

/* Text copied from a web page is padded with no-break spaces. */
static char *with_plain_spaces(char *line) {
    char *out = line;
    for (const char *at = line; *at; at++) {
        gboolean is_padding = at[0] == '\xC2' && at[1] == '\xA0';
        *out++ = is_padding ? ' ' : *at;
        at += is_padding;
    }
    *out = '\0';
    return line;
}

Table *table_read_aligned(const char *path, char *text, GError **error) {
    g_autoptr(Table) table = table_new(path);
    g_autoptr(GArray) titles = g_array_new(FALSE, FALSE, sizeof(LinePiece));
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(LinePiece));
    for (guint number = 1; text && table_check_size(table, NULL); number++) {
        const char *line = with_plain_spaces(strsep(&text, "\n"));
        gboolean is_rule = line[strspn(line, "-=_ \r")] == '\0';
        cut_pieces(line, pieces);
        if (pieces->len > LIMIT_TABLE_COLUMNS) {
            fail(error, ERROR_LIMIT, "%s: it is past the limit on columns in a table, %d.", path,
                 LIMIT_TABLE_COLUMNS);
            return NULL;
        }
        /* A rule under the titles shows how wide their columns are. */
        if (number == 1 || (number == 2 && is_rule && pieces->len == titles->len))
            g_array_append_vals(g_array_set_size(titles, 0), pieces->data, pieces->len);
        if (is_rule || titles->len == 0)
            continue;
        table_add_row(table, number);
        add_pieces(table, pieces, titles);
    }
    return table_check_size(table, error) ? g_steal_pointer(&table) : NULL;
}
