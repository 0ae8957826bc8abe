#include "import/table/quantity.h"

#include <string.h>

#include "base/pattern.h"

enum {
    LONGEST_NUMBER = 64,
    EXACT_DIGITS = 15,
    GROUP_DIGITS = 3
};

static const struct {
    const char *names;
    MeasureUnit unit;
} UNITS[] = {
    {"s|sec|secs|second|seconds", {UNIT_TIME, 1, 1}},
    {"%|pct|percent|percentage", {UNIT_PERCENT, 1, 1}},
    {"ms|msec|msecs|millis|millisecond|milliseconds", {UNIT_TIME, 1e3, 1}},
    {"us|\u00b5s|\u03bcs|usec|usecs|microsecond|microseconds", {UNIT_TIME, 1e6, 1}},
    {"ns|nsec|nsecs|nanosecond|nanoseconds", {UNIT_TIME, 1e9, 1}},
    {"min|mins|minute|minutes", {UNIT_TIME, 1, 60}},
    {"h|hr|hrs|hour|hours", {UNIT_TIME, 1, 3600}},
};

static const char ABSENT_WORDS[] = "na|n/a|#n/a|n.a.|nan|-nan|inf|-inf|null|none|nil|not available|"
                                   "not implemented yet|-|--|\u2013|\u2014|?";

const MeasureUnit *unit_by_name(const char *text, gsize length) {
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (is_one_of(UNITS[i].names, text, length))
            return &UNITS[i].unit;
    return NULL;
}

const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\t' || ((guchar)*text > 127 && g_unichar_isspace(g_utf8_get_char(text))))
        text = g_utf8_next_char(text);
    return text;
}

/* The digits of a number and the marks between them, spaces and apostrophes left out. */
typedef struct {
    char text[LONGEST_NUMBER + 1];
    guint length;
    guint points, commas;
    guint last_mark; /* position of the last point or comma */
} Digits;

static gboolean starts_with_group(const char *text) {
    return strspn(text, "0123456789") == GROUP_DIGITS;
}

/* Returns the text after a space or apostrophe that parts thousands, or `at` if there is none. */
static const char *skip_group_mark(const char *at) {
    const char *next = *at == '\'' || g_str_has_prefix(at, "\u2019") ? g_utf8_next_char(at) : skip_spaces(at);
    return starts_with_group(next) ? next : at;
}

static const char *scan_digits(const char *at, Digits *digits) {
    while (*at && digits->length < LONGEST_NUMBER) {
        if (*at == '.' || *at == ',') {
            digits->points += *at == '.';
            digits->commas += *at == ',';
            digits->last_mark = digits->length;
        } else if (!g_ascii_isdigit(*at)) {
            const char *next = digits->length ? skip_group_mark(at) : at;
            if (next == at)
                break;
            at = next;
        }
        digits->text[digits->length++] = *at++;
    }
    digits->text[digits->length] = '\0';
    return at;
}

/* Returns the decimal mark that the digits can only have, or 0. */
static char proven_mark(const Digits *digits) {
    if (digits->points + digits->commas == 0)
        return 0;
    char last = digits->text[digits->last_mark];
    if (digits->points && digits->commas)
        return last;
    if (digits->points + digits->commas > 1)
        return last == '.' ? ',' : '.';
    gboolean may_part_thousands = digits->last_mark >= 1 && digits->last_mark <= GROUP_DIGITS &&
                                  digits->text[0] != '0' &&
                                  digits->length - digits->last_mark - 1 == GROUP_DIGITS;
    return may_part_thousands ? '\0' : last;
}

/* Rewrites the digits as C spells them. Fails where a mark stands in no sensible place, as in "1.2.3". */
static gboolean normalise(Digits *digits, char decimal_mark) {
    guint length = 0, marks = 0;
    for (guint i = 0; i < digits->length; i++) {
        char c = digits->text[i];
        if (g_ascii_isdigit(c))
            digits->text[length++] = c;
        else if (c == decimal_mark && marks++ == 0)
            digits->text[length++] = '.';
        else if (marks || !starts_with_group(digits->text + i + 1))
            return FALSE;
    }
    digits->text[length] = '\0';
    digits->length = length;
    return length > marks;
}

/* Moves an exponent, if `at` starts with one, to the end of the digits. */
static const char *scan_exponent(const char *at, Digits *digits) {
    if (*at != 'e' && *at != 'E')
        return at;
    size_t start = at[1] == '-' || at[1] == '+' ? 2 : 1;
    size_t length = start + strspn(at + start, "0123456789");
    if (length == start || digits->length + length > LONGEST_NUMBER)
        return at;
    g_strlcpy(digits->text + digits->length, at, length + 1);
    return at + length;
}

gsize trimmed_length(const char *text) {
    const char *end = text + strlen(text);
    while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return (gsize)(end - text);
}

/* Reads "123.45", which nearly every cell is. Up to 15 digits, one division rounds exactly as strtod does. */
static gboolean parse_plain(const char *cell, double *value) {
    const char *at = cell;
    gint64 digits = 0, scale = 0;
    for (; at - cell <= EXACT_DIGITS && (g_ascii_isdigit(*at) || (*at == '.' && !scale && at > cell)); at++) {
        scale = *at == '.' ? 1 : scale * 10;
        digits = *at == '.' ? digits : digits * 10 + (*at - '0');
    }
    *value = (double)digits / (double)MAX(scale, 1);
    return !*at && at > cell && at - cell <= EXACT_DIGITS;
}

Quantity quantity_parse(const char *cell, char decimal_mark) {
    double plain;
    if (decimal_mark == '.' && parse_plain(cell, &plain))
        return (Quantity){QUANTITY_NUMBER, plain, NULL, 0};
    Quantity quantity = {QUANTITY_OTHER, MISSING, NULL, 0};
    cell = skip_spaces(cell);
    Digits digits;
    digits.length = digits.points = digits.commas = digits.last_mark = 0;
    const char *rest = scan_digits(cell + (*cell == '-' || *cell == '+'), &digits);
    if (digits.length == 0) {
        if (!*cell || is_one_of(ABSENT_WORDS, cell, trimmed_length(cell)))
            quantity.kind = QUANTITY_ABSENT;
        return quantity;
    }
    char proven = proven_mark(&digits);
    if (!proven && !decimal_mark && digits.commas) {
        quantity.kind = QUANTITY_AMBIGUOUS;
        return quantity;
    }
    if (!normalise(&digits, (proven ? proven : decimal_mark) == ',' ? ',' : '.'))
        return quantity;
    rest = skip_spaces(scan_exponent(rest, &digits));
    if (*rest && !(quantity.unit = unit_by_name(rest, trimmed_length(rest))))
        return quantity;
    double value = g_ascii_strtod(digits.text, NULL);
    if (isfinite(value))
        quantity = (Quantity){QUANTITY_NUMBER, *cell == '-' ? -value : value, quantity.unit, proven};
    return quantity;
}
