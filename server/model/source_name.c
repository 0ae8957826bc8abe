#include "model/source_name.h"

#include <stdlib.h>
#include <string.h>

#include "base/pattern.h"

/* libstdc++ has no C header. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

enum {
    LONGEST_SUFFIXES = 300, /* how far from its end a symbol is searched for suffixes */
    LONGEST_PLAIN_NAME = 4096,
    FEW_BACK_REFERENCES = 32,
    LONGEST_MANGLED = 1024, /* the demangler's own limit */
    LONGEST_DEMANGLED = 1 << 24,
};

typedef struct {
    const char *pattern;
    guint decoration;
} NameRule;

/* Suffixes, which may be stacked and numbered. A bare number is none: "init.2" is another static "init". */
static const NameRule SUFFIXES[] = {
    /* GCC */
    {"._omp_fn", DECORATION_OUTLINED},
    {".omp_fn", DECORATION_OUTLINED},
    {"._omp_cpyfn", DECORATION_OUTLINED},
    {"._loopfn", DECORATION_OUTLINED},
    {".isra", DECORATION_CLONE},
    {".constprop", DECORATION_CLONE},
    {".clone.#", DECORATION_CLONE},
    {".simdclone", DECORATION_CLONE},
    {".localalias", DECORATION_CLONE},
    {".part.#", DECORATION_PART},
    {".cold", DECORATION_PART},
    {".hot", DECORATION_PART},
    {".lto_priv", DECORATION_HASH},
    /* Clang, AOCC, Arm and flang */
    {".omp_outlined*", DECORATION_OUTLINED},
    {".omp_task_*", DECORATION_OUTLINED},
    {".omp.reduction*", DECORATION_OUTLINED},
    {"..omp_par", DECORATION_OUTLINED},
    {".#.extracted", DECORATION_PART},
    {".extracted", DECORATION_PART},
    {".__part.#", DECORATION_PART},
    {".specialized", DECORATION_CLONE},
    {".internalized", DECORATION_CLONE},
    {".argprom", DECORATION_CLONE},
    {".argelim", DECORATION_CLONE},
    {".retelim", DECORATION_CLONE},
    {".cfi_jt", DECORATION_CLONE},
    {".cfi", DECORATION_CLONE},
    {".llvm.%", DECORATION_HASH},
    {".__uniq.#", DECORATION_HASH},
    /* Intel */
    {".DIR.OMP.*", DECORATION_OUTLINED},
    {"..#", DECORATION_CLONE},
    {".t#p", DECORATION_CLONE},
    {".^", DECORATION_DISPATCH}, /* a letter for each processor */
    {"$omp$*", DECORATION_OUTLINED},
    /* Cray, IBM and Fujitsu */
    {"$ck_L#_*", DECORATION_OUTLINED},
    {".LOOP@li.#", DECORATION_OUTLINED},
    {".REGION@li.#", DECORATION_OUTLINED},
    {"._OMP_#*", DECORATION_OUTLINED},
    {"._PRL_#*", DECORATION_OUTLINED},
    {"$$OL$$#", DECORATION_OUTLINED},
    {"$OL$#", DECORATION_OUTLINED},
    /* target_clones and multiversioning */
    {".default", DECORATION_DISPATCH},
    {".resolver", DECORATION_DISPATCH},
    {".ifunc", DECORATION_DISPATCH},
    {".arch_*", DECORATION_DISPATCH},
    {".avx", DECORATION_DISPATCH},
    {".avx#*", DECORATION_DISPATCH},
    {".sse#*", DECORATION_DISPATCH},
    {".ssse3", DECORATION_DISPATCH},
    {".fma", DECORATION_DISPATCH},
    {".fma4", DECORATION_DISPATCH},
    {".bmi2", DECORATION_DISPATCH},
    {".popcnt", DECORATION_DISPATCH},
    {".sve", DECORATION_DISPATCH},
    {".sve2", DECORATION_DISPATCH},
    {"._Msve*", DECORATION_DISPATCH},
    {"._Msimd", DECORATION_DISPATCH},
};

