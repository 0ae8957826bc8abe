#include "import/table/record.h"

#include <string.h>

#include "import/oneview/text/cells.h"

Quantity record_quantity(const Record *record, int column) {
    return quantity_parse(table_cell(record->table, record->row, column), record->header->decimal_mark);
}

static double in_base_unit(Quantity quantity, const Title *title) {
    const Unit *unit = quantity.unit ? quantity.unit : title->unit;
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
    /* ONE View writes 0 for a speedup that it could not work out. */
    if (METRICS[metric].unit[0] == 'x' && quantity.value == 0)
        return TRUE;
    if (row->kind == ROW_LOOP && !title->says_inclusive &&
        header_metric_column(record->header, record->run_index, metric_own(metric)) < 0)
        metric = metric_own(metric);
    row_set(row, metric, in_base_unit(quantity, title));
    return TRUE;
}

static void fill_texts(const Record *record, const RunColumns *columns, Run *run, Row *row) {
    if (columns->categories >= 0)
        cell_add_categories(table_cell(record->table, record->row, columns->categories), &row->categories);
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
    fill_texts(record, columns, run, row);
    return unread;
}
