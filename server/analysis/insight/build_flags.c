#include "analysis/insight/build_flags.h"

#include <string.h>

#include "base/path.h"
#include "base/pattern.h"
#include "model/source_name.h"

static gboolean takes_argument(const char *flag) {
    static const char *const FLAGS[] = {"-o",      "-I",      "-D",          "-L",       "-x",      "-J",
                                        "-module", "-mllvm",  "-include",    "-isystem", "--param", "-MF",
                                        "-MT",     "-Xclang", "-target-cpu", "-march",   "-tp",     NULL};
    return g_strv_contains(FLAGS, flag);
}

/* Flags about files and logs say nothing of the code. */
static gboolean is_bookkeeping(const char *flag) {
    static const char *const PATTERNS[] = {"-o",
                                           "-c",
                                           "-I*",
                                           "-L*",
                                           "-J*",
                                           "-module",
                                           "-isystem",
                                           "-M",
                                           "-MD",
                                           "-MMD",
                                           "-MF",
                                           "-MP",
                                           "-MT",
                                           "-Minfo*",
                                           "-W*",
                                           "-grecord*",
                                           "-frecord*",
                                           "--driver-mode*",
                                           "--gcc-toolchain*",
                                           NULL};
    return any_pattern_matches(PATTERNS, flag);
}

/* GCC records -march=native as the processor's name, and then every feature that it has or lacks. */
static gboolean describes_processor(const char *flag) {
    return pattern_matches("--param*l#-cache*", flag, NULL) ||
           (g_str_has_prefix(flag, "-m") && !strchr(flag, '='));
}

static gboolean expands_native(const char *text) {
    return strstr(text, "l1-cache-line-size=") != NULL;
}

static gboolean names_processor(const char *flag) {
    return g_str_has_prefix(flag, "-march=") || g_str_has_prefix(flag, "-mtune=");
}

/* Returns the flags that matter, in order, each with its argument. `fold` leaves out what -march stands for.
 */
static GPtrArray *split_flags(const char *text, gboolean fold) {
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    gboolean is_native = fold && expands_native(text);
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n'", -1);
    for (char **word = words; *word; word++) {
        if (**word != '-' || !(*word)[1])
            continue;
        const char *flag = *word;
        const char *argument = takes_argument(flag) && word[1] ? *++word : NULL;
        g_autofree char *whole = g_strjoin(" ", flag, argument, NULL);
        if (!is_bookkeeping(flag) && !(is_native && describes_processor(whole)))
            g_ptr_array_add(flags, g_steal_pointer(&whole));
    }
    return flags;
}

GPtrArray *flags_missing_from(const char *text, const char *other) {
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    if (!text || !other)
        return list;
    g_autoptr(GPtrArray) flags = split_flags(text, TRUE), others = split_flags(other, FALSE);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < others->len; i++)
        g_hash_table_add(known, others->pdata[i]);
    gboolean both_native = expands_native(text) && g_hash_table_contains(known, "-march=native");
    if (expands_native(other))
        g_hash_table_add(known, (gpointer) "-march=native");
    for (guint i = 0; i < flags->len; i++)
        if (!(both_native && names_processor(flags->pdata[i])) && g_hash_table_add(known, flags->pdata[i]))
            g_ptr_array_add(list, g_strdup(flags->pdata[i]));
    return list;
}

static Compiler compiler_of(const char *text) {
    static const struct {
        const char *word;
        Compiler compiler;
    } MARKS[] = {
        {"Intel", COMPILER_INTEL}, {"NVIDIA", COMPILER_NATIVE},    {"nvc", COMPILER_NATIVE},
        {"PGI", COMPILER_NATIVE},  {"nvfortran", COMPILER_NATIVE}, {"Cray", COMPILER_NATIVE},
        {"GNU ", COMPILER_GCC},    {"clang", COMPILER_CLANG},      {"flang", COMPILER_CLANG},
    };
    /* The compiler's name comes before its flags, whose paths could hold any word. */
    const char *flags = *text == '-' ? text : strstr(text, " -");
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++)
        if (g_strstr_len(text, flags ? flags - text : -1, MARKS[i].word))
            return MARKS[i].compiler;
    return COMPILER_UNKNOWN;
}

/* Returns the processor that a flag chooses, or NULL. */
static const char *target_of(const char *flag) {
    static const char *const CHOOSERS[] = {"-march", "-mcpu", "-target-cpu", "-tp", "-qarch", "-ax", "-x"};
    static const char *const LANGUAGES[] = {"c",    "c++*", "c-*", "f#*",        "assembler*",
                                            "none", "cuda", "hip", "objective*", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(CHOOSERS); i++) {
        if (g_str_has_prefix(flag, CHOOSERS[i])) {
            const char *value = flag + strlen(CHOOSERS[i]);
            value += strspn(value, "= ");
            return *value && !any_pattern_matches(LANGUAGES, value) ? value : NULL;
        }
    }
    return NULL;
}

