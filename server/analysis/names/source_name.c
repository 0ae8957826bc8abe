#include "analysis/names/source_name.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/names/pattern.h"
#include "analysis/names/symbol_rules.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): libstdc++ has no C header
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

enum {
    LONGEST_SUFFIXES = 300, /* how far from its end a symbol is searched for suffixes */
    LONGEST_PLAIN_NAME = 4096,
    MOST_BACK_REFERENCES = 32,
};

static void keep_span(GString *name, Span span) {
    g_string_erase(name, 0, span.start - name->str);
    g_string_truncate(name, span.length);
}

/* Returns the reasons of the suffixes that make up all of `text`, or 0 if it is anything else. */
static guint suffix_reasons(const char *text) {
    guint reasons = 0;
    while (*text) {
        const char *end = NULL;
        for (const Rule *rule = SUFFIXES; !end && rule < SUFFIXES + G_N_ELEMENTS(SUFFIXES); rule++) {
            end = pattern_prefix(rule->pattern, text);
            if (end && *end && *end != '.' && *end != '$')
                end = NULL;
            reasons |= end ? rule->reason : 0;
        }
        if (!end && !(reasons && (end = pattern_prefix(".#", text))))
            return 0;
        text = end;
    }
    return reasons;
}

static guint strip_suffixes(GString *name) {
    const char *at = name->str + (name->len > LONGEST_SUFFIXES ? name->len - LONGEST_SUFFIXES : 0);
    while (*at && (at = strpbrk(at + 1, ".$"))) {
        guint reasons = suffix_reasons(at);
        if (reasons) {
            g_string_truncate(name, (gsize)(at - name->str));
            return reasons;
        }
        /* Other dots belong to a language whose names have them, as in "json.Encoder.default". */
        if (*at == '.' && !g_ascii_isdigit(at[1]) && !g_str_has_prefix(name->str, "_Z") &&
            !strstr(at, "_MOD_") && !strstr(at, "_mp_"))
            break;
    }
    return 0;
}

/* The demangler's way to write suffixes: "f(int) [clone .isra.0] [clone .cold]", or LLVM's "f(int) (.cold)".
 */
static guint strip_clone_notes(GString *name) {
    static const char NOTE[] = " [clone ";
    const char *bracketed = g_str_has_suffix(name->str, ")") ? g_strrstr(name->str, " (.") : NULL;
    if (bracketed && bracketed[strlen(" (.")] != '.') {
        gssize at = bracketed - name->str;
        g_string_truncate(name, name->len - 1);
        g_string_insert(g_string_erase(name, at, 2), at, NOTE);
    }
    char *first = strstr(name->str, NOTE);
    if (!first)
        return 0;
    g_autoptr(GString) suffixes = g_string_new(NULL);
    for (const char *note = first; note && suffixes->len < LONGEST_SUFFIXES; note = strstr(note, NOTE)) {
        note += strlen(NOTE);
        g_string_append_len(suffixes, note, (gssize)strcspn(note, "]"));
    }
    g_string_truncate(name, (gsize)(first - name->str));
    guint reasons = suffix_reasons(suffixes->str);
    return reasons ? reasons : REASON_CLONE;
}

static guint unwrap(GString *name) {
    /* LLVM Intel's reductions keep the underscore that ends a Fortran name. */
    if (pattern_matches("=__tree_reduce_#", name->str, NULL)) {
        g_string_truncate(name, (gsize)(g_strrstr(name->str, "_tree_reduce_") - name->str));
        return REASON_OUTLINED;
    }
    guint reasons = 0;
    for (const Rule *rule = WRAPPERS; rule < WRAPPERS + G_N_ELEMENTS(WRAPPERS); rule++) {
        Span inner;
        if (pattern_matches(rule->pattern, name->str, &inner)) {
            keep_span(name, inner);
            reasons |= rule->reason;
        }
    }
    return reasons;
}

/* Each back-reference can double the demangled text, so a short name with many could fill the memory. */
static gboolean is_safe_to_demangle(const char *name) {
    guint references = 0;
    for (const char *at = name; (at = strpbrk(at, "ST")); at++)
        if (at[1] == '_' || (at[1] && at[2] == '_') ||
            (at[1] && at[2] && at[3] == '_' && !g_ascii_islower(at[1])))
            references++;
    return references <= MOST_BACK_REFERENCES;
}

static guint demangle(GString *name) {
    int status = 0;
    char *plain = g_str_has_prefix(name->str, "_Z") && is_safe_to_demangle(name->str)
                      ? __cxa_demangle(name->str, NULL, NULL, &status)
                      : NULL;
    if (!plain)
        return 0;
    g_string_assign(name, plain);
    free(plain);
    return REASON_MANGLED;
}

/* Removes each stretch from `opening` to `closing`, both included. */
static guint remove_between(GString *name, const char *opening, const char *closing) {
    char *kept = strstr(name->str, opening);
    if (!kept)
        return 0;
    const char *rest = kept;
    for (const char *end; (end = strstr(rest, closing));) {
        end += strlen(closing);
        const char *next = strstr(end, opening);
        rest = next ? next : end + strlen(end);
        memmove(kept, end, (gsize)(rest - end));
        kept += rest - end;
    }
    if (rest == kept)
        return 0;
    g_string_erase(name, kept - name->str, rest - kept);
    return REASON_HASH;
}

