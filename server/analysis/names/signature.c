#include "analysis/names/signature.h"

#include <string.h>

#include "base/pattern.h"

static gboolean is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

/* Returns the end of an operator's name that starts at `at`, whose brackets do not pair; otherwise `at`. */
static const char *skip_operator(const char *text, const char *at) {
    static const char WORD[] = "operator";
    if (*at != 'o' || strncmp(at, WORD, strlen(WORD)) != 0 || (at > text && is_word_character(at[-1])))
        return at;
    const char *end = at + strlen(WORD);
    if (is_word_character(*end))
        return at;
    if (g_str_has_prefix(end, "()") || g_str_has_prefix(end, "[]"))
        return end + 2;
    if (*end == ' ') /* "operator new[]", "operator unsigned long" */
        return end + strcspn(end, "(<");
    /* Template arguments follow without a space, unless the operator ends in "<". */
    const char *symbol = end;
    end += strspn(end, "<");
    end += strspn(end, ">=!+-*/%^&|~,");
    if (end - symbol > 2 && symbol[2] == '<')
        end = symbol + 2;
    return g_str_has_prefix(end, " <") ? end + 1 : end;
}

/* Returns the place after the bracket that closes the one at `at`, or the text's end. Within round brackets,
 * "<" and ">" may be comparisons, so they do not count there. */
static const char *skip_brackets(const char *text, const char *at) {
    static const guint8 MATTERS[G_MAXUINT8 + 1] = {[0] = 1,   ['o'] = 1, ['('] = 1, [')'] = 1, ['['] = 1,
                                                   [']'] = 1, ['{'] = 1, ['}'] = 1, ['<'] = 1, ['>'] = 1};
    guint round = 0, angle = 0;
    do {
        while ((round || angle) && !MATTERS[(guint8)*at])
            at++;
        if (!*at)
            break;
        const char *after_operator = at[0] == 'o' && at[1] == 'p' ? skip_operator(text, at) : at;
        if (after_operator != at) {
            at = after_operator;
            continue;
        }
        if (*at == '(' || *at == '[' || *at == '{')
            round++;
        else if (round && (*at == ')' || *at == ']' || *at == '}'))
            round--;
        else if (!round && *at == '<')
            angle++;
        else if (!round && *at == '>')
            angle--;
        at++;
    } while (*at && (round || angle));
    return at;
}

/* Whether what ends at `at` is a scope, as in "(anonymous namespace)::f" and "f(int) const::{lambda()#1}". */
static gboolean is_scope(const char *at) {
    return g_str_has_prefix(at, "::") || g_str_has_prefix(at, " const::");
}

/* Go writes a method as "flate.(*compressor).reset". */
static gboolean is_receiver(const char *text, const char *at) {
    return at > text && at[-1] == '.' && g_str_has_prefix(at, "(*");
}

Signature signature_parse(const char *text) {
    const char *name = text, *at = text;
    while (*(at += strcspn(at, "o(<[{ "))) {
        const char *next = skip_operator(text, at);
        if (next == at)
            next = strchr("(<[{", *at) ? skip_brackets(text, at) : at + 1;
        if (*at == '(' && is_scope(next))
            next += strcspn(next, ":");
        else if (*at == '(' && at > name && !is_receiver(text, at) &&
                 strncmp(name, "decltype", strlen("decltype")) != 0)
            break;
        else if (*at == ' ' && *next)
            name = next;
        at = next;
    }
    /* Without parameters, words before a space are not a return type: "main loop" is a name. */
    return (Signature){*at ? (gsize)(name - text) : 0, (gsize)(at - text)};
}

char *signature_stem(const char *text) {
    Signature signature = signature_parse(text);
    GString *stem = g_string_new(NULL);
    for (const char *at = text + signature.name; at < text + signature.parameters;) {
        const char *next = skip_operator(text, at);
        gboolean is_arguments =
            next == at && at > text && (*at == '<' || *at == '(') && !is_receiver(text, at);
        if (next == at)
            next = is_arguments || *at == '{' ? skip_brackets(text, at) : at + 1;
        if (!is_arguments)
            g_string_append_len(stem, at, next - at);
        at = next;
    }
    return g_string_free(stem, FALSE);
}

/* Returns the end of "{lambda(int)#1}", of Clang's "$_0" or of LLVM's "'lambda0'(int)"; otherwise NULL. */
static const char *skip_lambda(const char *text, const char *at) {
    if (g_str_has_prefix(at, "{lambda"))
        return skip_brackets(text, at);
    const char *end = pattern_prefix("'lambda'(", at) ?: pattern_prefix("'lambda#'(", at);
    return end ? skip_brackets(text, end - 1) : pattern_prefix("$_#", at);
}

char *signature_without_lambda_numbers(const char *text) {
    GString *plain = NULL;
    const char *rest = text;
    for (const char *at = text; (at = strpbrk(at, "{$'"));) {
        const char *end = skip_lambda(text, at);
        if (end) {
            plain = g_string_append_len(plain ? plain : g_string_new(NULL), rest, at - rest);
            g_string_append(plain, "{lambda}");
            rest = end;
        }
        at = end ? end : at + 1;
    }
    return plain ? g_string_free(g_string_append(plain, rest), FALSE) : NULL;
}
