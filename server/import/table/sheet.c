#include "import/table/sheet.h"

#include <string.h>

#include "import/oneview/text/glued.h"
#include "import/oneview/text/grid.h"
#include "import/table/markdown.h"
#include "import/table/printed.h"

enum {
    SEARCHED_BYTES = 64 << 10,
    LONGEST_WRAPPED_HEADER = 2000,
};

static Table *split(const char *path, char *text, char separator, GError **error) {
    if (separator == SEPARATOR_PRINTED)
        return table_read_printed(path, text, error);
    return separator == '|' ? table_read_markdown(path, text, -1, 0, error)
                            : table_split_csv(path, text, separator, error);
}

static SheetKind judge_header(const char *line, char separator) {
    g_autofree char *text = g_strdup(line);
    g_autoptr(Table) table = split("", text, separator, NULL);
    if (!table)
        return SHEET_TOO_WIDE;
    if (table->rows->len == 0 || table_row(table, 0)->width < 2)
        return SHEET_NONE;
    g_autoptr(Header) header = header_of_table(table);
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
        if (printed_is_header(line))
            return (SheetPlace){SHEET_FOUND, offset, number, SEPARATOR_PRINTED};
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

static guint next_filled_row(const Sheet *sheet, guint row) {
    while (row < sheet->table->rows->len && table_filled_width(sheet->table, row) == 0)
        row++;
    return row;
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
    char **titles = table_cells(sheet->table, 0);
    for (guint i = 0; row < sheet->table->rows->len && i < sheet->header->columns->len; i++) {
        const Title *title = header_title(sheet->header, (int)i);
        g_autofree char *unit = unit_in_cell(table_cell(sheet->table, row, (int)i));
        if (title->metric == METRIC_TIME && !title->unit && unit) {
            g_autofree char *marked = g_strdup_printf("%s (%s)", titles[i], unit);
            titles[i] = g_string_chunk_insert(sheet->table->texts, marked);
        }
    }
    header_free(sheet->header);
    sheet->header = header_of_table(sheet->table);
}

/* The first figure that can be read only one way settles the others. Semicolons hint at decimal commas. */
static char find_decimal_mark(const Sheet *sheet, char separator) {
    char likely = '.';
    for (guint row = sheet->first_row; row < sheet->table->rows->len; row++) {
        guint width = MIN(sheet->header->columns->len, table_row(sheet->table, row)->width);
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
static void trim_cell(const Table *table, guint row, int column) {
    if ((guint)column >= table_row(table, row)->width)
        return;
    char **cell = &table_cells(table, row)[column];
    *cell = (char *)skip_spaces(*cell);
    (*cell)[trimmed_length(*cell)] = '\0';
}

gboolean sheet_split(Sheet *sheet, const char *path, char *text, SheetPlace place, GError **error) {
    text += place.offset;
    mend_lines(text, place.separator);
    *sheet = (Sheet){split(path, text, place.separator, error), NULL, 1, FALSE};
    if (!sheet->table)
        return FALSE;
    sheet->header = header_of_table(sheet->table);
    take_units_from_cells(sheet);
    grid_recognise(sheet);
    if (place.separator == '|') {
        table_free(sheet->table);
        sheet->table = table_read_markdown(path, text, sheet->header->by_role[COLUMN_NAME],
                                           sheet->header->columns->len, error);
    }
    if (!sheet->table)
        return FALSE;
    for (guint i = 0; i < sheet->table->rows->len; i++) {
        g_array_index(sheet->table->rows, TableRow, i).line += place.line - 1;
        trim_cell(sheet->table, i, sheet->header->by_role[COLUMN_NAME]);
        trim_cell(sheet->table, i, sheet->header->by_role[COLUMN_MODULE]);
    }
    sheet->has_whole_rows = sheet->is_grid || place.separator == '|';
    sheet->header->decimal_mark = find_decimal_mark(sheet, place.separator);
    return TRUE;
}

void sheet_clear(Sheet *sheet) {
    g_clear_pointer(&sheet->table, table_free);
    g_clear_pointer(&sheet->header, header_free);
}
