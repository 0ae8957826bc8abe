#include "import/table/record.h"

#include <string.h>

Quantity record_quantity(const Record *record, int column) {
    return quantity_parse(table_cell(record->table, record->row, column), record->header->decimal_mark);
}

static double in_base_unit(Quantity quantity, const Title *title) {
    const MeasureUnit *unit = quantity.unit ? quantity.unit : title->unit;
    return unit ? quantity.value * unit->seconds / unit->amount : quantity.value;
}

double record_value(const Record *record, int column) {
    return in_base_unit(record_quantity(record, column), header_title(record->header, column));
}

gboolean record_is_present(const Record *record) {
    for (gsize i = 0; i < SHARE_METRIC_COUNT; i++) {
        int column = header_metric_column(record->header, record->run_index, SHARE_METRICS[i]);
        if (column >= 0 && record_quantity(record, column).kind != QUANTITY_ABSENT)
            return TRUE;
    }
    return FALSE;
}

/* Returns whether the cell was a number of the column's kind, or blank. */
static gboolean fill_metric(const Record *record, int column, Row *row) {
    const Title *title = header_title(record->header, column);
    Quantity quantity = record_quantity(record, column);
    if (quantity.kind != QUANTITY_NUMBER)
        return quantity.kind == QUANTITY_ABSENT;
    MetricId metric = title->metric;
    if (quantity.unit && strcmp(METRICS[metric].unit, quantity.unit->kind == UNIT_PERCENT ? "%" : "s") != 0)
        return FALSE;
    /* A speedup of 0 is one that could not be worked out. */
    if (METRICS[metric].unit[0] == 'x' && quantity.value == 0)
        return TRUE;
    if (row->kind == ROW_LOOP && !title->says_inclusive &&
        header_metric_column(record->header, record->run_index, metric_own(metric)) < 0)
        metric = metric_own(metric);
    row_set(row, metric, in_base_unit(quantity, title));
    return TRUE;
}

gboolean cell_lines(const char *cell, Region *region) {
    enum {
        MOST_DIGITS = 9
    };
    const char *first = cell + strspn(cell, " ");
    size_t first_length = strspn(first, "0123456789");
    const char *last = first[first_length] == '-' ? first + first_length + 1 : first;
    size_t last_length = strspn(last, "0123456789");
    if (!first_length || !last_length || MAX(first_length, last_length) > MOST_DIGITS || last[last_length])
        return FALSE;
    region->first_line = (int)g_ascii_strtoll(first, NULL, 10);
    region->last_line = (int)g_ascii_strtoll(last, NULL, 10);
    return TRUE;
}

static void fill_texts(const Record *record, Run *run, Row *row) {
    if (*record_text(record, COLUMN_COMPILE_OPTIONS))
        row->compile_options = run_text(run, record_text(record, COLUMN_COMPILE_OPTIONS));
    if (row->kind == ROW_LOOP && *record_text(record, COLUMN_LEVEL))
        row->level = (guint8)level_by_name(record_text(record, COLUMN_LEVEL));
    if (*record_text(record, COLUMN_FILE) && !row->place.file) {
        Region region = {run_text(run, record_text(record, COLUMN_FILE)), 0, 0};
        cell_lines(record_text(record, COLUMN_LINES), &region);
        row_add_region(row, region);
    }
}

int record_fill(const Record *record, Run *run, Row *row) {
    const RunColumns *columns = &g_array_index(record->header->run_columns, RunColumns, record->run_index);
    int unread = -1;
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++) {
        int column = columns->metrics[metric];
        if (column >= 0 && !fill_metric(record, column, row) &&
            (unread < 0 || title_is_share(header_title(record->header, column))))
            unread = column;
    }
    fill_texts(record, run, row);
    return unread;
}
