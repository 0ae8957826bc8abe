#include "import/table/sheet_runs.h"

#include <string.h>

#include "base/pattern.h"
#include "import/report_size.h"

static double sum_of(const Run *run, MetricId metric) {
    double sum = 0;
    for (guint i = 0; i < run->functions->len; i++)
        sum += known_or(row_get(run_function(run, i), metric), 0);
    return sum;
}

/* Returns whether the title or some cell of the column names a unit. */
static gboolean has_unit(Record record, const SheetRows *found, int column) {
    const guint rows_looked_at = 20;
    for (guint i = 0; i < MIN(found->rows->len, rows_looked_at); i++) {
        record.row = g_array_index(found->rows, guint, i);
        if (record_quantity(&record, column).unit)
            return TRUE;
    }
    return header_title(record.header, column)->unit != NULL;
}

/* A spreadsheet holds 25% as 0.25. Percentages that add up to 1 would leave out nearly all of the run. */
static void check_coverage(Run *run, gboolean says_percent) {
    const double least_whole = 0.5, most_whole = 1.02, most_percent = 105;
    double sum = sum_of(run, METRIC_COVERAGE);
    if (sum > most_percent)
        run_warn(
            run,
            "The coverages add up to %.0f%%. If they count callees, sums and comparisons count time twice.",
            sum);
    if (sum < least_whole || sum > most_whole)
        return;
    if (says_percent) {
        run_warn(run, "The coverages add up to only %.2f%%. If they are shares of 1, multiply them by 100.",
                 sum);
        return;
    }
    for (guint i = 0; i < run_row_count(run); i++)
        row_set(run_row(run, i), METRIC_COVERAGE, row_get(run_row(run, i), METRIC_COVERAGE) * 100);
    run_warn(
        run,
        "The coverages add up to %.2f, so they were read as shares of 1. Put %% in the column's title if "
        "they are percentages.",
        sum);
}

/* Sums and deltas take a row's time from its coverage, so the two must be in one proportion. They are not
 * where a table has several sections, each of which adds up to 100%. */
static void check_proportion(Run *run) {
    const double least_coverage = 5, most_spread = 1.5;
    double least = INFINITY, most = 0;
    for (guint i = 0; i < run->functions->len; i++) {
        double coverage = row_get(run_function(run, i), METRIC_COVERAGE);
        double seconds = row_get(run_function(run, i), METRIC_TIME);
        /* Many tools print hundredths of a second. */
        double rounding = fabs(remainder(seconds, 0.01)) < 1e-12 ? 0.005 : 0;
        if (coverage >= least_coverage) {
            least = fmin(least, (seconds + rounding) / coverage);
            most = fmax(most, (seconds - rounding) / coverage);
        }
    }
    if (most <= least * most_spread)
        return;
    for (guint i = 0; i < run->functions->len; i++)
        if (is_known(row_get(run_function(run, i), METRIC_TIME)))
            row_set(run_function(run, i), METRIC_COVERAGE, MISSING);
    run_warn(run,
             "The coverages are not in proportion to the times, so they were worked out from the times.");
}

static void check_title(const Sheet *sheet, int column, Run *run) {
    const HeaderColumn *chosen = &g_array_index(sheet->header->columns, HeaderColumn, column);
    const char *label = METRICS[chosen->title.metric].label;
    if (chosen->title.rank == RANK_WITH_CALLEES)
        run_warn(
            run,
            "%s was read from column %d, whose title suggests that it counts callees. If it does, sums and "
            "comparisons count time twice: give self figures instead.",
            label, column + 1);
    for (guint i = (guint)column + 1; i < sheet->header->columns->len; i++) {
        const HeaderColumn *other = &g_array_index(sheet->header->columns, HeaderColumn, i);
        if (other->run == chosen->run && other->title.metric == chosen->title.metric &&
            other->title.rank == chosen->title.rank) {
            run_warn(run, "Columns %d and %u both hold %s. The first was read.", column + 1, i + 1, label);
            return;
        }
    }
}

static void take_total(const Record *total, int time_column, Run *run) {
    double seconds = time_column >= 0 ? record_value(total, time_column) : MISSING;
    guint line = table_row(total->table, total->row)->line;
    if (seconds > sum_of(run, METRIC_TIME)) {
        run->profiled_s = seconds;
        run_warn(run, "The total on line %u is more than the rows add up to. It was taken as the run's time.",
                 line);
    } else {
        run_warn(run, "Line %u was taken for a total and left out.", line);
    }
}

void sheet_run_check(const SheetRun *reading) {
    const Sheet *sheet = reading->sheet;
    const SheetRows *found = reading->found;
    const guint run_index = reading->record.run_index;
    Run *run = reading->run;
    Record record = {sheet->header, sheet->table, (guint)found->total, run_index};
    int coverage = header_metric_column(sheet->header, run_index, METRIC_COVERAGE);
    int time = header_metric_column(sheet->header, run_index, METRIC_TIME);
    if (coverage >= 0) {
        check_title(sheet, coverage, run);
        check_proportion(run);
        check_coverage(run, has_unit(record, found, coverage));
    }
    if (time >= 0) {
        check_title(sheet, time, run);
        if (!has_unit(record, found, time))
            run_warn(
                run,
                "The times have no unit and were read as seconds. A title such as \"Time (ms)\" sets one.");
    }
    if (found->total >= 0)
        take_total(&record, time, run);
}

