#include "import/perf/script_line.h"

#include <string.h>

#include "model/metric.h"
#include "model/row.h"

#define HEX_DIGITS "0123456789abcdef"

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
    const char *symbol = read_gap(text + strspn(text, HEX_DIGITS));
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

/* `ids` is the word of the thread, on the line `text`. */
static gboolean is_idle(char *text, const char *ids, const ScriptLine *line) {
    text = skip_blanks(text);
    return line->thread == 0 && (text == ids || g_str_has_prefix(text, "swapper"));
}

gboolean script_line_parse(char *text, ScriptLine *line) {
    /* A command's name may hold anything, so each word is tried as the thread id. */
    for (char *word = skip_blanks(text); *word; word = skip_blanks(skip_word(word))) {
        char *rest = read_thread_and_time(word, line);
        if (rest) {
            line->is_idle = is_idle(text, word, line);
            read_event(rest, line);
            return TRUE;
        }
    }
    return FALSE;
}

/* No symbol starts with a digit, and few are long words of hexadecimal letters. */
static gboolean is_address(char *word) {
    size_t length = strspn(word, HEX_DIGITS);
    return length && word + length == skip_word(word) &&
           (g_ascii_isdigit(*word) || length >= 8 || strcspn(word, "0123456789") < length);
}

/* Of several addresses in a row, returns the last that has a symbol after it. */
static char *last_address(char *word) {
    for (char *next; is_address(next = skip_blanks(skip_word(word))); word = next) {
        char after = *skip_blanks(skip_word(next));
        if (!g_ascii_isdigit(*next) && (!after || after == '('))
            break;
    }
    return word;
}

static gboolean is_time(char *word) {
    double time_s;
    return read_time(word, &time_s) != NULL;
}

/* Returns where the event or the place begins, or else the end of the line. */
static char *find_untimed_rest(char *text) {
    char *word = skip_blanks(text);
    for (; *word; word = skip_blanks(skip_word(word))) {
        if (is_event(word) && !is_time(word))
            return word;
        if (!is_address(word))
            continue;
        char *address = last_address(word), *next = skip_blanks(skip_word(address));
        if (*next && !g_ascii_isdigit(*next) && !(*next == '[' && g_ascii_isdigit(next[1])) &&
            !is_event(next) && (skip_word(address) - address >= 3 || strstr(next, " (/")))
            return address;
        word = address;
    }
    return word;
}

/* Reads one word before the event. perf pads a period to ten columns, and a thread to fewer. */
static void read_untimed_word(char *text, char *word, char *previous_end, ScriptLine *line) {
    enum {
        PERIOD_COLUMNS = 10
    };
    int first, second;
    guint64 number = 0;
    char *end = skip_word(word), *after_id = read_id(word, &first);
    gboolean has_thread = line->thread != NO_THREAD_ID;
    if (read_time(word, &line->time_s))
        return;
    if (after_id && read_id(read_character(after_id, '/'), &second) == end) {
        line->process = first;
        line->thread = second;
    } else if (read_digits(word, &number) == end &&
               (end - previous_end >= PERIOD_COLUMNS || is_known(line->time_s) || has_thread)) {
        line->period = number;
        return;
    } else if (after_id == end && !has_thread) {
        line->thread = first;
    } else {
        return;
    }
    line->is_idle = is_idle(text, word, line);
}

gboolean script_line_parse_untimed(char *text, ScriptLine *line) {
    char *rest = find_untimed_rest(text), *previous_end = text;
    *line = (ScriptLine){NO_PROCESS, NO_THREAD_ID, MISSING, .event = "", .rest = rest};
    for (char *word = skip_blanks(text); word < rest; word = skip_blanks(previous_end = skip_word(word)))
        read_untimed_word(text, word, previous_end, line);
    if (!is_event(rest))
        return TRUE;
    /* Messages have words with colons too. */
    char *after = skip_blanks(skip_word(rest));
    if (!is_side_event(rest) && ((*after && !is_address(after)) || g_ascii_isupper(*rest)))
        return FALSE;
    guint64 period = line->period;
    read_event(rest, line);
    line->period = period;
    return TRUE;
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

static void cut_module(char *text, PrintedPlace *place) {
    cut_later_fields(text);
    size_t length = strlen(text);
    char *open = length && text[length - 1] == ')' ? find_module(text, text + length - 1) : NULL;
    if (!open)
        return;
    *open = text[length - 1] = '\0';
    char *in_file = strstr(open + 1, "+0x"); /* of `-F +dsoff` */
    if (in_file && !in_file[3 + strspn(in_file + 3, HEX_DIGITS)])
        *in_file = '\0';
    script_trim_deleted(open + 1);
    place->is_inlined = strcmp(open + 1, "inlined") == 0;
    place->module = place->is_inlined ? "" : open + 1;
    g_strchomp(text);
}

static void cut_offset(char *symbol, PrintedPlace *place) {
    char *plus = strrchr(symbol, '+'), *end;
    if (!plus || !g_str_has_prefix(plus, "+0x"))
        return;
    guint64 offset = g_ascii_strtoull(plus + 1, &end, 16);
    if (!*end) {
        place->offset = offset;
        *plus = '\0';
    }
}

gboolean script_place_parse(char *text, PrintedPlace *place) {
    guint64 address = 0;
    char *start = last_address(skip_blanks(text)), *end = start;
    for (; g_ascii_isxdigit(*end); end++)
        address = address * 16 + (guint64)g_ascii_xdigit_value(*end);
    char *symbol = end > start ? read_gap(end) : NULL;
    if (!symbol)
        return FALSE;
    *place = (PrintedPlace){.address = address, .module = ""};
    cut_module(symbol, place);
    cut_offset(symbol, place);
    place->symbol = *symbol ? symbol : UNKNOWN_SYMBOL;
    return TRUE;
}
