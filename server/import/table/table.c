#include "import/table/table.h"

#include <csv.h>
#include <string.h>

#include "base/error.h"
#include "model/metric.h"
#include "model/stated_limits.h"

enum {
    FURNITURE_ROWS = 1000, /* headers, totals and notes, which the limit on rows does not count */
    FED_BYTES = 4096,
};

Table *table_new(const char *path) {
    Table *table = g_new(Table, 1);
    *table = (Table){g_strdup(path), g_array_new(FALSE, FALSE, sizeof(TableRow)), g_ptr_array_new(),
                     g_string_chunk_new(4096), FALSE};
    return table;
}

void table_free(Table *table) {
    g_free(table->path);
    g_array_unref(table->rows);
    g_ptr_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table);
}

void table_add_row(Table *table, guint line) {
    TableRow row = {line, table->cells->len, 0};
    g_array_append_val(table->rows, row);
}

static void append_cell(Table *table, char *cell) {
    g_array_index(table->rows, TableRow, table->rows->len - 1).width++;
    g_ptr_array_add(table->cells, cell);
}

void table_add_cell(Table *table, const char *text, gssize length) {
    append_cell(table, g_string_chunk_insert_len(table->texts, text ? text : "", length));
}

guint table_filled_width(const Table *table, guint row) {
    guint width = table_row(table, row)->width;
    while (width > 0 && !*table_cells(table, row)[width - 1])
        width--;
    return width;
}

GPtrArray *table_titles(const Table *table) {
    GPtrArray *titles = g_ptr_array_new();
    for (guint i = 0; i < table_row(table, 0)->width; i++)
        g_ptr_array_add(titles, table_cells(table, 0)[i]);
    return titles;
}

gboolean table_check_size(const Table *table, GError **error) {
    if (table->rows->len > LIMIT_ROWS_PER_RUN + FURNITURE_ROWS)
        return fail(error, ERROR_LIMIT, "%s: it is past the limit on rows per run, %d.", table->path,
                    LIMIT_ROWS_PER_RUN);
    if (table->cells->len > LIMIT_TABLE_CELLS)
        return fail(error, ERROR_LIMIT, "%s: it is past the limit on cells in a table, %d.", table->path,
                    LIMIT_TABLE_CELLS);
    const TableRow *last = table->rows->len > 0 ? table_row(table, table->rows->len - 1) : NULL;
    return !last || last->width <= LIMIT_TABLE_COLUMNS ||
           fail(error, ERROR_LIMIT, "%s, line %u: it is past the limit on columns in a table, %d.",
                table->path, last->line, LIMIT_TABLE_COLUMNS);
}

int table_column(const Table *table, const char *title) {
    for (guint i = 0; table->rows->len > 0 && i < table_row(table, 0)->width; i++)
        if (strcmp(table_cells(table, 0)[i], title) == 0)
            return (int)i;
    return -1;
}

typedef struct {
    Table *table;
    guint line; /* on which the row began */
    gboolean row_is_open;
    char *room; /* for the next cell, in text that has been parsed: no cell is longer than its source */
} CsvReading;

static void on_cell(void *text, size_t length, void *data) {
    CsvReading *reading = data;
    if (!reading->row_is_open)
        table_add_row(reading->table, reading->line);
    reading->row_is_open = TRUE;
    append_cell(reading->table, reading->room);
    reading->room = mempcpy(reading->room, text ? text : "", length);
    *reading->room++ = '\0';
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data) {
    ((CsvReading *)data)->row_is_open = FALSE;
}

static gboolean split_csv(Table *table, char *text, char separator, GError **error) {
    CsvReading reading = {table, 0, FALSE, text};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    /* Fed at most a line at a time, because libcsv does not count lines and cannot be stopped. */
    const char *text_end = text + strlen(text);
    for (guint line = 1; text < text_end && table_check_size(table, NULL);) {
        size_t length = MIN((size_t)(text_end - text), FED_BYTES);
        const char *end = memchr(text, '\n', length);
        length = end ? (size_t)(end + 1 - text) : length;
        if (!reading.row_is_open && parser.entry_pos == 0)
            reading.line = line;
        /* Its buffer grows by this much, so that a long cell takes linear time. */
        csv_set_blk_size(&parser, MAX(parser.entry_size, 128));
        csv_parse(&parser, text, length, on_cell, on_row_end, &reading);
        text += length;
        line += end != NULL;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, on_cell, on_row_end, &reading) != 0) {
        table->ends_in_quote = TRUE;
        csv_set_opts(&parser, 0);
        csv_fini(&parser, on_cell, on_row_end, &reading);
    }
    csv_free(&parser);
    return table_check_size(table, error);
}