#define EXPORT_ADVICE "To move a run with its loops, export its run file."

static gboolean refuse_figure(const SheetRun *reading, int column, const char *complaint, GError **error) {
    const Record *record = &reading->record;
    return sheet_fail(reading->sheet, record->row, error, "\"%.40s\" in column %d (%s) %s",
                      table_cell(record->table, record->row, column), column + 1,
                      METRICS[header_title(record->header, column)->metric].label, complaint);
}

static gboolean check_range(const SheetRun *reading, const Row *row, MetricId metric, GError **error) {
    const double most_coverage = 101;
    int column = header_metric_column(reading->record.header, reading->record.run_index, metric);
    if (column >= 0 && row_get(row, metric) < 0)
        return refuse_figure(reading, column, "is negative.", error);
    if (column >= 0 && metric == METRIC_COVERAGE && row_get(row, metric) > most_coverage)
        return refuse_figure(reading, column, "is more than 100% of the run.", error);
    return TRUE;
}

gboolean sheet_run_fill(SheetRun *reading, Row *row, GError **error) {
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
    char *plain = g_strdup(name + is_guarded), *out = plain;
    for (const char *at = plain; *at; at++)
        if (at[0] != '\\' || at[1] != '|')
            *out++ = *at;
    *out = '\0';
    return plain;
}

const char *sheet_run_name(const SheetRun *reading, const char *cell) {
    g_autofree char *plain = unescaped_name(cell);
    return run_text(reading->run, plain ? plain : cell);
}

const char *sheet_run_module(const SheetRun *reading) {
    const char *module = record_text(&reading->record, COLUMN_MODULE), *slash = strrchr(module, '/');
    return module[0] == '/' && slash[1] ? slash + 1 : module;
}

gboolean sheet_run_has_row(const SheetRun *reading) {
    return reading->record.header->run_names->len == 1 || record_is_present(&reading->record);
}

gboolean sheet_run_add_function(SheetRun *reading, const char *name, Row **function, GError **error) {
    if (strchr(name, '\n'))
        return sheet_fail(reading->sheet, reading->record.row, error,
                          "a name runs over several lines. Is a quote left open?");
    g_autofree char *plain = unescaped_name(name);
    *function = sheet_run_has_row(reading)
                    ? run_add_function(reading->run, sheet_run_module(reading), plain ? plain : name)
                    : NULL;
    return !*function || sheet_run_fill(reading, *function, error);
}

gboolean read_plain_run(SheetRun *reading, GError **error) {
    const GArray *rows = reading->found->rows;
    guint listed_loops = 0; /* in a list that we exported */
    for (guint i = 0; i < rows->len; i++) {
        reading->record.row = g_array_index(rows, guint, i);
        const char *kind = record_text(&reading->record, COLUMN_KIND);
        Row *function;
        if (*kind && is_one_of("loop|group", kind, strlen(kind)))
            listed_loops++;
        else if (!sheet_run_add_function(reading, record_text(&reading->record, COLUMN_NAME), &function,
                                         error))
            return FALSE;
    }
    if (listed_loops == rows->len)
        return sheet_fail(reading->sheet, 0, error, "this exported list holds only loops. " EXPORT_ADVICE);
    if (listed_loops > 0)
        run_warn(reading->run, "Only the functions of this exported list were read. " EXPORT_ADVICE);
    sheet_run_check(reading);
    return TRUE;
}

gboolean sheet_read_runs(const Sheet *sheet, SheetRunReader read_run, Report *report, GError **error) {
    const GPtrArray *names = sheet->header->run_names;
    if (!check_report_size(names->len, 0, error))
        return FALSE;
    for (guint i = 0; i < names->len; i++)
        report_add_run(report, g_ptr_array_index(names, i));
    g_auto(SheetRows) found = {NULL, -1};
    if (!sheet_rows_find(sheet, report, &found, error))
        return FALSE;
    for (guint i = 0; i < names->len; i++) {
        SheetRun reading = {sheet, &found, {sheet->header, sheet->table, 0, i}, report_run(report, i)};
        if (!read_run(&reading, error))
            return FALSE;
        if (run_row_count(reading.run) == 0)
            return sheet_fail(sheet, 0, error, "run %u has no figure in any row. Remove its columns.", i + 1);
        if (reading.unread_cells > 0)
            run_warn(
                reading.run, "Cells that hold no number were left out of %u %s. The first is on line %u.",
                reading.unread_cells, reading.unread_cells == 1 ? "row" : "rows", reading.first_unread_line);
    }
    return TRUE;
}
