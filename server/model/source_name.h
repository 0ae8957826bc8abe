/* From a symbol to the source function that it was compiled from. */
#pragma once

#include <glib.h>

/* What a compiler or a linker made of a function, as its symbol shows. */
typedef enum {
    DECORATION_OUTLINED = 1 << 0, /* a parallel region or a task */
    DECORATION_CLONE = 1 << 1,
    DECORATION_PART = 1 << 2,     /* hot or cold */
    DECORATION_DISPATCH = 1 << 3, /* a variant for some processors */
    DECORATION_FORTRAN = 1 << 4,
    DECORATION_MANGLED = 1 << 5,
    DECORATION_HASH = 1 << 6,
    DECORATION_ALIAS = 1 << 7, /* one of the C library's names for it */
} Decoration;

typedef struct {
    char *text;         /* "flux" for "flux._omp_fn.0"; "grid::halo" for "__grid_MOD_halo" */
    guint decorations;  /* those that were taken off */
    gboolean nameless;  /* the symbol names no function, and is kept whole */
    gboolean cut;       /* the report cut it short; `text` is what is left, without the dots */
    gboolean scoped;    /* `text` is a Fortran module and routine */
    gboolean contained; /* and the routine lies within another */
} SourceName;

/* `symbol` may be mangled. `module` is its file's base name, or "": glibc's libraries have rules of their
 * own. The caller frees `text`. */
SourceName source_name(const char *module, const char *symbol);

/* Returns the name to show, for which it takes over `source.text`. The caller frees it. */
char *source_name_shown(SourceName source);

/* Returns the source function that `symbol` was compiled from: "flux" for "flux._omp_fn.0". A symbol that
 * names no parent is returned whole. The caller frees the result. */
char *symbol_source_name(const char *symbol);

/* Whether GCC, Clang or flang gives this name to the body of an OpenMP region or task, which a runtime calls.
 */
gboolean names_openmp_body(const char *symbol);

/* Returns the length of a name without the underscores that a Fortran compiler may have added. */
gsize length_without_underscore(const char *text);

/* Returns the C++ name of a linker symbol, or a copy of any other symbol. The caller frees it. */
char *demangled_name(const char *symbol);

/* `path` may be NULL. */
gboolean is_fortran_file(const char *path);
