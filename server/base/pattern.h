/* The patterns of the rule tables. "#" is one or more digits, "%" one or more hex digits, "^" a letter, "*"
 * any text, and "=" any text that is not empty, which is captured. Other characters stand for themselves. */
#pragma once

#include <glib.h>

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *start;
    gsize length;
} Capture;

/* Whether the whole of `text` matches. "*" and "=" take as little as they can. `captures` has room for each
 * "=", or is NULL. */
gboolean pattern_matches(const char *pattern, const char *text, Capture *captures);

/* Whether `text` matches one of `patterns`, which end with NULL, or are NULL for none. */
gboolean any_pattern_matches(const char *const *patterns, const char *text);

/* Returns the end of the match that starts at `text`, or NULL. The pattern has no "*" or "=", except that a
 * last "*" takes the rest. */
const char *pattern_prefix(const char *pattern, const char *text);

/* Whether `length` bytes of `text` are, in any letter case, one of `words`, as in "ms|msec". */
gboolean is_one_of(const char *words, const char *text, gsize length);

static inline gboolean is_wildcard(char c) {
    return c == '*' || c == '=' || c == '#' || c == '%' || c == '^';
}

/* A quick no, which is the answer for most patterns of a list. */
static inline gboolean pattern_starts_otherwise(const char *pattern, const char *text) {
    while (*pattern == *text && (*pattern >= '_' || *pattern == '.'))
        pattern++, text++;
    return *pattern != *text && *pattern && !is_wildcard(*pattern);
}