Table *table_split_csv(const char *path, char *text, char separator, GError **error) {
    g_autoptr(Table) table = table_new(path);
    return split_csv(table, text, separator, error) ? g_steal_pointer(&table) : NULL;
}

Table *table_read_csv(const char *path, const char *text, char separator, GError **error) {
    g_autoptr(Table) table = table_new(path);
    return split_csv(table, g_string_chunk_insert(table->texts, text), separator, error)
               ? g_steal_pointer(&table)
               : NULL;
}

/* Returns the next bar that is not escaped, or the end of the text. */
static char *next_bar(char *text) {
    while (*text && *text != '|')
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return text;
}

static guint count_cells(char *line) {
    guint count = 1;
    for (char *bar = next_bar(line); *bar; bar = next_bar(bar + 1))
        count++;
    return count;
}

/* Returns the end of the name that starts at `name`, passing at most `surplus` bars. */
static char *name_end(char *name, guint surplus) {
    int depth = 0;
    char *at = name;
    for (;; at++, surplus--) {
        for (char *bar = next_bar(at); at < bar; at++)
            depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        const char *word_end = at > name && at[-1] == '|' ? at - 1 : at;
        const gssize length = sizeof "operator" - 1;
        gboolean is_operator =
            word_end - name >= length && strncmp(word_end - length, "operator", (gsize)length) == 0;
        if (!*at || surplus == 0 || (depth <= 0 && !is_operator))
            return at;
    }
}

/* Removes `mark` from both ends of the cell, if it stands at both. */
static gboolean unwrap(char **cell, const char *mark) {
    size_t length = strlen(*cell), mark_length = strlen(mark);
    if (length <= 2 * mark_length || !g_str_has_prefix(*cell, mark) || !g_str_has_suffix(*cell, mark))
        return FALSE;
    (*cell)[length - mark_length] = '\0';
    *cell += mark_length;
    return TRUE;
}

/* Moves `*at` past one character, however it is escaped, and returns it. */
static char take_character(const char **at) {
    static const struct {
        const char *entity;
        char character;
    } ENTITIES[] = {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&#124;", '|'}, {"&nbsp;", ' '}};
    for (gsize i = 0; **at == '&' && i < G_N_ELEMENTS(ENTITIES); i++) {
        if (g_str_has_prefix(*at, ENTITIES[i].entity)) {
            *at += strlen(ENTITIES[i].entity);
            return ENTITIES[i].character;
        }
    }
    *at += **at == '\\' && g_ascii_ispunct((*at)[1]);
    return *(*at)++;
}

static void add_markdown_cell(Table *table, char *cell) {
    g_strstrip(cell);
    unwrap(&cell, "**");
    if (!unwrap(&cell, "`")) {
        char *out = cell;
        for (const char *at = cell; *at;)
            *out++ = take_character(&at);
        *out = '\0';
    }
    table_add_cell(table, cell, -1);
}

static char *without_outer_bars(char *line) {
    size_t length = strlen(line);
    if (length > 1 && line[length - 1] == '|' && line[length - 2] != '\\')
        line[length - 1] = '\0';
    return line + (line[0] == '|');
}

static void add_markdown_cells(Table *table, char *line, int name_column, guint width) {
    guint count = count_cells(line);
    for (int column = 0; line && column <= LIMIT_TABLE_COLUMNS; column++) {
        char *end = column == name_column && count > width ? name_end(line, count - width) : next_bar(line);
        char *rest = *end ? end + 1 : NULL;
        *end = '\0';
        add_markdown_cell(table, line);
        line = rest;
    }
}

Table *table_read_markdown(const char *path, const char *text, int name_column, guint width, GError **error) {
    g_autoptr(Table) table = table_new(path);
    for (guint number = 1; *text && table_check_size(table, NULL); number++) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strstrip(g_strndup(text, length));
        if (line[strspn(line, "|-:+= \t")] != '\0') {
            table_add_row(table, number);
            add_markdown_cells(table, without_outer_bars(line), name_column, width);
        }
        text += length + (text[length] == '\n');
    }
    return table_check_size(table, error) ? g_steal_pointer(&table) : NULL;
}

double cell_number(const char *cell) {
    char *end;
    double value = g_ascii_strtod(cell, &end);
    gboolean is_whole_cell = end != cell && end[strspn(end, " \t")] == '\0';
    return is_whole_cell && isfinite(value) ? value + 0.0 : MISSING;
}

char *text_take_line(const char **text) {
    size_t length = strcspn(*text, "\r\n");
    char *line = g_strstrip(g_strndup(*text, length));
    *text += length;
    *text += g_str_has_prefix(*text, "\r\n") ? 2 : **text != '\0';
    return line;
}
