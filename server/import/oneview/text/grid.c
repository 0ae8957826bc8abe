#include "import/oneview/text/grid.h"

#include <string.h>

/* Returns each title once: a spreadsheet leaves blanks after a merged cell, and a converter repeats it. */
static GPtrArray *distinct_titles(const Sheet *sheet, guint lead) {
    GPtrArray *titles = g_ptr_array_new();
    for (guint i = 0; i < table_row(sheet->table, 0)->width; i++) {
        const char *title = table_cell(sheet->table, 0, (int)i);
        if (i < lead || (*title && strcmp(title, g_ptr_array_index(titles, titles->len - 1)) != 0))
            g_ptr_array_add(titles, (gpointer)title);
    }
    return titles;
}

/* Returns the run names that `row` repeats for each of `metrics` metrics, or NULL if it is no such row.
 * Under the `lead` columns of name and module it has their titles again, blanks or no cells at all. */
static GPtrArray *grid_run_names(const Sheet *sheet, guint row, guint lead, guint metrics) {
    const Table *table = sheet->table;
    guint start = 0, end = table_filled_width(sheet->table, row);
    while (start < lead &&
           (!*table_cell(table, row, (int)start) ||
            g_ascii_strcasecmp(table_cell(table, row, (int)start), table_cell(table, 0, (int)start)) == 0))
        start++;
    if (metrics == 0 || end <= start || (end - start) % metrics != 0 || (start < lead && metrics == 1))
        return NULL;
    guint runs = (end - start) / metrics;
    const char *first = table_cell(table, row, (int)start);
    if (runs == 1 &&
        (quantity_parse(first, '.').kind != QUANTITY_OTHER || unit_by_name(first, strlen(first))))
        return NULL;
    for (guint i = start + runs; i < end; i++)
        if (strcmp(table_cell(table, row, (int)i), table_cell(table, row, (int)(i - runs))) != 0)
            return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < runs; i++)
        g_ptr_array_add(names, (gpointer)table_cell(table, row, (int)(start + i)));
    return names;
}

/* As the page has it: name and module, then metric by metric. */
static Header *page_header(const Sheet *sheet, guint row) {
    int lead = MAX(sheet->header->by_role[COLUMN_NAME], sheet->header->by_role[COLUMN_MODULE]) + 1;
    if (lead == 0 || lead > header_share_column(sheet->header, 0))
        return NULL;
    g_autoptr(GPtrArray) titles = distinct_titles(sheet, (guint)lead);
    g_autoptr(GPtrArray) names = grid_run_names(sheet, row, (guint)lead, titles->len - (guint)lead);
    return names ? header_new_grid(titles, names) : NULL;
}

static gboolean runs_have_same_metrics(const Header *header) {
    for (guint run = 1; run < header->run_names->len; run++)
        for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
            if ((header_metric_column(header, run, metric) < 0) !=
                (header_metric_column(header, 0, metric) < 0))
                return FALSE;
    return TRUE;
}

/* As a spreadsheet has it, where columns may have been moved or added: each stands under its title, or under
 * a blank that continues one. */
static Header *spreadsheet_header(const Sheet *sheet, guint row) {
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    guint width = MAX(table_row(sheet->table, 0)->width, table_filled_width(sheet->table, row));
    for (int i = 0; i < (int)width; i++) {
        const char *title = table_cell(sheet->table, 0, i), *name = table_cell(sheet->table, row, i);
        g_ptr_array_add(titles, !*title && *name && i > 0 ? titles->pdata[i - 1] : (gpointer)title);
        g_ptr_array_add(names, (gpointer)name);
    }
    g_autoptr(Header) header = header_new_stacked(titles, names);
    return header->run_names->len > 1 && runs_have_same_metrics(header) ? g_steal_pointer(&header) : NULL;
}

static gboolean is_second_header(const Sheet *sheet, guint row) {
    int column = sheet->header->by_role[COLUMN_NAME];
    const char *name = table_cell(sheet->table, row, column);
    const char *figure = table_cell(sheet->table, row, header_share_column(sheet->header, 0));
    return column >= 0 && (!*name || g_ascii_strcasecmp(name, table_cell(sheet->table, 0, column)) == 0) &&
           quantity_parse(figure, '.').kind == QUANTITY_OTHER && !unit_by_name(figure, strlen(figure));
}

void grid_recognise(Sheet *sheet) {
    guint row = 1;
    while (row < sheet->table->rows->len && table_filled_width(sheet->table, row) < 2)
        row++;
    if (row == sheet->table->rows->len)
        return;
    Header *header = page_header(sheet, row);
    sheet->has_second_header = header || is_second_header(sheet, row);
    if (!header && sheet->has_second_header)
        header = spreadsheet_header(sheet, row);
    if (!header)
        return;
    header_free(sheet->header);
    sheet->header = header;
    sheet->first_row = row + 1;
    sheet->is_grid = TRUE;
}
