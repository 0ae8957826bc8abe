#include "import/oneview/experiment/literal.h"

#include <string.h>

#include "base/error.h"
#include "model/stated_limits.h"

enum {
    MOST_DEPTH = LIMIT_NESTING + 16, /* a loop nest, and what is around and inside it */
    MOST_VALUES = 2000000,           /* each takes about 100 bytes */
};

typedef struct {
    const char *at;
    const char *problem;
    GString *text; /* the string or word last read */
    guint values;
} Parser;

static void skip_blanks(Parser *parser, const char *blanks) {
    for (;;) {
        parser->at += strspn(parser->at, blanks);
        if (parser->at[0] != '-' || parser->at[1] != '-')
            return;
        parser->at = strchrnul(parser->at, '\n');
    }
}

static void skip_space(Parser *parser) {
    skip_blanks(parser, " \t\r\n");
}

static gboolean refuse(Parser *parser, const char *problem) {
    if (!parser->problem)
        parser->problem = *parser->at ? problem : "the file is cut off";
    return FALSE;
}

static gunichar read_digits(Parser *parser, guint base, int most) {
    gunichar value = 0;
    for (; most > 0 && (guint)g_ascii_xdigit_value(*parser->at) < base; most--)
        value = value * base + (guint)g_ascii_xdigit_value(*parser->at++);
    return value;
}

static void read_escape(Parser *parser) {
    char letter = *parser->at;
    if (letter == 'u' || g_ascii_isdigit(letter)) {
        parser->at += letter == 'u';
        gunichar code = letter == 'u' ? read_digits(parser, 16, 4) : read_digits(parser, 10, 3);
        g_string_append_unichar(parser->text, code && g_unichar_validate(code) ? code : 0xFFFD);
    } else if (letter) {
        parser->at++;
        if (letter != 'r')
            g_string_append_c(parser->text, letter == 'n' ? '\n' : letter == 't' ? '\t' : letter);
    }
}

static gboolean read_string(Parser *parser) {
    const char stops[] = {*parser->at++, '\\', '\0'};
    g_string_truncate(parser->text, 0);
    for (;;) {
        gsize length = strcspn(parser->at, stops);
        g_string_append_len(parser->text, parser->at, (gssize)length);
        parser->at += length;
        if (!*parser->at)
            return refuse(parser, NULL);
        if (*parser->at++ != '\\')
            return TRUE;
        read_escape(parser);
    }
}

static gboolean is_quote(char letter) {
    return letter == '"' || letter == '\'';
}

/* Reads a string, a name or a number as text. */
static gboolean read_atom(Parser *parser) {
    if (is_quote(*parser->at))
        return read_string(parser);
    gsize length = 0;
    while (g_ascii_isalnum(parser->at[length]) || (parser->at[length] && strchr("_.+-", parser->at[length])))
        length++;
    g_string_append_len(g_string_truncate(parser->text, 0), parser->at, (gssize)length);
    parser->at += length;
    return length > 0 || refuse(parser, "a value is expected here");
}

/* Reads `name =`, `"name":` or `["name"] =` and returns the name; otherwise moves nothing and returns NULL.
 */
static char *read_key(Parser *parser) {
    Parser ahead = *parser;
    gboolean is_bracketed = *ahead.at == '[';
    ahead.at += is_bracketed;
    if (!read_atom(&ahead) || (is_bracketed && *ahead.at++ != ']'))
        return NULL;
    skip_space(&ahead);
    if (*ahead.at != '=' && *ahead.at != ':')
        return NULL;
    parser->at = ahead.at + 1;
    skip_space(parser);
    return g_strdup(parser->text->str);
}

static cJSON *word_value(const char *word) {
    char *end;
    double number = g_ascii_strtod(word, &end);
    if (!*end)
        return cJSON_CreateNumber(number);
    if (g_str_equal(word, "true") || g_str_equal(word, "false"))
        return cJSON_CreateBool(*word == 't');
    return cJSON_CreateNull();
}

static cJSON *read_value(Parser *parser, guint depth);

static cJSON *read_entries(Parser *parser, char closer, guint depth) {
    g_autoptr(cJSON) table = NULL;
    for (;;) {
        skip_blanks(parser, " \t\r\n,;");
        if (*parser->at == closer)
            break;
        g_autofree char *key = closer == ']' ? NULL : read_key(parser);
        cJSON *value = read_value(parser, depth);
        if (!value)
            return NULL;
        if (!table)
            table = key ? cJSON_CreateObject() : cJSON_CreateArray();
        if (cJSON_IsObject(table))
            cJSON_AddItemToObject(table, key ? key : "", value);
        else
            cJSON_AddItemToArray(table, value);
    }
    parser->at += closer != '\0';
    return table ? g_steal_pointer(&table) : cJSON_CreateArray();
}

static cJSON *read_value(Parser *parser, guint depth) {
    char first = *parser->at;
    if (depth > MOST_DEPTH || ++parser->values > MOST_VALUES) {
        refuse(parser, depth > MOST_DEPTH ? "it is past the limit on nesting" : "it holds too many values");
        return NULL;
    }
    if (first == '{' || first == '[') {
        parser->at++;
        return read_entries(parser, first == '{' ? '}' : ']', depth + 1);
    }
    if (!read_atom(parser))
        return NULL;
    return is_quote(first) ? cJSON_CreateString(parser->text->str) : word_value(parser->text->str);
}

cJSON *literal_parse(const char *text, GError **error) {
    g_autoptr(GString) scratch = g_string_new(NULL);
    Parser parser = {.at = text, .text = scratch};
    skip_space(&parser);
    cJSON *value = g_ascii_isalpha(*parser.at) || *parser.at == '_' ? read_entries(&parser, '\0', 0)
                                                                    : read_value(&parser, 0);
    if (value)
        return value;
    guint line = 1;
    for (const char *letter = text; letter < parser.at; letter++)
        line += *letter == '\n';
    fail(error, ERROR_MALFORMED, "line %u: %s.", line, parser.problem);
    return NULL;
}