/* Names built around a function's, which is the first capture. They are tried in turn, so may be nested. */
static const NameRule WRAPPERS[] = {
    {"=_omp_outlined*", DECORATION_OUTLINED}, /* Clang */
    {"_ZGV*_=", DECORATION_CLONE},            /* the vector function ABI */
    {"L_=_#__par_*", DECORATION_OUTLINED},    /* classic Intel */
    {"L_=_#__tree_reduce*", DECORATION_OUTLINED},

    {"__nv_=_PARALLEL_F#L#_*", DECORATION_OUTLINED}, /* AOCC, Arm and classic flang */
    {"__nv_=_TASK_F#L#_*", DECORATION_OUTLINED},
    {"__nv_=_F#L#_*", DECORATION_OUTLINED}, /* NVHPC */
    {"nvkernel_=_F#L#_*", DECORATION_OUTLINED},
    {"=__cray$mt$p#", DECORATION_OUTLINED},             /* Cray */
    {"__omp_offloading_%_%_=_l#", DECORATION_OUTLINED}, /* Clang's target regions */
    {"__omp_offloading_%_%_=_l#_debug__", DECORATION_OUTLINED},
    {"=@@*", DECORATION_HASH}, /* symbol versions */
    {"=@GLIBC*", DECORATION_HASH},
};

/* A Fortran routine and what holds it. `order` lists the captures from the outermost in. */
static const struct {
    const char *pattern;
    const char *order;
    gboolean contained; /* in another routine */
} FORTRAN_SCOPES[] = {
    {"__=_MOD_=", "01"},         /* gfortran */
    {"_QM=S=F=P=", "023", TRUE}, /* flang */
    {"_QM=F=P=", "012", TRUE},
    {"_QM=S=P=", "02"},
    {"_QM=P=", "01"},
    {"_QF=P=", "01", TRUE},
    {"_QFP=", "0", TRUE},
    {"__=_NMOD_=", "01"},    /* IBM */
    {"=$=$=_", "210", TRUE}, /* Cray */
    {"=$=_", "10"},
    {"=_mp_=_IP_=_", "012", TRUE}, /* Intel comes last, since a name may itself hold "_mp_" */
    {"=_mp_=_", "01"},
    {"=_IP_=_", "01", TRUE},
};

