#include "import/table/table.h"

#include <csv.h>
#include <string.h>

#include "model/metric.h"

static void clear_row(gpointer row) {
    g_ptr_array_unref(((TableRow *)row)->cells);
}

Table *table_new(const char *path) {
    Table *table = g_new(Table, 1);
    *table =
        (Table){g_strdup(path), g_array_new(FALSE, FALSE, sizeof(TableRow)), g_string_chunk_new(4096), FALSE};
    g_array_set_clear_func(table->rows, clear_row);
    return table;
}

void table_free(Table *table) {
    g_free(table->path);
    g_array_unref(table->rows);
    g_string_chunk_free(table->texts);
    g_free(table);
}

void table_add_row(Table *table, guint line) {
    TableRow row = {line, g_ptr_array_new()};
    g_array_append_val(table->rows, row);
}

void table_add_cell(Table *table, const char *text, gssize length) {
    g_ptr_array_add(table_row(table, table->rows->len - 1)->cells,
                    g_string_chunk_insert_len(table->texts, text ? text : "", length));
}

const char *table_cell(const Table *table, guint row, int column) {
    const GPtrArray *cells = table_row(table, row)->cells;
    return column >= 0 && (guint)column < cells->len ? g_ptr_array_index(cells, column) : "";
}

int table_column(const Table *table, const char *title) {
    guint column;
    gboolean found = table->rows->len > 0 && g_ptr_array_find_with_equal_func(table_row(table, 0)->cells,
                                                                              title, g_str_equal, &column);
    return found ? (int)column : -1;
}

typedef struct {
    Table *table;
    guint line; /* on which the row began */
    gboolean row_is_open;
} CsvReading;

static void on_cell(void *text, size_t length, void *data) {
    CsvReading *reading = data;
    if (!reading->row_is_open)
        table_add_row(reading->table, reading->line);
    reading->row_is_open = TRUE;
    table_add_cell(reading->table, text, (gssize)length);
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data) {
    ((CsvReading *)data)->row_is_open = FALSE;
}

Table *table_read_csv(const char *path, const char *text, char separator) {
    CsvReading reading = {table_new(path), 0, FALSE};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    /* Fed a line at a time, because libcsv does not count lines. */
    for (guint line = 0; *text;) {
        size_t length = (size_t)(strchrnul(text, '\n') - text);
        length += text[length] == '\n';
        line++;
        if (!reading.row_is_open && parser.entry_pos == 0)
            reading.line = line;
        csv_parse(&parser, text, length, on_cell, on_row_end, &reading);
        text += length;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, on_cell, on_row_end, &reading) != 0) {
        reading.table->ends_in_quote = TRUE;
        csv_set_opts(&parser, 0);
        csv_fini(&parser, on_cell, on_row_end, &reading);
    }
    csv_free(&parser);
    return reading.table;
}

double cell_number(const char *cell) {
    char *end;
    double value = g_ascii_strtod(cell, &end);
    gboolean is_whole_cell = end != cell && end[strspn(end, " \t")] == '\0';
    return is_whole_cell && isfinite(value) ? value + 0.0 : MISSING;
}
