#include "import/table/sheet.h"

#include <string.h>

#include "import/table/glued.h"
#include "import/table/markdown.h"

enum {
    SEARCHED_BYTES = 64 << 10,
    LONGEST_WRAPPED_HEADER = 2000,
};

static Table *split(const char *path, const char *text, char separator) {
    return separator == '|' ? table_read_markdown(path, text, -1, 0) : table_read_csv(path, text, separator);
}

static SheetKind judge_header(const char *line, char separator) {
    g_autoptr(Table) table = split("", line, separator);
    if (table->rows->len == 0 || table_row(table, 0)->cells->len < 2)
        return SHEET_NONE;
    g_autoptr(Header) header = header_new(table_row(table, 0)->cells);
    gboolean has_names = header->by_role[COLUMN_NAME] >= 0 || header->by_role[COLUMN_LOOP_NUMBER] >= 0;
    if (header_share_column(header, 0) >= 0)
        return has_names ? SHEET_FOUND : SHEET_WITHOUT_NAMES;
    return has_names ? SHEET_WITHOUT_FIGURES : SHEET_NONE;
}

/* A spreadsheet's title may hold a line break, inside quotes. */
static char *copy_header_line(const char *text) {
    gboolean is_quoted = FALSE;
    gsize length = 0;
    for (; text[length] && (!strchr("\r\n", text[length]) || is_quoted); length++) {
        is_quoted ^= text[length] == '"';
        if (length > LONGEST_WRAPPED_HEADER && strchr("\r\n", text[length]))
            break;
    }
    return g_strndup(text, length);
}

SheetPlace sheet_find(const char *text) {
    SheetPlace partial = {SHEET_NONE, 0, 0, 0};
    gsize offset = 0;
    for (guint number = 1; text[offset] && offset < SEARCHED_BYTES; number++) {
        g_autofree char *line = copy_header_line(text + offset);
        if (glued_is_header(line))
            return (SheetPlace){SHEET_FOUND, offset, number, SEPARATOR_NONE};
        for (const char *separator = "\t|;,"; *separator; separator++) {
            SheetKind kind = strchr(line, *separator) ? judge_header(line, *separator) : SHEET_NONE;
            if (kind == SHEET_FOUND)
                return (SheetPlace){kind, offset, number, *separator};
            if (partial.kind == SHEET_NONE)
                partial = (SheetPlace){kind, offset, number, *separator};
        }
        offset += strcspn(text + offset, "\r\n");
        offset += g_str_has_prefix(text + offset, "\r\n") ? 2 : text[offset] != '\0';
    }
    return partial;
}

guint sheet_row_width(const Sheet *sheet, guint row) {
    guint width = table_row(sheet->table, row)->cells->len;
    while (width > 0 && !*table_cell(sheet->table, row, (int)width - 1))
        width--;
    return width;
}

static guint next_filled_row(const Sheet *sheet, guint row) {
    while (row < sheet->table->rows->len && sheet_row_width(sheet, row) == 0)
        row++;
    return row;
}

