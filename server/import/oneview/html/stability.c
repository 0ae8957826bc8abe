#include "import/oneview/html/stability.h"

#include <string.h>

#include "import/report_size.h"

/* Returns the numbers (double) that follow each `mark` in the first script array `variable` after `place`. */
static GArray *charted(const Page *page, const char *place, const char *variable, const char *mark) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
    const char *at = strstr(page->text, place);
    at = at ? strstr(at, variable) : NULL;
    const char *end = at ? strchr(at, ']') : NULL;
    while (end && (at = g_strstr_len(at, end - at, mark))) {
        char *after;
        at += strlen(mark);
        double number = g_ascii_strtod(at, &after);
        if (after > at)
            g_array_append_val(numbers, number);
    }
    return numbers;
}

static GArray *charted_values(const Page *page, const char *place) {
    return charted(page, place, "var data = [", "value:");
}

static double number_at(const GArray *numbers, guint index) {
    return numbers && index < numbers->len ? g_array_index(numbers, double, index) : MISSING;
}

void stability_read_times(HtmlReport *reading, const Page *page) {
    reading->repeat_wall_s = charted_values(page, "id=\"total_time_panel\"");
    reading->repeat_profiled_s = charted_values(page, "id=\"profiled_time_panel\"");
}

static void set_repeat(const HtmlReport *reading, Run *run, guint index) {
    run->repeat = index + 1;
    run->wall_s = number_at(reading->repeat_wall_s, index);
    run->profiled_s = number_at(reading->repeat_profiled_s, index);
}

static Row *copy_of(const Run *run, const Row *row) {
    if (!row)
        return NULL;
    return row->kind == ROW_LOOP ? run_loop(run, row->id - 1) : run_function(run, row->id - 1);
}

/* Copies what a row is, without its figures. A row's function and parent come before it. */
static void copy_row(Run *run, const Row *row) {
    Row *copy = row->kind == ROW_LOOP
                    ? run_add_loop(run, copy_of(run, row->function), row->module, row->number)
                    : run_add_function(run, row->module, row->name);
    copy->name = copy->name ? copy->name : run_text(run, row->name);
    copy->number = row->number;
    copy->parent = copy_of(run, row->parent);
    copy->nesting = row->nesting;
    copy->level = row->level;
    run_copy_regions(run, copy, row);
    copy->place = (Region){run_text(run, row->place.file), row->place.first_line, row->place.last_line};
    /* A loop that only holds others has no page to say so. */
    if (row->kind == ROW_LOOP && row_get(row, METRIC_SELF_COVERAGE) == 0)
        row_set(copy, METRIC_SELF_COVERAGE, 0);
}

static Run *copy_run(const Run *median) {
    Run *run = run_new();
    run_copy_fields(run, median);
    for (guint i = 0; i < run_row_count(median); i++)
        copy_row(run, run_row(median, i));
    return run;
}

static gboolean spread_over_runs(gpointer path G_GNUC_UNUSED, gpointer data, gpointer context) {
    RowByRun *rows = data;
    const HtmlReport *reading = context;
    if (rows->len != 1)
        return FALSE;
    const Row *row = g_ptr_array_steal_index(rows, 0);
    for (guint i = 0; i < reading_run_count(reading); i++)
        g_ptr_array_add(rows, copy_of(reading_run(reading, i), row));
    return FALSE;
}

void stability_add_repeats(HtmlReport *reading, gboolean has_function_pages) {
    Run *median = reading_run(reading, 0);
    guint own = (guint)reading->median_repeat,
          count = reading->repeat_wall_s ? reading->repeat_wall_s->len : 0;
    set_repeat(reading, median, own);
    if (!has_function_pages || own >= count || !check_report_size(count, run_row_count(median), NULL)) {
        run_warn(median,
                 "This run is a stability report's median repeat. The other repeats need the report's "
                 "index.html and functions/ folder, or the whole experiment.");
        return;
    }
    for (guint i = 0; i < count; i++) {
        if (i == own)
            continue;
        Run *run = copy_run(median);
        set_repeat(reading, run, i);
        g_ptr_array_insert(reading->report->runs, (int)i, run);
    }
    g_tree_foreach(reading->links, spread_over_runs, reading);
}

void stability_read_figures(const Page *page, const RowByRun *rows) {
    static const struct {
        const char *place;
        MetricId metric;
    } CHARTS[] = {
        {"function _display_panel_time_p ", METRIC_COVERAGE},
        {"function _display_panel_time_s ", METRIC_TIME},
        {"function _display_panel_time_s_max ", METRIC_MAX_TIME},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CHARTS); i++) {
        g_autoptr(GArray) repeats = charted(page, CHARTS[i].place, "var ordinals = [", "'");
        g_autoptr(GArray) values = charted_values(page, CHARTS[i].place);
        /* A chart has no bar for a repeat that took no sample here. */
        g_autofree double *by_repeat = g_new0(double, rows->len);
        for (guint bar = 0; bar < repeats->len; bar++)
            if (number_at(repeats, bar) >= 0 && number_at(repeats, bar) < rows->len)
                by_repeat[(guint)number_at(repeats, bar)] = number_at(values, bar);
        for (guint run = 0; repeats->len > 0 && repeats->len == values->len && run < rows->len; run++) {
            Row *row = rows->pdata[run];
            if (row)
                row_set(row, row->kind == ROW_LOOP ? metric_own(CHARTS[i].metric) : CHARTS[i].metric,
                        by_repeat[run]);
        }
    }
}