/* What Rust's older mangling writes for the characters that a symbol cannot hold. */
static const char *const RUST_ESCAPES[][2] = {
    {"::_$", "::$"}, {"$LT$", "<"},  {"$GT$", ">"},  {"$RF$", "&"},  {"$BP$", "*"},  {"$LP$", "("},
    {"$RP$", ")"},   {"$C$", ","},   {"$u20$", " "}, {"$u27$", "'"}, {"$u2b$", "+"}, {"$u3b$", ";"},
    {"$u3d$", "="},  {"$u5b$", "["}, {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"}, {"..", "::"},
};

static const char *const MAIN_PROGRAMS[] = {"MAIN__", "MAIN_", "_QQmain", NULL};

/* Symbols that say nothing of their function, or only by a number that changes with the build. */
static const char *const NAMELESS[] = {".omp*",
                                       "omp_outlined*",
                                       "__omp_outlined*",
                                       "outlined*.#",
                                       "OUTLINED_FUNCTION_#",
                                       "__cxx_global_*",
                                       "__static_initialization_and_destruction*",
                                       "_GLOBAL__*",
                                       "__sti__*",
                                       "unknown_function",
                                       "Unknown function",
                                       "<unknown>",
                                       "unknown_kernel_region",
                                       "[unknown]",
                                       "0x%",
                                       "",
                                       NULL};

static const char *const C_LIBRARIES[] = {"libc",   "libc.*", "libc-#*", "libpthread*",
                                          "libm.*", "libm-*", NULL};

/* What follows a function's name in the names of glibc's versions of it. */
static const char *const C_LIBRARY_VARIANTS[] = {"__=_sse#*", "__=_ssse3*",  "__=_avx*",    "__=_evex*",
                                                 "__=_erms",  "__=_fma*",    "__=_sve*",    "__=_a64fx",
                                                 "__=_simd",  "__=_asimd",   "__=_neon",    "__=_mops",
                                                 "__=_zva64", "__=_generic", "__=_power#*", NULL};
static const char *const C_LIBRARY_ALIASES[] = {
    "__GI___libc_=", "__GI___=", "__GI_=", "__libc_=", "__=", NULL};

static void keep_capture(GString *name, Capture capture) {
    g_string_erase(name, 0, capture.start - name->str);
    g_string_truncate(name, capture.length);
}

/* Returns the decorations of the suffixes that make up all of `text`, or 0 if it is anything else. */
static guint suffix_decorations(const char *text) {
    guint decorations = 0;
    while (*text) {
        const char *end = NULL;
        for (const NameRule *rule = SUFFIXES; !end && rule < SUFFIXES + G_N_ELEMENTS(SUFFIXES); rule++) {
            end = pattern_starts_otherwise(rule->pattern, text) ? NULL : pattern_prefix(rule->pattern, text);
            if (end && *end && *end != '.' && *end != '$')
                end = NULL;
            decorations |= end ? rule->decoration : 0;
        }
        if (!end && !(decorations && (end = pattern_prefix(".#", text))))
            return 0;
        text = end;
    }
    return decorations;
}

/* Go writes the package before a dot: "main.f" and "example.org/grid.F" are no variants. */
static gboolean is_go_function(const char *name, guint decorations) {
    return decorations == DECORATION_DISPATCH && (g_str_has_prefix(name, "main.") || strchr(name, '/'));
}

static guint strip_suffixes(GString *name) {
    const char *at = name->str + (name->len > LONGEST_SUFFIXES ? name->len - LONGEST_SUFFIXES : 0);
    while (*at && (at = strpbrk(at + 1, ".$"))) {
        guint decorations = suffix_decorations(at);
        if (decorations && !is_go_function(name->str, decorations)) {
            g_string_truncate(name, (gsize)(at - name->str));
            return decorations;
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
    const char *bracketed =
        strstr(name->str, " (.") && g_str_has_suffix(name->str, ")") ? g_strrstr(name->str, " (.") : NULL;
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
    guint decorations = suffix_decorations(suffixes->str);
    return decorations ? decorations : DECORATION_CLONE;
}

static guint unwrap(GString *name) {
    /* LLVM Intel's reductions keep the underscore that ends a Fortran name. */
    if (pattern_matches("=__tree_reduce_#", name->str, NULL)) {
        g_string_truncate(name, (gsize)(g_strrstr(name->str, "_tree_reduce_") - name->str));
        return DECORATION_OUTLINED;
    }
    guint decorations = 0;
    for (const NameRule *rule = WRAPPERS; rule < WRAPPERS + G_N_ELEMENTS(WRAPPERS); rule++) {
        Capture inner;
        if (pattern_matches(rule->pattern, name->str, &inner)) {
            keep_capture(name, inner);
            decorations |= rule->decoration;
        }
    }
    return decorations;
}

/* Returns the number of the back-reference at `at`, such as "S_" or "T1A_", or -1 if there is none. */
static int back_reference(const char *at) {
    gsize digits = *at == 'S' || *at == 'T' ? strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") : 0;
    if ((*at != 'S' && *at != 'T') || digits > 2 || at[1 + digits] != '_')
        return -1;
    return digits ? (int)MIN(strtol(at + 1, NULL, 36) + 1, LONGEST_MANGLED - 1) : 0;
}

/* Each back-reference can double the demangled text, so a short name with many could fill the memory. What a
 * substitution repeats is no longer than all that came before the first mention of it, or of a later one. */
static gboolean is_safe_to_demangle(const char *name) {
    double length = 0, longest[LONGEST_MANGLED];
    int references = 0, known = 0;
    for (const char *at = name; *at; at++) {
        int number = back_reference(at);
        if (number >= 0) {
            references++;
            while (*at == 'S' && known <= number)
                longest[known++] = length;
            length += *at == 'S' ? longest[number] : length;
        }
        length++;
    }
    return references <= FEW_BACK_REFERENCES || length <= LONGEST_DEMANGLED;
}

char *demangled_name(const char *symbol) {
    /* Without the prefix, a C function `f` would be read as the type `float`. */
    char *name = g_str_has_prefix(symbol, "_Z") && is_safe_to_demangle(symbol)
                     ? __cxa_demangle(symbol, NULL, NULL, NULL)
                     : NULL;
    return name ? name : g_strdup(symbol);
}

static guint demangle(GString *name) {
    g_autofree char *plain = g_str_has_prefix(name->str, "_Z") ? demangled_name(name->str) : NULL;
    if (!plain || g_str_equal(plain, name->str))
        return 0;
    g_string_assign(name, plain);
    return DECORATION_MANGLED;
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
    return DECORATION_HASH;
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
    guint decorations = remove_between(name, "[abi:", "]");
    if (strstr(name->str, "_INTERNAL") && (pattern_matches("*_INTERNAL%::*", name->str, NULL) ||
                                           pattern_matches("*_INTERNAL_#_*::*", name->str, NULL)))
        decorations |= remove_between(name, "_INTERNAL", "::");
    const gsize rust_hash = strlen("::h0123456789abcdef");
    if (name->len > rust_hash && pattern_matches("::h%", name->str + name->len - rust_hash, NULL)) {
        g_string_truncate(name, name->len - rust_hash);
        unescape_rust(name);
        decorations |= DECORATION_HASH;
    }
    return decorations;
}

static gboolean keep_first_capture(GString *name, const char *const *patterns) {
    for (Capture inner; *patterns; patterns++)
        if (pattern_matches(*patterns, name->str, &inner)) {
            keep_capture(name, inner);
            return TRUE;
        }
    return FALSE;
}

static guint strip_c_library(GString *name) {
    if (keep_first_capture(name, C_LIBRARY_VARIANTS))
        return DECORATION_DISPATCH;
    return keep_first_capture(name, C_LIBRARY_ALIASES) ? DECORATION_ALIAS : 0;
}

static gboolean decode_fortran_scopes(GString *name, SourceName *source) {
    /* WRF and its relatives call their microphysics "module_mp_...", and no module is called "module". */
    gssize kept = pattern_matches("module_mp_=_mp_=_", name->str, NULL) ? strlen("module_mp_") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FORTRAN_SCOPES); i++) {
        Capture parts[4];
        if (!pattern_matches(FORTRAN_SCOPES[i].pattern, name->str + kept, parts))
            continue;
        g_autoptr(GString) text = g_string_new_len(name->str, kept);
        for (const char *digit = FORTRAN_SCOPES[i].order; *digit; digit++) {
            Capture part = parts[*digit - '0'];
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
    Capture routine;
    if (any_pattern_matches(MAIN_PROGRAMS, name->str))
        g_string_assign(name, "MAIN_");
    else if (pattern_matches("_QP=", name->str, &routine)) /* flang, outside a module */
        g_string_append_c(g_string_erase(name, 0, routine.start - name->str), '_');
    else if (!(source->scoped = decode_fortran_scopes(name, source)))
        return;
    source->decorations |= DECORATION_FORTRAN;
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

SourceName source_name(const char *module, const char *symbol) {
    if (any_pattern_matches(NAMELESS, symbol))
        return (SourceName){.text = g_strdup(symbol), .nameless = TRUE};
    GString *name = g_string_new(symbol);
    SourceName source = {.cut = strip_cut(name)};
    source.decorations = strip_clone_notes(name);
    source.cut = source.cut && !source.decorations;
    if (!source.cut) {
        source.decorations |= strip_suffixes(name);
        source.decorations |= is_plain(name) ? unwrap(name) : 0;
        source.decorations |= demangle(name);
    }
    if (source.decorations & DECORATION_MANGLED && any_pattern_matches(NAMELESS, name->str))
        return (SourceName){.text = g_string_free(g_string_assign(name, symbol), FALSE), .nameless = TRUE};
    source.decorations |= strip_hashes(name);
    if (!source.cut && is_plain(name) && any_pattern_matches(C_LIBRARIES, module))
        source.decorations |= strip_c_library(name);
    else if (!source.cut && is_plain(name))
        decode_fortran(name, &source);
    source.text = g_string_free(name, FALSE);
    return source;
}

/* Some compilers add a second underscore to a name that has one. */
gsize length_without_underscore(const char *text) {
    gsize length = strlen(text);
    if (length < 2 || text[length - 1] != '_' || strpbrk(text, ":( "))
        return length;
    gsize first = strcspn(text, "_");
    return text[length - 2] == '_' && first > 0 && first < length - 2 ? length - 2 : length - 1;
}

char *source_name_shown(SourceName source) {
    if (source.decorations & (DECORATION_OUTLINED | DECORATION_FORTRAN))
        source.text[length_without_underscore(source.text)] = '\0';
    if (!source.cut)
        return source.text;
    g_autofree char *stump = source.text;
    return g_strconcat(stump, "...", NULL);
}

char *symbol_source_name(const char *symbol) {
    return source_name_shown(source_name("", symbol));
}

gboolean names_openmp_body(const char *symbol) {
    return strstr(symbol, "._omp_fn.") || strstr(symbol, "omp_outlined") ||
           strstr(symbol, ".omp_task_entry") || strstr(symbol, "..omp_par");
}

gboolean is_fortran_file(const char *path) {
    static const char *const ENDINGS[] = {".f",   ".for", ".ftn", ".fpp", ".fypp", ".f77",
                                          ".f90", ".f95", ".f03", ".f08", ".f18"};
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < G_N_ELEMENTS(ENDINGS); i++)
        if (g_ascii_strcasecmp(ending, ENDINGS[i]) == 0)
            return TRUE;
    return FALSE;
}