static gboolean is_baseline(const char *target) {
    static const char *const BASELINES[] = {"x86-64",  "x86-64-v2", "nocona", "armv8-a",
                                            "generic", "SSE2",      "px",     NULL};
    return g_strv_contains(BASELINES, target);
}

static Optimisation optimisation_of(const char *level) {
    if (*level == '\0' || strchr("01g", *level))
        return OPTIMISATION_LOW;
    return strchr("2sz", *level) ? OPTIMISATION_MODEST : OPTIMISATION_FULL;
}

static gboolean has_flag(const GPtrArray *flags, const char *const *patterns) {
    for (guint i = 0; i < flags->len; i++)
        if (any_pattern_matches(patterns, flags->pdata[i]))
            return TRUE;
    return FALSE;
}

BuildFlags build_flags_read(const char *options) {
    BuildFlags build = {.optimisation = OPTIMISATION_UNKNOWN};
    if (!options || g_str_has_prefix(options, "GNU AS"))
        return build;
    build.compiler = compiler_of(options);
    g_autoptr(GPtrArray) flags = split_flags(options, FALSE);
    gboolean for_size = FALSE;
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i], *target = target_of(flag);
        build.names_target |= target && !is_baseline(target);
        if (g_str_has_prefix(flag, "-O")) {
            build.optimisation = optimisation_of(flag + 2);
            for_size = flag[2] == 's' || flag[2] == 'z';
        }
    }
    build.names_target |=
        has_flag(flags, PATTERNS("-mavx*", "-mfma", "-fast", "-K*fast*", "-K*SVE*", "-K*A64FX*"));
    /* A line that was cut short may have had any flag in its lost part. */
    gboolean is_whole = flags->len && !strstr(options, "...");
    if (is_whole && build.optimisation == OPTIMISATION_UNKNOWN &&
        (build.compiler == COMPILER_GCC || build.compiler == COMPILER_CLANG))
        build.optimisation = OPTIMISATION_LOW;
    gboolean is_old_gcc = g_regex_match_simple("^GNU \\S+ ([0-9]|1[01])\\.", options, 0, 0);
    gboolean is_asked_to = has_flag(flags, PATTERNS("-ftree-vectorize", "-ftree-loop-vectorize"));
    build.vectorizer_off = (for_size || is_old_gcc) && !is_asked_to;
    build.vectorizes_little =
        build.compiler == COMPILER_GCC && build.optimisation == OPTIMISATION_MODEST && !is_asked_to;
    build.generic_target = is_whole && !build.names_target && build.compiler != COMPILER_NATIVE;
    build.asks_widest =
        has_flag(flags, PATTERNS("-mprefer-vector-width=512", "-qopt-zmm-usage=high", "-msve-vector-bits*"));
    build.fast_math = has_flag(flags, PATTERNS("-ffast-math", "-Ofast", "-fveclib*", "-fast"));
    build.names_level =
        has_flag(flags, PATTERNS("-march=x86-64-v3")) && !has_flag(flags, PATTERNS("-mavx512*"));
    /* Intel's compilers do all of these unless told not to. */
    gboolean is_intel = build.compiler == COMPILER_INTEL;
    gboolean is_fast =
        is_intel || has_flag(flags, PATTERNS("-ffast-math", "-Ofast", "-fast", "-ffp-model=fast"));
    build.reorders =
        is_fast || has_flag(flags, PATTERNS("-fassociative-math", "-funsafe-math-optimizations"));
    build.ignores_errno = is_fast || has_flag(flags, PATTERNS("-fno-math-errno"));
    build.names_vector_library = has_flag(flags, PATTERNS("-fveclib*"));
    build.reads_simd = is_intel || has_flag(flags, PATTERNS("-^openmp*", "-fiopenmp*", "-openmp", "-mp"));
    build.debug = has_flag(flags, PATTERNS("-g", "-g1", "-g2", "-g3", "-ggdb*", "-gdwarf*"));
    return build;
}

const char *row_build_options(const Run *run, const Row *row) {
    const Row *function = row->function ? row->function : row;
    if (function->compile_options)
        return function->compile_options;
    gboolean in_executable = run->executable ? g_str_equal(base_name(run->executable), row->module)
                                             : module_kind(row->module) == CODE_PROGRAM;
    return in_executable ? run->flags : NULL;
}

static gboolean has_form(const char *text, const char *expression) {
    return text && g_regex_match_simple(expression, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

Language row_language(const Run *run, const Row *row) {
    const char *file = row->place.file || !row->function ? row->place.file : row->function->place.file;
    if (is_fortran_file(file) || has_form(row_build_options(run, row), "^[^-]*(fortran|flang|ifort|ifx)"))
        return LANGUAGE_FORTRAN;
    if (has_form(file, "\\.(rs|go|jl|zig|d|ad[bs]|swift)$"))
        return LANGUAGE_OTHER;
    if (file || !row->name)
        return LANGUAGE_C;
    SourceName source = source_name(row->module, row->name);
    g_free(source.text);
    return source.scoped || source.decorations & DECORATION_FORTRAN || g_str_has_suffix(row->name, "_")
               ? LANGUAGE_FORTRAN
               : LANGUAGE_C;
}
