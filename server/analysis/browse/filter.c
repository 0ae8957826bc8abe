#include "analysis/browse/filter.h"

#include <string.h>

static SearchWords search_in_region(const Search *search, const Row *row, const Region *region) {
    return (row->kind == ROW_LOOP ? search_in_loop_place : search_in_place)(
        search, region->file, region->first_line, region->last_line);
}

SearchWords search_in_row(const Search *search, const Row *row) {
    SearchWords found = row->kind == ROW_LOOP
                            ? search_in_loop_number(search, row->number)
                            : search_in_text(search, row->name) | search_in_text(search, row->link_name);
    found |= search_in_region(search, row, &row->place); /* it may span the gaps between the regions */
    for (guint i = 0; row->regions && i < row_region_count(row); i++)
        found |= search_in_region(search, row, row_region(row, i));
    return found;
}

gboolean search_finds_row(const Search *search, const Row *row) {
    SearchWords in_function = row->kind == ROW_LOOP ? search_in_text(search, row->name) : 0;
    return !search || search_is_met(search, search_in_row(search, row) | in_function);
}

gboolean row_passes(const Row *row, const RowFilter *filter, double coverage) {
    return (!filter->module || strcmp(row->module, filter->module) == 0) &&
           (filter->min_coverage <= 0 || coverage >= filter->min_coverage) &&
           (!filter->limit || row->kind != ROW_LOOP || row->limit == filter->limit) &&
           (!filter->levels || row->kind != ROW_LOOP || (filter->levels & (1U << row->level)));
}

GPtrArray *filter_rows(const GPtrArray *rows, const RowFilter *filter) {
    GPtrArray *passed = g_ptr_array_sized_new(rows->len);
    if (!filter->module && filter->min_coverage <= 0 && !filter->levels && !filter->limit &&
        !filter->search) {
        g_ptr_array_extend(passed, (GPtrArray *)rows, NULL, NULL);
        return passed;
    }
    g_autoptr(Search) search = search_new(filter->search);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        double coverage = row_get(row, row->kind == ROW_LOOP ? METRIC_SELF_COVERAGE : METRIC_COVERAGE);
        if (row_passes(row, filter, coverage) && search_finds_row(search, row))
            g_ptr_array_add(passed, row);
    }
    return passed;
}
