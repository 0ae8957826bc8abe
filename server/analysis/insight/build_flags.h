/* What a compiler's recorded command line says about a build. */
#pragma once

#include "model/code_kind.h"
#include "model/run.h"

typedef enum {
    OPTIMISATION_UNKNOWN,
    OPTIMISATION_LOW, /* -O0, -Og, -O1, or no -O with a compiler whose default is -O0 */
    OPTIMISATION_MODEST,
    OPTIMISATION_FULL,
} Optimisation;

typedef enum {
    COMPILER_UNKNOWN,
    COMPILER_GCC,
    COMPILER_CLANG,
    COMPILER_INTEL,
    COMPILER_NATIVE, /* NVIDIA's and Cray's, which build for the machine unless told otherwise */
} Compiler;

typedef struct {
    Compiler compiler;
    Optimisation optimisation;
    gboolean names_target; /* a processor beyond the baseline */
    gboolean names_level;  /* that is only a set of instructions without AVX-512, such as x86-64-v3 */
    gboolean asks_widest;  /* vectors */
    gboolean fast_math;
    gboolean reorders;             /* floating-point sums */
    gboolean ignores_errno;        /* in math functions */
    gboolean names_vector_library; /* of math functions */
    gboolean reads_simd;           /* OpenMP's simd directives */
    gboolean debug;
    gboolean generic_target;    /* known to be built for the architecture's baseline */
    gboolean vectorizer_off;    /* by -Os or -Oz, or by -O2 with GCC before 12 */
    gboolean vectorizes_little; /* GCC at -O2 leaves a loop scalar unless its trip count is known */
} BuildFlags;

/* `options` may be NULL, or a compiler's name with no flags: then nothing is known. */
BuildFlags build_flags_read(const char *options);

/* Returns the command line that a function or loop was built with, or NULL. */
const char *row_build_options(const Run *run, const Row *row);

typedef enum {
    LANGUAGE_C, /* or C++, or not known */
    LANGUAGE_FORTRAN,
    LANGUAGE_OTHER,
} Language;

Language row_language(const Run *run, const Row *row);

/* Returns the flags of `text` that `other` lacks, without those about files and logs; none if either is NULL.
 * The caller frees the array. */
GPtrArray *flags_missing_from(const char *text, const char *other);
