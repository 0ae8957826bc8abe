#include "import/table/sheet_runs.h"

#include <string.h>

#include "import/oneview/text/cells.h"
#include "import/oneview/text/tree.h"
#include "import/report_size.h"
#include "import/table/sheet_checks.h"
#include "import/table/sheet_rows.h"

#define EXPORT_ADVICE "To move a run with its loops, export its run file."

typedef struct {
    const Sheet *sheet;
    Record record;
    Run *run;
    Tree tree;
    gboolean has_marks;
    guint unread_cells, first_unread_line;
    guint listed_loops; /* in a list that we exported */
} Reading;

static gboolean refuse_figure(const Reading *reading, int column, const char *complaint, GError **error) {
    const Record *record = &reading->record;
    return sheet_fail(reading->sheet, record->row, error, "\"%.40s\" in column %d (%s) %s",
                      table_cell(record->table, record->row, column), column + 1,
                      METRICS[header_title(record->header, column)->metric].label, complaint);
}

static gboolean check_range(const Reading *reading, const Row *row, MetricId metric, GError **error) {
    const double most_coverage = 101;
    int column = header_metric_column(reading->record.header, reading->record.run_index, metric);
    if (column >= 0 && row_get(row, metric) < 0)
        return refuse_figure(reading, column, "is negative.", error);
    if (column >= 0 && metric == METRIC_COVERAGE && row_get(row, metric) > most_coverage)
        return refuse_figure(reading, column, "is more than 100% of the run.", error);
    return TRUE;
}

static gboolean fill(Reading *reading, Row *row, GError **error) {
    const Record *record = &reading->record;
    int unread = record_fill(record, reading->run, row);
    if (unread >= 0 && title_is_share(header_title(record->header, unread))) {
        gboolean is_ambiguous = record_quantity(record, unread).kind == QUANTITY_AMBIGUOUS;
        return refuse_figure(reading, unread,
                             is_ambiguous ? "may have a decimal comma or a thousands comma. Write it with a "
                                            "decimal point, or without the comma."
                                          : "is not a number in that column's unit.",
                             error);
    }
    if (unread >= 0 && reading->unread_cells++ == 0)
        reading->first_unread_line = table_row(record->table, record->row)->line;
    return check_range(reading, row, METRIC_COVERAGE, error) && check_range(reading, row, METRIC_TIME, error);
}

/* Undoes the escaping of bars, the apostrophe that keeps a spreadsheet from running a name, and the "[.] " or
 * "[k] " that perf puts before one. Returns NULL for a name that has none of them. */
static char *unescaped_name(const char *name) {
    if (name[0] == '[' && (g_str_has_prefix(name, "[.] ") || g_str_has_prefix(name, "[k] ")))
        return g_strdup(name + strlen("[.] "));
    gboolean is_guarded = name[0] == '\'' && name[1] && strchr("=+-@", name[1]);
    if (!is_guarded && !strchr(name, '\\'))
        return NULL;
    GString *plain = g_string_new(name + is_guarded);
    g_string_replace(plain, "\\|", "|", 0);
    return g_string_free(plain, FALSE);
}

static const char *module_of(const Record *record) {
    const char *module = record_text(record, COLUMN_MODULE), *slash = strrchr(module, '/');
    return module[0] == '/' && slash[1] ? slash + 1 : module;
}

static gboolean read_function(Reading *reading, const char *name, TreeMark mark, GError **error) {
    Row *function = NULL;
    if (reading->record.header->run_names->len == 1 || record_is_present(&reading->record)) {
        g_autofree char *plain = unescaped_name(name);
        function = run_add_function(reading->run, module_of(&reading->record), plain ? plain : name);
    }
    tree_add_function(&reading->tree, mark, function);
    return !function || fill(reading, function, error);
}

static gboolean read_tree_row(Reading *reading, GError **error) {
    const char *cell = record_text(&reading->record, COLUMN_NAME);
    if (strchr(cell, '\n'))
        return sheet_fail(reading->sheet, reading->record.row, error,
                          "a name runs over several lines. Is a quote left open?");
    const char *kind = record_text(&reading->record, COLUMN_KIND);
    if (*kind && is_one_of("loop|group", kind, strlen(kind))) {
        reading->listed_loops++;
        return TRUE;
    }
    g_autofree char *unmarked = NULL;
    TreeMark mark = tree_mark(cell, &unmarked);
    reading->has_marks |= mark != MARK_NONE;
    const char *label = unmarked ? unmarked : cell;
    LoopPlace place;
    /* In a plain table, "Loop 1" may be a timer's name. */
    if (!cell_loop_label(label, reading->run, &place) || (mark == MARK_NONE && !place.module))
        return read_function(reading, label, mark, error);
    Row *loop = NULL;
    if (record_is_present(&reading->record)) {
        loop = run_add_loop(reading->run, reading->tree.function, place.module, place.number);
        row_add_region(loop, place.place);
    }
    tree_add_loop(&reading->tree, mark, place, loop);
    return !loop || fill(reading, loop, error);
}

