#include "analysis/browse/filter.h"

#include <string.h>

gboolean text_matches(const char *text, const char *search) {
    return text && strcasestr(text, search);
}

gboolean row_label_matches(const Row *row, const char *search) {
    if (row->kind == ROW_FUNCTION)
        return text_matches(row->name, search) || text_matches(row->link_name, search) ||
               text_matches(row->place.file, search);
    char label[512];
    if (row->place.file)
        g_snprintf(label, sizeof label, "Loop %" G_GINT64_FORMAT " %s:%d-%d", row->number, row->place.file,
                   row->place.first_line, row->place.last_line);
    else
        g_snprintf(label, sizeof label, "Loop %" G_GINT64_FORMAT, row->number);
    return text_matches(label, search);
}

gboolean row_passes(const Row *row, const RowFilter *filter, double coverage) {
    return (!filter->module || strcmp(row->module, filter->module) == 0) &&
           (filter->min_coverage <= 0 || coverage >= filter->min_coverage) &&
           (!filter->levels || row->kind != ROW_LOOP || (filter->levels & (1U << row->level)));
}

GPtrArray *filter_rows(const GPtrArray *rows, const RowFilter *filter) {
    GPtrArray *passed = g_ptr_array_sized_new(rows->len);
    if (!filter->module && filter->min_coverage <= 0 && !filter->levels && !filter->search) {
        g_ptr_array_extend(passed, (GPtrArray *)rows, NULL, NULL);
        return passed;
    }
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        gboolean is_loop = row->kind == ROW_LOOP;
        if (!row_passes(row, filter, row_get(row, is_loop ? METRIC_SELF_COVERAGE : METRIC_COVERAGE)))
            continue;
        if (!filter->search || row_label_matches(row, filter->search) ||
            (is_loop && text_matches(row->name, filter->search)))
            g_ptr_array_add(passed, row);
    }
    return passed;
}
