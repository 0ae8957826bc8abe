/* A report while its pages are read. The first page adds the runs; each later
 * one adds only what is still missing. A reader fails with ERROR_MALFORMED or ERROR_LIMIT. */
#pragma once

#include "import/oneview/html/page.h"

/* One function or loop in every run: a Row, or NULL, per run. */
typedef GPtrArray RowByRun;

typedef struct {
    const char *run_command; /* both belong to the run, and may be NULL */
    const char *mpi_command;
} RunCommands;

typedef struct {
    Report *report;
    GHashTable *loops; /* reading_loop_key -> RowByRun */
    GTree *links;      /* a detail page's path in the report -> RowByRun, empty where two rows claim it */
    GArray *launches;  /* RunCommands, per run */
    int median_repeat; /* in a stability report, the run (from 0) whose figures it shows; else NO_NUMBER */
    GArray *repeat_wall_s; /* double, per repeat; these two are NULL without a stability report's index */
    GArray *repeat_profiled_s;
} HtmlReport;

HtmlReport *reading_new(Report *report);
void reading_free(HtmlReport *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlReport, reading_free)

static inline guint reading_run_count(const HtmlReport *reading) {
    return reading->report->runs->len;
}

static inline Run *reading_run(const HtmlReport *reading, guint index) {
    return g_ptr_array_index(reading->report->runs, index);
}

/* Adds a run per name (which may be NULL), to hold up to `rows` rows, or, where there are runs already,
 * checks their number. */
gboolean reading_settle_runs(HtmlReport *reading, const Page *page, const GPtrArray *names, guint rows,
                             GError **error);
gboolean reading_check_run_count(const HtmlReport *reading, const Page *page, guint count, GError **error);

/* The caller frees these. */
RowByRun *reading_new_rows(const HtmlReport *reading);
char *reading_loop_key(const char *module, gint64 number);

/* Notes the detail page that a double click on `table_row` opens, if any, and returns its path or NULL. The
 * caller frees it. */
char *reading_link(HtmlReport *reading, const xmlNode *table_row, RowKind kind, RowByRun *rows);

/* Gives a row its regions from "path: a-b" lines, which may be NULL, and its place. A place without
 * lines takes the span of its file's regions. A row that has a place is left alone. */
void reading_set_place(Run *run, Row *row, Region place, const char *regions);
