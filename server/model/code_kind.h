/* What kind of code a module or a function is, told from their names. */
#pragma once

#include <glib.h>

typedef enum {
    CODE_PROGRAM,   /* not a library, so perhaps the executable */
    CODE_LIBRARY,   /* of none of the kinds below */
    CODE_LANGUAGE,  /* a compiler's support library, such as libstdc++ or libgfortran */
    CODE_UNKNOWN,   /* outside any file */
    CODE_KERNEL,    /* and its modules */
    CODE_SYSTEM,    /* the loader and the vDSO */
    CODE_C_LIBRARY, /* what of it is none of the next four */
    CODE_MEMORY,
    CODE_STRING,
    CODE_IO,
    CODE_PTHREAD,
    CODE_MATH,      /* functions such as exp and sin */
    CODE_NUMERICAL, /* linear algebra and transforms */
    CODE_OPENMP,
    CODE_MPI,
    CODE_TBB,
} CodeKind;

/* `module` is a file's name or path. */
CodeKind module_kind(const char *module);

/* Returns the kind of a function in a module of the kind `module`. The two differ within the C library, and
 * for a library that was linked statically. `symbol` may be NULL. */
CodeKind function_kind(CodeKind module, const char *symbol);

static inline CodeKind code_kind(const char *module, const char *symbol) {
    return function_kind(module_kind(module), symbol);
}

/* Whether such code may be the user's to change. */
static inline gboolean kind_may_be_own(CodeKind kind) {
    return kind == CODE_PROGRAM || kind == CODE_LIBRARY;
}

/* Whether it is a parallel runtime, in which threads wait. */
static inline gboolean kind_is_runtime(CodeKind kind) {
    return kind == CODE_MPI || kind == CODE_OPENMP || kind == CODE_TBB || kind == CODE_PTHREAD;
}

/* Returns one of the names in model/category.h. */
const char *kind_category(CodeKind kind);

/* Returns the category of a sampled function. `module` is a base name, and is itself returned for a library
 * that has no category. */
const char *code_category(const char *module, const char *symbol);

/* Returns the name without extension and version: "libblas" for "libblas.so.3.9", "python" for "python3.12".
 * The caller frees it. */
char *module_family(const char *module);
