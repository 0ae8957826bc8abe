#include "binary/loop_text.h"

#include <string.h>

enum {
    MOST_LINES = 2000, /* that are searched */
    NEAR_LINES = 8,
    TAB_COLUMNS = 8,
};

static const char *line_of(SourceFiles *sources, Region place, int line) {
    const char *text = source_files_line(sources, place.file, line);
    return text ? text : "";
}

static gboolean matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static gboolean is_loop_statement(const char *text) {
    return matches("^[\\s\\d]*(\\w+\\s*:\\s*)?(for|while|do)\\b", text);
}

/* Fortran's free form. */
static gboolean is_continued(const char *text) {
    return matches("[^&]&\\s*$", text) && !is_loop_statement(text);
}

static gboolean is_loop_directive(const char *text) {
    return strpbrk(text, "#$") &&
           matches(
               "^\\s*(#\\s*pragma\\s+|[!c*]\\$)omp\\s+(?!end\\b)[\\w\\s]*\\b(for|do|taskloop|loop|simd)\\b",
               text);
}

/* Returns -1 for a line whose indentation says nothing: a comment, directive, label or lone opening brace. */
static int indentation(const char *text) {
    int columns = 0;
    for (; *text == ' ' || *text == '\t'; text++)
        columns += *text == '\t' ? TAB_COLUMNS - columns % TAB_COLUMNS : 1;
    return columns == 0 && *text != '}' ? -1 : !*text || strchr("#!/*{\r", *text) ? -1 : columns;
}

int loop_text_last_line(SourceFiles *sources, Region place) {
    const char *statement = line_of(sources, place, place.first_line);
    int own = indentation(statement), last = place.first_line;
    if (own < 0 || place.last_line - place.first_line > MOST_LINES || !is_loop_statement(statement))
        return place.last_line;
    for (int line = last + 1; line <= place.last_line; line++) {
        const char *text = line_of(sources, place, line);
        int indent = indentation(text);
        if (indent >= 0 && indent <= own) {
            /* The body is not indented, or its end has code: a test, or a destructor. */
            gboolean goes_on = last == place.first_line || matches("^\\s*}\\s*while", text) ||
                               (line == place.last_line && matches("^\\s*(}|end ?do)", text));
            return goes_on ? place.last_line : last;
        }
        last = indent >= 0 ? line : last;
    }
    return place.last_line;
}

/* Returns the statement of the nearest loop directive at or above `line`, or 0. */
static int shared_statement_from(SourceFiles *sources, Region place, int line, int top) {
    while (line >= top && !is_loop_directive(line_of(sources, place, line)))
        line--;
    for (int next = line + 1; line >= top && next <= line + NEAR_LINES; next++)
        if (is_loop_statement(line_of(sources, place, next)))
            return next;
    return 0;
}

/* Returns the loop statement whose whole body is the place, or else the place's first line. */
static int statement_of_body(SourceFiles *sources, Region place, int top) {
    int line = place.first_line - 1;
    while (line >= top &&
           (indentation(line_of(sources, place, line)) < 0 || is_continued(line_of(sources, place, line))))
        line--;
    Region beyond = {place.file, line, MIN(place.last_line, G_MAXINT - NEAR_LINES) + NEAR_LINES};
    int last = line >= top && is_loop_statement(line_of(sources, place, line))
                   ? loop_text_last_line(sources, beyond)
                   : 0;
    while (last > place.last_line && matches("^\\s*(}|end ?(do|if))?\\s*$", line_of(sources, place, last)))
        last--;
    return last == place.last_line ? line : place.first_line;
}

int loop_text_statement(SourceFiles *sources, Region place, int top) {
    if (is_loop_statement(line_of(sources, place, place.first_line)))
        return place.first_line;
    /* The place may start in the loop's body, at its directive, or just above that. */
    int below =
        place.last_line - place.first_line > NEAR_LINES ? place.first_line + NEAR_LINES : place.last_line - 1;
    int statement = shared_statement_from(sources, place, MAX(below, place.first_line),
                                          MAX(top, place.first_line - MOST_LINES));
    gboolean holds_place =
        statement && statement < place.last_line &&
        loop_text_last_line(sources, (Region){place.file, statement, place.last_line}) == place.last_line;
    return holds_place ? statement
                       : statement_of_body(sources, place, MAX(top, place.first_line - NEAR_LINES));
}

int loop_text_shared_around(SourceFiles *sources, Region place, int top) {
    top = MAX(top, place.first_line - NEAR_LINES);
    int outer = statement_of_body(sources, place, top);
    return shared_statement_from(sources, place, outer, top) == outer ? outer : place.first_line;
}