/* Returns each title once: a spreadsheet leaves blanks after a merged cell, and a converter repeats it. */
static GPtrArray *distinct_titles(const Sheet *sheet, guint lead) {
    GPtrArray *titles = g_ptr_array_new();
    for (guint i = 0; i < table_row(sheet->table, 0)->cells->len; i++) {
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
    guint start = 0, end = sheet_row_width(sheet, row);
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

static void recognise_grid(Sheet *sheet) {
    guint row = next_filled_row(sheet, 1);
    int lead = MAX(sheet->header->by_role[COLUMN_NAME], sheet->header->by_role[COLUMN_MODULE]) + 1;
    if (row >= sheet->table->rows->len || lead == 0 || lead > header_share_column(sheet->header, 0))
        return;
    g_autoptr(GPtrArray) titles = distinct_titles(sheet, (guint)lead);
    g_autoptr(GPtrArray) names = grid_run_names(sheet, row, (guint)lead, titles->len - (guint)lead);
    if (!names)
        return;
    header_free(sheet->header);
    sheet->header = header_new_grid(titles, names);
    sheet->first_row = row + 1;
    sheet->is_grid = TRUE;
}

/* Returns the unit that the first cell under a title gives it: "12.5%", or "ms" in a row of units. */
static char *unit_in_cell(const char *cell) {
    char *unit = g_strstrip(g_strdelimit(g_strdup(g_str_has_suffix(cell, "%") ? "%" : cell), "()[]", ' '));
    if (!unit_by_name(unit, strlen(unit)))
        g_clear_pointer(&unit, g_free);
    return unit;
}

static void take_units_from_cells(Sheet *sheet) {
    guint row = next_filled_row(sheet, 1);
    GPtrArray *titles = table_row(sheet->table, 0)->cells;
    for (guint i = 0; row < sheet->table->rows->len && i < titles->len; i++) {
        const Title *title = header_title(sheet->header, (int)i);
        g_autofree char *unit = unit_in_cell(table_cell(sheet->table, row, (int)i));
        if (title->metric == METRIC_TIME && !title->unit && unit) {
            g_autofree char *marked = g_strdup_printf("%s (%s)", (char *)g_ptr_array_index(titles, i), unit);
            titles->pdata[i] = g_string_chunk_insert(sheet->table->texts, marked);
        }
    }
    header_free(sheet->header);
    sheet->header = header_new(titles);
}

/* The first figure that can be read only one way settles the others. Semicolons hint at decimal commas. */
static char find_decimal_mark(const Sheet *sheet, char separator) {
    char likely = '.';
    for (guint row = sheet->first_row; row < sheet->table->rows->len; row++) {
        guint width = MIN(sheet->header->columns->len, table_row(sheet->table, row)->cells->len);
        for (int column = 0; column < (int)width; column++) {
            if (header_title(sheet->header, column)->role != COLUMN_METRIC)
                continue;
            Quantity quantity = quantity_parse(table_cell(sheet->table, row, column), 0);
            if (quantity.decimal_mark)
                return quantity.decimal_mark;
            if (quantity.kind == QUANTITY_AMBIGUOUS)
                likely = separator == ';' ? ',' : '\0';
        }
    }
    return likely;
}

/* Makes every line end with "\n". A browser breaks a Categories cell into a line per category, so in
 * tab-separated text those lines are joined again. */
static void mend_lines(char *text, char separator) {
    for (char *at = strchr(text, '\r'); at; at = strchr(at + 1, '\r'))
        *at = at[1] == '\n' ? '\r' : '\n';
    for (char *at = text; separator == '\t' && (at = strchr(at, '\n')); at++) {
        char *word_end = at + 1 + strcspn(at + 1, " \t\n");
        if (at > text && g_str_has_prefix(word_end, " (%): ")) {
            *at = ' ';
            at[-1] = at[-1] == '\r' ? ' ' : at[-1];
        }
    }
}

/* Web pages pad their cells with no-break spaces. */
static void trim_cell(const TableRow *row, int column) {
    if (column < 0 || (guint)column >= row->cells->len)
        return;
    char *cell = (char *)skip_spaces(g_ptr_array_index(row->cells, column));
    cell[trimmed_length(cell)] = '\0';
    row->cells->pdata[column] = cell;
}

void sheet_split(Sheet *sheet, const char *path, char *text, SheetPlace place) {
    text += place.offset;
    mend_lines(text, place.separator);
    *sheet = (Sheet){split(path, text, place.separator), NULL, 1, FALSE};
    sheet->header = header_new(table_row(sheet->table, 0)->cells);
    take_units_from_cells(sheet);
    recognise_grid(sheet);
    if (place.separator == '|') {
        table_free(sheet->table);
        sheet->table =
            table_read_markdown(path, text, sheet->header->by_role[COLUMN_NAME], sheet->header->columns->len);
    }
    for (guint i = 0; i < sheet->table->rows->len; i++) {
        TableRow *row = &g_array_index(sheet->table->rows, TableRow, i);
        row->line += place.line - 1;
        trim_cell(row, sheet->header->by_role[COLUMN_NAME]);
        trim_cell(row, sheet->header->by_role[COLUMN_MODULE]);
    }
    sheet->has_whole_rows = sheet->is_grid || place.separator == '|';
    sheet->header->decimal_mark = find_decimal_mark(sheet, place.separator);
}

void sheet_clear(Sheet *sheet) {
    g_clear_pointer(&sheet->table, table_free);
    g_clear_pointer(&sheet->header, header_free);
}
