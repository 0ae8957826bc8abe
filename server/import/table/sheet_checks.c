#include "import/table/sheet_checks.h"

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
    const Column *chosen = &g_array_index(sheet->header->columns, Column, column);
    const char *label = METRICS[chosen->title.metric].label;
    if (chosen->title.rank == RANK_WITH_CALLEES)
        run_warn(
            run,
            "%s was read from column %d, whose title suggests that it counts callees. If it does, sums and "
            "comparisons count time twice: give self figures instead.",
            label, column + 1);
    for (guint i = (guint)column + 1; i < sheet->header->columns->len; i++) {
        const Column *other = &g_array_index(sheet->header->columns, Column, i);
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

void sheet_check_run(const Sheet *sheet, const SheetRows *found, guint run_index, Run *run) {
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
