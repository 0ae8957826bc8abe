#include "base/pattern.h"

#include <string.h>

/* Matches up to the next wildcard, and moves `*pattern` there. */
static const char *match_fixed(const char **pattern, const char *text) {
    const char *at = *pattern;
    for (; *at && *at != '*' && *at != '='; at++) {
        const char *start = text;
        if (*at == '#' || *at == '%')
            while (*at == '#' ? g_ascii_isdigit(*text) : g_ascii_isxdigit(*text))
                text++;
        else if (*at == '^' ? g_ascii_isalpha(*text) : *at == *text)
            text++;
        if (text == start)
            return NULL;
    }
    *pattern = at;
    return text;
}

const char *pattern_prefix(const char *pattern, const char *text) {
    text = match_fixed(&pattern, text);
    return text && *pattern ? text + strlen(text) : text;
}

/* Each wildcard stops at the first place where the fixed piece after it fits, so there is no backtracking. */
gboolean pattern_matches(const char *pattern, const char *text, Capture *captures) {
    text = match_fixed(&pattern, text);
    while (text && *pattern) {
        gboolean captured = *pattern++ == '=';
        if (captured && !*text)
            return FALSE;
        const char *stop = *pattern ? text + captured : text + strlen(text), *rest, *end;
        gboolean is_literal = *pattern && !is_wildcard(*pattern);
        for (;; stop++) {
            if (is_literal && !(stop = strchr(stop, *pattern)))
                return FALSE;
            rest = pattern;
            end = match_fixed(&rest, stop);
            if (end && (*rest || !*end))
                break;
            if (!*stop)
                return FALSE;
        }
        if (captured && captures)
            *captures++ = (Capture){text, (gsize)(stop - text)};
        pattern = rest;
        text = end;
    }
    return text && !*text;
}

gboolean any_pattern_matches(const char *const *patterns, const char *text) {
    for (; patterns && *patterns; patterns++)
        if (!pattern_starts_otherwise(*patterns, text) && pattern_matches(*patterns, text, NULL))
            return TRUE;
    return FALSE;
}

gboolean is_one_of(const char *words, const char *text, gsize length) {
    while (*words) {
        size_t span = strcspn(words, "|");
        if (span == length && g_ascii_strncasecmp(words, text, length) == 0)
            return TRUE;
        words += span + (words[span] == '|');
    }
    return FALSE;
}
