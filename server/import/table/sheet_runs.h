/* From a sheet to runs: one, or one for each run that its header names. */
#pragma once

#include "import/table/sheet.h"

/* One run while it is read. */
typedef struct {
    const Sheet *sheet;
    const SheetRows *found;
    Record record; /* the reader moves it to each of the rows found */
    Run *run;
    guint unread_cells, first_unread_line;
} SheetRun;

typedef gboolean (*SheetRunReader)(SheetRun *reading, GError **error);

gboolean sheet_read_runs(const Sheet *sheet, SheetRunReader read_run, Report *report, GError **error);

/* The reader of a table whose rows are all functions. The rest is for readers of other tables. */
gboolean read_plain_run(SheetRun *reading, GError **error);

/* In a table of several runs, a row that a run lacks reads NA. */
gboolean sheet_run_has_row(const SheetRun *reading);

/* Return the name in `cell` without its escapes, and the record's module without its folders. */
const char *sheet_run_name(const SheetRun *reading, const char *cell);
const char *sheet_run_module(const SheetRun *reading);

/* Gives `row` the record's figures. Fails for a time or coverage that is no number, or cannot be true. */
gboolean sheet_run_fill(SheetRun *reading, Row *row, GError **error);

/* Adds the record as a filled function. `function` receives it, or NULL where the run lacks it. */
gboolean sheet_run_add_function(SheetRun *reading, const char *name, Row **function, GError **error);

/* A plain table does not say what its figures are. This reads shares of one as percentages, takes the
 * profiled time from a totals row, and warns of whatever had to be assumed. */
void sheet_run_check(const SheetRun *reading);
