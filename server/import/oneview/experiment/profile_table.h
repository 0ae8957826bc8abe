/* lprof_functions.csv, lprof_loops.csv and their per-thread forms, which all have one shape. */
#pragma once

#include "import/oneview/experiment/experiment.h"

typedef struct {
    Table *table;
    RowKind kind;
    gboolean has_pairs; /* from 2.20.3, each figure has an inc_ and an exc_ column */
    int id, module, name;
    int coverage, time; /* inclusive for functions, own for loops */
} ProfileTable;

/* Whether `head` starts such a file. */
gboolean profile_table_starts(const char *head, RowKind kind);

/* Reads and keeps the file, and checks that every row is whole and has its coverage. The caller frees it. */
ProfileTable *profile_table_read(const Experiment *experiment, BundleFile *file, RowKind kind,
                                 GError **error);
void profile_table_free(ProfileTable *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileTable, profile_table_free)

/* Returns the column that was titled `title` before 2.20.3: the inc_ one for functions, the exc_ one for
 * loops. */
int profile_column(const ProfileTable *profile, const char *title);

/* Returns the id in a cell, or NO_NUMBER. */
gint64 profile_id(const char *cell);

/* Return the keys of RunReading.functions and RunReading.loops. The caller frees them. */
char *function_key(const char *module, gint64 id, const char *name);
char *loop_key(const char *module, gint64 id);
char *profile_row_key(const ProfileTable *profile, guint row);
