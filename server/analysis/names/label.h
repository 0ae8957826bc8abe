/* What charts and sentences call a function or loop: what its author would. A function is "flux", a loop
 * "flux, hydro.f90:210-215", and what a compiler outlined "flux, region at hydro.f90:208". */
#pragma once

#include "model/row.h"

typedef struct {
    const char *name; /* the function's; may be NULL */
    const char *module;
    Region place;
    gint64 number; /* the profiler's, or NO_NUMBER */
    gboolean is_loop;
    gboolean is_source_name; /* `name` is no symbol, but has been through source_name */
} LabelSubject;

/* Returns a label for each subject, no two alike: namesakes also get the first of their module, their place,
 * the part of the name that differs and their number that tells them apart. The caller frees the array. */
GPtrArray *labels_of(const LabelSubject *subjects, guint count);

/* The labels of rows that are shown together. `rows` (Row) may hold NULL, and a row twice. The caller frees
 * the table, which goes from a row to its label. */
GHashTable *row_labels_of(const GPtrArray *rows);

/* For a row that is named alone. The caller frees it. */
char *row_label(const Row *row);
