#include "import/perf/script_line.h"

#include <string.h>

static char *skip_blanks(char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static char *skip_word(char *text) {
    while (*text && *text != ' ' && *text != '\t')
        text++;
    return text;
}

/* The readers return what follows their field, or NULL; they pass a NULL on. */
static char *read_digits(char *text, guint64 *number) {
    if (!text || !g_ascii_isdigit(*text))
        return NULL;
    for (*number = 0; g_ascii_isdigit(*text); text++)
        *number = *number * 10 + (guint64)(*text - '0');
    return text;
}

static char *read_character(char *text, char wanted) {
    return text && *text == wanted ? text + 1 : NULL;
}

static char *read_gap(char *text) {
    return text && (*text == ' ' || *text == '\t' || !*text) ? skip_blanks(text) : NULL;
}

static char *read_id(char *text, int *id) {
    guint64 number = 0;
    char *digits = read_character(text, '-');
    char *end = read_digits(digits ? digits : text, &number);
    *id = digits ? -1 : (int)MIN(number, G_MAXINT);
    return end;
}

static char *read_time(char *text, double *time_s) {
    guint64 whole = 0, fraction = 0;
    char *decimals = read_character(read_digits(text, &whole), '.'), *end = read_digits(decimals, &fraction);
    if (!end)
        return NULL;
    double scale = 1;
    for (char *digit = decimals; digit < end; digit++)
        scale *= 10;
    *time_s = (double)whole + (double)fraction / scale;
    return read_gap(read_character(end, ':'));
}

static char *read_thread_and_time(char *text, ScriptLine *line) {
    guint64 cpu;
    line->process = NO_PROCESS;
    text = read_id(text, &line->thread);
    if (read_character(text, '/')) {
        line->process = line->thread;
        text = read_id(text + 1, &line->thread);
    }
    text = read_gap(text);
    if (read_character(text, '['))
        text = read_gap(read_character(read_digits(text + 1, &cpu), ']'));
    if (text && g_ascii_isalpha(*text)) /* the letters of `-F +misc` */
        text = read_gap(text + strspn(text, "KUHGgMESp"));
    return read_time(text, &line->time_s);
}

static gboolean is_event(char *word) {
    char *end = skip_word(word);
    return is_side_event(word) || (end > word && end[-1] == ':');
}

/* Without an event's name, a number is the period only if an address or nothing follows it. */
static gboolean may_follow_period(char *text) {
    const char *symbol = read_gap(text + strspn(text, "0123456789abcdef"));
    return is_event(text) || (symbol && *symbol != '(');
}

static void read_event(char *text, ScriptLine *line) {
    char *after_period = read_gap(read_digits(text, &line->period));
    if (after_period && may_follow_period(after_period))
        text = after_period;
    else
        line->period = 0;
    line->event = "";
    line->rest = text;
    if (!is_event(text))
        return;
    char *end = skip_word(text);
    line->event = text;
    line->rest = skip_blanks(end);
    if (end[-1] == ':')
        end--;
    *end = '\0';
}

gboolean script_line_parse(char *text, ScriptLine *line) {
    /* A command's name may hold anything, so each word is tried as the thread id. */
    for (char *word = skip_blanks(text); *word; word = skip_blanks(skip_word(word))) {
        char *rest = read_thread_and_time(word, line);
        if (rest) {
            read_event(rest, line);
            return TRUE;
        }
    }
    return FALSE;
}

gboolean script_fork_parse(const ScriptLine *line, Fork *fork) {
    static const char START[] = SIDE_EVENT_PREFIX "FORK(";
    if (!g_str_has_prefix(line->event, START))
        return FALSE;
    char *text = read_id((char *)line->event + strlen(START), &fork->process);
    text = read_id(read_character(text, ':'), &fork->thread);
    return text && g_str_has_prefix(text, "):(") && read_id(text + strlen("):("), &fork->parent_process);
}

void script_trim_deleted(char *path) {
    if (g_str_has_suffix(path, " (deleted)"))
        path[strlen(path) - strlen(" (deleted)")] = '\0';
}

/* Returns the bracket that opens the module, which `end` closes. C++ names and paths both hold brackets, but
 * no symbol holds a path. */
static char *find_module(char *text, char *end) {
    char *path = strstr(text, "(/");
    if (path && path < end && (path == text || path[-1] == ' '))
        return path;
    int depth = 0;
    for (char *at = end; at >= text; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return at == text || at[-1] == ' ' ? at : NULL;
    }
    return NULL;
}

/* Instruction bytes, registers and other optional fields follow the module. */
static void cut_later_fields(char *text) {
    char *end = strrchr(text, ')');
    if (!end || end[1] != ' ')
        return;
    const char *open = find_module(text, end);
    if (open && (open[1] == '/' || open[1] == '['))
        end[1] = '\0';
}

static void cut_module(char *text, Place *place) {
    cut_later_fields(text);
    size_t length = strlen(text);
    char *open = length && text[length - 1] == ')' ? find_module(text, text + length - 1) : NULL;
    if (!open)
        return;
    *open = text[length - 1] = '\0';
    script_trim_deleted(open + 1);
    place->is_inlined = strcmp(open + 1, "inlined") == 0;
    place->module = place->is_inlined ? "" : open + 1;
    g_strchomp(text);
}

static void cut_offset(char *symbol, Place *place) {
    char *plus = strrchr(symbol, '+'), *end;
    if (!plus || !g_str_has_prefix(plus, "+0x"))
        return;
    guint64 offset = g_ascii_strtoull(plus + 1, &end, 16);
    if (!*end) {
        place->offset = offset;
        *plus = '\0';
    }
}

gboolean script_place_parse(char *text, Place *place) {
    guint64 address = 0;
    char *start = skip_blanks(text), *end = start;
    for (; g_ascii_isxdigit(*end); end++)
        address = address * 16 + (guint64)g_ascii_xdigit_value(*end);
    char *symbol = end > start ? read_gap(end) : NULL;
    if (!symbol)
        return FALSE;
    *place = (Place){.address = address, .module = ""};
    cut_module(symbol, place);
    cut_offset(symbol, place);
    place->symbol = *symbol ? symbol : UNKNOWN_SYMBOL;
    return TRUE;
}
