/* A report while its pages are read, and the reader of each page. The first page adds the runs; each later
 * one adds only what is still missing. A reader fails with ERROR_MALFORMED or ERROR_LIMIT. */
#pragma once

#include "import/oneview/html/page.h"

/* One function or loop in every run: a Row, or NULL, per run. */
typedef GPtrArray RowByRun;

typedef struct {
    const char *run_command; /* both belong to the run, and may be NULL */
    const char *mpi_command;
} Launch;

typedef struct {
    Report *report;
    GHashTable *loops; /* reading_loop_key -> RowByRun */
    GTree *links;      /* a detail page's path in the report -> RowByRun, empty where two rows claim it */
    GArray *launches;  /* Launch, per run */
    int median_repeat; /* in a stability report, the run (from 0) whose figures it shows; else NO_NUMBER */
    GArray *repeat_wall_s; /* double, per repeat; these two are NULL without a stability report's index */
    GArray *repeat_profiled_s;
} Reading;

Reading *reading_new(Report *report);
void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

static inline guint reading_run_count(const Reading *reading) {
    return reading->report->runs->len;
}

static inline Run *reading_run(const Reading *reading, guint index) {
    return g_ptr_array_index(reading->report->runs, index);
}

/* Adds a run per name (which may be NULL), to hold up to `rows` rows, or, where there are runs already,
 * checks their number. */
gboolean reading_settle_runs(Reading *reading, const Page *page, const GPtrArray *names, guint rows,
                             GError **error);
gboolean reading_check_run_count(const Reading *reading, const Page *page, guint count, GError **error);

/* The caller frees these. */
RowByRun *reading_new_rows(const Reading *reading);
char *reading_loop_key(const char *module, gint64 number);

/* Notes the detail page that a double click on `table_row` opens, if any, and returns its path or NULL. The
 * caller frees it. */
char *reading_link(Reading *reading, const xmlNode *table_row, RowKind kind, RowByRun *rows);

/* Gives a row its regions from "path: a-b" lines, which may be NULL, and its place. A place without
 * lines takes the span of its file's regions. A row that has a place is left alone. */
void reading_set_place(Run *run, Row *row, Region place, const char *regions);

gboolean read_tree_page(Reading *reading, const Page *page, GError **error);
gboolean read_loops_page(Reading *reading, const Page *page, GError **error);
gboolean read_expert_page(Reading *reading, const Page *page, GError **error);
gboolean read_compared_functions(Reading *reading, const Page *page, GError **error);
gboolean read_compared_loops(Reading *reading, const Page *page, GError **error);
gboolean read_index_page(Reading *reading, const Page *page, GError **error);
gboolean read_application_page(Reading *reading, const Page *page, GError **error);
void read_detail_page(Reading *reading, const Page *page, const RowByRun *rows);

/* Reads what stands around the table of a tree or loops page: the runs' commands, the number of discarded
 * loops, and which repeat is shown. */
void read_page_notes(Reading *reading, const Page *page);

/* For a stability report, in this order: with the index; after the main pages, to put the other repeats
 * beside the median one; and, if that added runs, with each function's and loop's page. */
void stability_read_times(Reading *reading, const Page *page);
void stability_add_repeats(Reading *reading, gboolean has_function_pages);
void stability_read_figures(const Page *page, const RowByRun *rows);
