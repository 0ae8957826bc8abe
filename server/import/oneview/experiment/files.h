/* What the readers of one experiment's files share. Only the functions file is needed: any other may be
 * absent, and if it is damaged it costs its own data and a warning. */
#pragma once

#include "import/bundle/bundle.h"
#include "import/table/table.h"

typedef struct {
    Bundle *bundle;
    Report *report;
    char *root;          /* "" or ending with a slash; NULL for tables without their experiment */
    GHashTable *statics; /* the row that first took each function's or loop's static data, by file stem */
    gsize caller_bytes;  /* of call chains that each run may keep */
} Experiment;

typedef struct {
    Experiment *experiment;
    Run *run;
    guint number;          /* the N of run_N */
    char *profile_folder;  /* holds lprof_functions.csv */
    GHashTable *functions; /* Row by module, id and name */
    GHashTable *loops;     /* Row by module and id */
    guint damaged_files;
} RunReading;

/* Returns the file at a path under the experiment's root, or NULL. */
BundleFile *experiment_find(const Experiment *experiment, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns the file in the run's profile folder, or NULL. */
BundleFile *profile_find(const RunReading *reading, const char *name);

/* Reads one of ONE View's CSVs, also as a spreadsheet saves it. The caller frees the table. */
Table *experiment_table(const char *path, const char *text, GError **error);

/* Returns the figure in a cell, or MISSING. A spreadsheet may have given it a decimal comma. */
double experiment_number(const char *cell);

/* These read and keep an optional file. They return NULL for a NULL file and, with a warning, for a damaged
 * one. A table must have the column `title`. The caller frees the result. */
char *optional_text(RunReading *reading, BundleFile *file);
Table *optional_table(RunReading *reading, BundleFile *file, const char *title);
cJSON *optional_literal(RunReading *reading, BundleFile *file);

/* Warns that a file was left out. The first few are named, and warn_of_more_damage counts the rest. */
void warn_damaged(RunReading *reading, const char *format, ...) G_GNUC_PRINTF(2, 3);
void warn_of_more_damage(const RunReading *reading);

/* Returns the number in the column `title`, or MISSING. */
double table_number(const Table *table, guint row, const char *title);

/* Returns the id in a cell, or NO_NUMBER. */
gint64 profile_id(const char *cell);

/* Return the keys of RunReading.functions and RunReading.loops. The caller frees them. */
char *function_key(const char *module, gint64 id, const char *name);
char *loop_key(const char *module, gint64 id);
