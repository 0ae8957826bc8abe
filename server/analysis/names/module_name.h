/* What a module's file name says about it. */
#pragma once

#include <glib.h>

typedef enum {
    MODULE_PROGRAM, /* not a library, so perhaps the executable */
    MODULE_LIBRARY,
    MODULE_C_LIBRARY,
    MODULE_MATH,
    MODULE_SYSTEM, /* the kernel, the loader and code outside any file */
    MODULE_OPENMP,
    MODULE_MPI,
} ModuleKind;

ModuleKind module_kind(const char *module);

/* Returns the name without extension and version: "libblas" for "libblas.so.3.9", "python" for "python3.12".
 * The caller frees it. */
char *module_family(const char *module);

/* Returns the family without its build's flavour: "libarmpl" for "libarmpl_mp.so". The caller frees it. */
char *module_product(const char *module);

/* Returns a number for what the last flavour in the name chooses, such as the processor; 0 if there is none.
 */
guint module_flavour(const char *module);

/* Returns MODULE_OPENMP or MODULE_MPI for a function of those runtimes, which may be linked into any module;
 * otherwise `kind`, its module's. */
ModuleKind function_runtime(const char *name, ModuleKind kind);

/* Returns "OpenMP runtime" or "MPI", or NULL for the other kinds. */
const char *runtime_name(ModuleKind kind);