static void unescape_rust(GString *name) {
    if (!strchr(name->str, '$') || name->len > LONGEST_PLAIN_NAME)
        return;
    if (g_str_has_prefix(name->str, "_$"))
        g_string_erase(name, 0, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(RUST_ESCAPES); i++)
        g_string_replace(name, RUST_ESCAPES[i][0], RUST_ESCAPES[i][1], 0);
}

static guint strip_hashes(GString *name) {
    guint reasons = remove_between(name, "[abi:", "]");
    if (strstr(name->str, "_INTERNAL") && (pattern_matches("*_INTERNAL%::*", name->str, NULL) ||
                                           pattern_matches("*_INTERNAL_#_*::*", name->str, NULL)))
        reasons |= remove_between(name, "_INTERNAL", "::");
    const gsize rust_hash = strlen("::h0123456789abcdef");
    if (name->len > rust_hash && pattern_matches("::h%", name->str + name->len - rust_hash, NULL)) {
        g_string_truncate(name, name->len - rust_hash);
        unescape_rust(name);
        reasons |= REASON_HASH;
    }
    return reasons;
}

static gboolean keep_first_capture(GString *name, const char *const *patterns) {
    for (Span inner; *patterns; patterns++)
        if (pattern_matches(*patterns, name->str, &inner)) {
            keep_span(name, inner);
            return TRUE;
        }
    return FALSE;
}

static guint strip_c_library(GString *name) {
    if (keep_first_capture(name, C_LIBRARY_VARIANTS))
        return REASON_DISPATCH;
    return keep_first_capture(name, C_LIBRARY_ALIASES) ? REASON_ALIAS : 0;
}

static gboolean decode_fortran_scopes(GString *name, SourceName *source) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORTRAN_SCOPES); i++) {
        Span parts[4];
        if (!pattern_matches(FORTRAN_SCOPES[i].pattern, name->str, parts))
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        for (const char *digit = FORTRAN_SCOPES[i].order; *digit; digit++) {
            Span part = parts[*digit - '0'];
            const char *submodule = memchr(part.start, '.', part.length);
            g_string_append_len(text, part.start,
                                submodule && digit[1] ? submodule - part.start : (gssize)part.length);
            g_string_append(text, digit[1] ? "::" : "");
        }
        g_string_assign(name, g_string_ascii_down(text)->str);
        source->contained = FORTRAN_SCOPES[i].contained;
        return TRUE;
    }
    return FALSE;
}

static void decode_fortran(GString *name, SourceName *source) {
    Span routine;
    if (any_pattern_matches(MAIN_PROGRAMS, name->str))
        g_string_assign(name, "MAIN_");
    else if (pattern_matches("_QP=", name->str, &routine)) /* flang, outside a module */
        g_string_append_c(g_string_erase(name, 0, routine.start - name->str), '_');
    else if (!(source->scoped = decode_fortran_scopes(name, source)))
        return;
    source->reasons |= REASON_FORTRAN;
}

/* A report may cut a name anywhere, even inside an HTML entity or the word "[clone". */
static gboolean strip_cut(GString *name) {
    const char *dots = g_str_has_suffix(name->str, "…") ? "…" : "...";
    if (name->len <= strlen(dots) || !g_str_has_suffix(name->str, dots))
        return FALSE;
    g_string_truncate(name, name->len - strlen(dots));
    static const char *const STUMPS[] = {"&lt", "&l",      "&gt",    "&g",    "&amp", "&am", "&a",
                                         "&",   " [clone", " [clon", " [clo", " [cl", " [c", " ["};
    for (size_t i = 0; i < G_N_ELEMENTS(STUMPS); i++)
        if (g_str_has_suffix(name->str, STUMPS[i])) {
            g_string_truncate(name, name->len - strlen(STUMPS[i]));
            break;
        }
    return TRUE;
}

static gboolean is_plain(const GString *name) {
    return name->len <= LONGEST_PLAIN_NAME && !strpbrk(name->str, " (<:");
}

SourceName source_name(const char *symbol, gboolean in_c_library) {
    if (any_pattern_matches(NAMELESS, symbol))
        return (SourceName){.text = g_strdup(symbol), .nameless = TRUE};
    GString *name = g_string_new(symbol);
    SourceName source = {.cut = strip_cut(name)};
    source.reasons = strip_clone_notes(name);
    source.cut = source.cut && !source.reasons;
    if (!source.cut) {
        source.reasons |= strip_suffixes(name);
        source.reasons |= is_plain(name) ? unwrap(name) : 0;
        source.reasons |= demangle(name);
    }
    if (source.reasons & REASON_MANGLED && any_pattern_matches(NAMELESS, name->str))
        return (SourceName){.text = g_string_free(g_string_assign(name, symbol), FALSE), .nameless = TRUE};
    source.reasons |= strip_hashes(name);
    if (!source.cut && is_plain(name) && in_c_library)
        source.reasons |= strip_c_library(name);
    else if (!source.cut && is_plain(name))
        decode_fortran(name, &source);
    source.text = g_string_free(name, FALSE);
    return source;
}
