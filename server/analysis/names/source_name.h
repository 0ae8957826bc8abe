/* From a symbol to the source function that it was compiled from. */
#pragma once

#include "analysis/pair/reason.h"

typedef struct {
    char *text;         /* "flux" for "flux._omp_fn.0"; "grid::halo" for "__grid_MOD_halo" */
    guint reasons;      /* the rules that applied */
    gboolean nameless;  /* the symbol names no function, and is kept whole */
    gboolean cut;       /* the report cut it short; `text` is what is left, without the dots */
    gboolean scoped;    /* `text` is a Fortran module and routine */
    gboolean contained; /* and the routine lies within another */
} SourceName;

/* `in_c_library` turns on the rules for glibc's aliases and CPU variants. The caller frees `text`. */
SourceName source_name(const char *symbol, gboolean in_c_library);
