/* The flat lists of loops: loops_index.html, a stability report's loops.html, and expert_summary.html. */
#include <string.h>

#include "import/oneview/html/page_table.h"
#include "import/oneview/html/reading.h"
#include "import/oneview/text/cells.h"

/* Reads the row into a loop of `scratch`, from which the report's loop takes what it lacks. */
static Row *read_listed_loop(const Record *record, Run *scratch) {
    const char *id = table_cell(record->table, record->row, 0);
    LoopPlace place = cell_source_location(record_text(record, COLUMN_LOCATION), scratch);
    const char *file = record_text(record, COLUMN_FILE), *colon = strchr(file, ':');
    if (colon) { /* 2019: "module:file" */
        g_autofree char *module = g_strndup(file, (gsize)(colon - file));
        place.module = run_text(scratch, module);
        place.place = (Region){run_text(scratch, colon + 1), 0, 0};
        cell_lines(record_text(record, COLUMN_LINES), &place.place);
    }
    if (*record_text(record, COLUMN_MODULE))
        place = (LoopPlace){.module = record_text(record, COLUMN_MODULE)};
    guint64 number;
    if (!g_ascii_string_to_unsigned(g_str_has_prefix(id, "Loop ") ? id + strlen("Loop ") : id, 10, 0,
                                    G_MAXINT64, &number, NULL))
        return NULL;
    Row *loop = run_add_loop(scratch, NULL, place.module, (gint64)number);
    record_fill(record, scratch, loop);
    loop->place = place.place;
    /* A run that never entered the loop shows 0 here. */
    if (row_get(loop, METRIC_SPEEDUP_BALANCED) == 0)
        row_set(loop, METRIC_SPEEDUP_BALANCED, MISSING);
    /* So does a loop whose strides were not analysed. */
    if (!is_known(row_get(loop, METRIC_STRIDE_1)))
        row_set(loop, METRIC_ARRAY_ACCESS_EFFICIENCY, MISSING);
    return loop;
}

static void take_missing(Row *loop, const Row *listed, MetricId first) {
    for (MetricId metric = first; metric < METRIC_COUNT; metric++)
        row_set(loop, metric, known_or(row_get(loop, metric), row_get(listed, metric)));
    if (loop->level == LEVEL_UNKNOWN)
        loop->level = listed->level;
}

static RowByRun *known_rows(const Reading *reading, const Row *listed) {
    g_autofree char *key = reading_loop_key(listed->module, listed->number);
    return g_hash_table_lookup(reading->loops, key);
}

/* Pages that were picked one by one may be of different runs of one program. */
static gboolean check_rows(const Reading *reading, const Page *page, const PageTable *table, GError **error) {
    const double rounding = 0.011;
    g_autoptr(Run) scratch = run_new();
    for (guint i = 0; i < table->nodes->len; i++) {
        Record record = page_table_record(table, i, 0);
        const Row *listed = read_listed_loop(&record, scratch);
        if (!listed)
            return page_fail(page, table->nodes->pdata[i], error, "a row has no loop id");
        const RowByRun *rows = known_rows(reading, listed);
        const Row *loop = rows ? rows->pdata[0] : NULL;
        if (loop &&
            fabs(row_get(loop, METRIC_SELF_COVERAGE) - row_get(listed, METRIC_SELF_COVERAGE)) > rounding)
            return page_fail(page, table->nodes->pdata[i], error,
                             "its coverage differs from the functions page's, so it is of another run");
    }
    return TRUE;
}

static RowByRun *rows_for(Reading *reading, const Row *listed) {
    RowByRun *rows = known_rows(reading, listed);
    if (!rows) {
        rows = reading_new_rows(reading);
        g_hash_table_insert(reading->loops, reading_loop_key(listed->module, listed->number), rows);
    }
    return rows;
}

static void add_listed_loop(Reading *reading, const Page *page, const PageTable *table, guint index) {
    g_autoptr(Run) scratch = run_new();
    g_autofree char *regions =
        page_table_tooltip(table, page, index, table->header->by_role[COLUMN_LOCATION]);
    RowByRun *rows = NULL;
    for (guint i = 0; i < reading_run_count(reading); i++) {
        Record record = page_table_record(table, index, i);
        const Row *listed = read_listed_loop(&record, scratch);
        Run *run = reading_run(reading, i);
        rows = rows_for(reading, listed);
        Row *loop = rows->pdata[i];
        if (!loop && !record_is_present(&record))
            continue;
        if (!loop) {
            loop = rows->pdata[i] = run_add_loop(run, NULL, listed->module, listed->number);
            loop->name = run_text(run, record_text(&record, COLUMN_NAME));
        }
        take_missing(loop, listed, 0);
        reading_set_place(run, loop, listed->place, regions);
    }
    g_free(reading_link(reading, table->nodes->pdata[index], ROW_LOOP, rows));
}

gboolean read_loops_page(Reading *reading, const Page *page, GError **error) {
    const xmlNode *node = page_find_table(page->root, "Loop id");
    /* A run without loops has no table. */
    if (!node)
        return reading_run_count(reading) > 0 ||
               page_fail(page, NULL, error, "the page has no table of loops");
    g_autoptr(PageTable) table = page_table_read(page, node, NULL, error);
    if (!table || !reading_settle_runs(reading, page, table->header->run_names, table->nodes->len, error) ||
        !check_rows(reading, page, table, error))
        return FALSE;
    for (guint i = 0; i < table->nodes->len; i++)
        add_listed_loop(reading, page, table, i);
    read_page_notes(reading, page);
    return TRUE;
}

/* Its times are one run's, so only the analyser's figures are taken, which hold for every run. */
gboolean read_expert_page(Reading *reading, const Page *page, GError **error) {
    g_autoptr(PageTable) table = page_table_read(page, page_find_table(page->root, "ID"), NULL, error);
    if (!table || !check_rows(reading, page, table, error))
        return FALSE;
    g_autoptr(Run) scratch = run_new();
    for (guint i = 0; i < table->nodes->len; i++) {
        Record record = page_table_record(table, i, 0);
        const Row *listed = read_listed_loop(&record, scratch);
        const RowByRun *rows = known_rows(reading, listed);
        for (guint run = 0; rows && run < rows->len; run++)
            if (rows->pdata[run])
                take_missing(rows->pdata[run], listed, FUNCTION_METRIC_COUNT);
    }
    return TRUE;
}