static gboolean read_index_row(Reading *reading, GError **error) {
    const Record *record = &reading->record;
    if (record->header->run_names->len > 1 && !record_is_present(record))
        return TRUE;
    const char *id = record_text(record, COLUMN_LOOP_NUMBER);
    gint64 number;
    if (!g_ascii_string_to_signed(id + (g_str_has_prefix(id, "Loop ") ? strlen("Loop ") : 0), 10, 0,
                                  G_MAXINT32, &number, NULL))
        return sheet_fail(reading->sheet, record->row, error, "\"%.40s\" is not a loop's number.", id);
    LoopPlace place = cell_source_location(record_text(record, COLUMN_LOCATION), reading->run);
    Row *loop = run_add_loop(reading->run, NULL, place.module ? place.module : module_of(record), number);
    g_autofree char *plain = unescaped_name(record_text(record, COLUMN_NAME));
    loop->name = run_text(reading->run, plain ? plain : record_text(record, COLUMN_NAME));
    row_add_region(loop, place.place);
    return fill(reading, loop, error);
}

static gboolean read_rows(Reading *reading, const SheetRows *found, GError **error) {
    const Sheet *sheet = reading->sheet;
    gboolean is_index = sheet->header->by_role[COLUMN_LOOP_NUMBER] >= 0;
    for (guint i = 0; i < found->rows->len; i++) {
        reading->record.row = g_array_index(found->rows, guint, i);
        if (!(is_index ? read_index_row(reading, error) : read_tree_row(reading, error)))
            return FALSE;
    }
    tree_finish(&reading->tree, reading->run);
    if (reading->listed_loops == found->rows->len)
        return sheet_fail(sheet, 0, error, "this exported list holds only loops. " EXPORT_ADVICE);
    if (reading->listed_loops > 0)
        run_warn(reading->run, "Only the functions of this exported list were read. " EXPORT_ADVICE);
    if (reading->unread_cells > 0)
        run_warn(reading->run, "Cells that hold no number were left out of %u %s. The first is on line %u.",
                 reading->unread_cells, reading->unread_cells == 1 ? "row" : "rows",
                 reading->first_unread_line);
    gboolean has_grid_columns = sheet->is_grid && sheet->header->by_role[COLUMN_MODULE] >= 0 &&
                                header_metric_column(sheet->header, 0, METRIC_THREADS) >= 0;
    if (is_index || reading->has_marks || has_grid_columns)
        reading->run->tool = run_text(reading->run, "MAQAO ONE View");
    else
        sheet_check_run(sheet, found, reading->record.run_index, reading->run);
    return TRUE;
}

static gboolean add_runs(const Sheet *sheet, Report *report, GError **error) {
    const GPtrArray *names = sheet->header->run_names;
    if (!check_report_size(names->len, 0, error))
        return FALSE;
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_ptr_array_index(names, i);
        /* The file's name says more than ONE View's default. */
        report_add_run(report, names->len == 1 && g_strcmp0(name, "run_0") == 0 ? NULL : name);
    }
    return TRUE;
}

gboolean sheet_read_runs(const Sheet *sheet, Report *report, GError **error) {
    g_auto(SheetRows) found = {NULL, -1};
    if (!add_runs(sheet, report, error) || !sheet_rows_find(sheet, report, &found, error))
        return FALSE;
    for (guint i = 0; i < report->runs->len; i++) {
        Reading reading = {sheet, {sheet->header, sheet->table, 0, i}, g_ptr_array_index(report->runs, i)};
        tree_init(&reading.tree);
        gboolean is_read = read_rows(&reading, &found, error);
        tree_clear(&reading.tree);
        if (!is_read)
            return FALSE;
        if (run_row_count(reading.run) == 0)
            return sheet_fail(sheet, 0, error, "run %u has no figure in any row. Remove its columns.", i + 1);
    }
    return TRUE;
}
