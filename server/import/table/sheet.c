#include "import/table/sheet.h"

#include <string.h>

#include "base/error.h"
#include "base/pattern.h"
#include "import/report_size.h"
#include "import/table/printed.h"
#include "model/stated_limits.h"

enum {
    LONGEST_WRAPPED_HEADER = 2000,
};

static Table *split(const char *path, char *text, char separator, GError **error) {
    if (separator == SEPARATOR_PRINTED)
        return table_read_printed(path, text, error);
    if (separator == SEPARATOR_ALIGNED)
        return table_read_aligned(path, text, error);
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

/* gprof's call graph has such titles, and lists each function under all its callers too. */
static gboolean is_aligned_header(const char *line) {
    return (strstr(line, "  ") || strstr(line, "\u00A0")) && !g_str_has_prefix(line, "index % time") &&
           judge_header(line, SEPARATOR_ALIGNED) == SHEET_FOUND;
}

SheetPlace sheet_find(const char *text) {
    SheetPlace partial = {SHEET_NONE, 0, 0, 0}, aligned = partial;
    gsize offset = 0;
    for (guint number = 1; text[offset] && offset < SHEET_SEARCHED_BYTES; number++) {
        g_autofree char *line = copy_header_line(text + offset);
        if (printed_is_header(line))
            return (SheetPlace){SHEET_FOUND, offset, number, SEPARATOR_PRINTED};
        for (const char *separator = "\t|;,"; *separator; separator++) {
            SheetKind kind = strchr(line, *separator) ? judge_header(line, *separator) : SHEET_NONE;
            if (kind == SHEET_FOUND)
                return (SheetPlace){kind, offset, number, *separator};
            if (partial.kind == SHEET_NONE)
                partial = (SheetPlace){kind, offset, number, *separator};
        }
        if (aligned.kind == SHEET_NONE && is_aligned_header(line))
            aligned = (SheetPlace){SHEET_FOUND, offset, number, SEPARATOR_ALIGNED};
        offset += strcspn(text + offset, "\r\n");
        offset += g_str_has_prefix(text + offset, "\r\n") ? 2 : text[offset] != '\0';
    }
    return aligned.kind == SHEET_FOUND ? aligned : partial;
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

/* Web pages pad their cells with no-break spaces. */
static void trim_cell(const Table *table, guint row, int column) {
    if ((guint)column >= table_row(table, row)->width)
        return;
    char **cell = &table_cells(table, row)[column];
    *cell = (char *)skip_spaces(*cell);
    (*cell)[trimmed_length(*cell)] = '\0';
}

gboolean sheet_split(Sheet *sheet, const char *path, char *text, SheetPlace place, GError **error) {
    *sheet = (Sheet){split(path, text + place.offset, place.separator, error), NULL, 1, FALSE};
    if (!sheet->table)
        return FALSE;
    sheet->header = header_of_table(sheet->table);
    take_units_from_cells(sheet);
    return TRUE;
}

/* A lost "µ" would make seconds of microseconds, in a title, in a row of units or in a figure. */
static gboolean check_encoding(const Sheet *sheet, GError **error) {
    for (guint row = 0; row < sheet->table->rows->len; row++) {
        guint width = MIN(sheet->header->columns->len, table_row(sheet->table, row)->width);
        for (int column = 0; width > 1 && column < (int)width; column++) {
            const char *cell = table_cell(sheet->table, row, column);
            if ((row < sheet->first_row || header_title(sheet->header, column)->role == COLUMN_METRIC) &&
                strstr(cell, NOT_UTF8))
                return sheet_fail(sheet, row, error, "\"%.40s\" is not UTF-8 text. " NOT_UTF8_ADVICE, cell);
        }
    }
    return TRUE;
}

gboolean sheet_settle(Sheet *sheet, const char *text, SheetPlace place, GError **error) {
    if (place.separator == '|') {
        g_autoptr(Table) rough = sheet->table;
        sheet->table =
            table_read_markdown(rough->path, text + place.offset, sheet->header->by_role[COLUMN_NAME],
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
    return check_encoding(sheet, error);
}

void sheet_clear(Sheet *sheet) {
    g_clear_pointer(&sheet->table, table_free);
    g_clear_pointer(&sheet->header, header_free);
}

/* The second list holds words that may as well name a function. */
static const char TOTAL_WORDS[] = "total|totals|grand total|overall|subtotal|sub-total|gesamt";
static const char SUM_WORDS[] = "sum|all|summe|somme";

typedef enum {
    LINE_BLANK,
    LINE_DATA,
    LINE_MAYBE_TOTAL,
    LINE_OTHER,
} LineKind;

gboolean sheet_fail(const Sheet *sheet, guint row, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_MALFORMED, "%s, line %u: %s", sheet->table->path,
                table_row(sheet->table, row)->line, cause);
}

static gboolean is_named_by(const char *words, const char *cell) {
    size_t length = strnlen(cell, sizeof "grand total:");
    return length > 2 && length < sizeof "grand total:" &&
           is_one_of(words, cell, length - (cell[length - 1] == ':'));
}

/* Whether some run has a cell that is neither blank nor NA under its coverage or time. */
static gboolean has_figure(Record record, guint width) {
    for (; record.run_index < record.header->run_names->len; record.run_index++) {
        if (header_share_column(record.header, record.run_index) >= (int)width)
            return FALSE;
        if (record_is_present(&record))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_text_for_figure(const Record *record) {
    return record_quantity(record, header_share_column(record->header, 0)).kind == QUANTITY_OTHER;
}

/* Blank lines, rules, code fences and comments. */
static gboolean is_blank(const Record *record, guint width) {
    const char *first = table_cell(record->table, record->row, 0);
    if (first[0] == '#')
        return !has_figure(*record, width) || has_text_for_figure(record);
    return width == 0 || (width == 1 && first[strspn(first, "`~-=_")] == '\0');
}

static gboolean may_be_total(const Record *record, const char *name) {
    if (*name && !is_named_by(TOTAL_WORDS, name) && !is_named_by(SUM_WORDS, name))
        return FALSE;
    return !*name || quantity_parse(record_text(record, COLUMN_MODULE), '.').kind == QUANTITY_ABSENT;
}

static LineKind classify(const Sheet *sheet, guint row) {
    const Record record = {sheet->header, sheet->table, row, 0};
    guint width = table_filled_width(sheet->table, row);
    if (is_blank(&record, width))
        return LINE_BLANK;
    ColumnRole identity = sheet->header->by_role[COLUMN_LOOP_NUMBER] >= 0 ? COLUMN_LOOP_NUMBER : COLUMN_NAME;
    const char *name = record_text(&record, identity);
    if (identity == COLUMN_LOOP_NUMBER && width > 1 && is_known(cell_number(name)))
        return LINE_DATA;
    /* A list of modules under the table has shares where the table has modules. */
    if (g_str_has_suffix(record_text(&record, COLUMN_MODULE), "%") || !has_figure(record, width))
        return LINE_OTHER;
    /* The header again, or a row of units or of run names. */
    if ((!*name || strcmp(name, table_cell(sheet->table, 0, sheet->header->by_role[identity])) == 0) &&
        has_text_for_figure(&record))
        return LINE_BLANK;
    return may_be_total(&record, name) ? LINE_MAYBE_TOTAL : LINE_DATA;
}

static gboolean check_width(const Sheet *sheet, guint row, GError **error) {
    guint wanted = sheet->header->columns->len, cells = table_row(sheet->table, row)->width;
    gboolean is_too_wide = cells > wanted && table_filled_width(sheet->table, row) > wanted;
    if (is_too_wide && sheet->has_second_header && !sheet->is_grid)
        return sheet_fail(sheet, 0, error,
                          "the two rows of this header do not fit each other. The second must name the same "
                          "runs under every title.");
    if (is_too_wide)
        return sheet_fail(
            sheet, row, error,
            "this row has %u cells and the header %u. Put quotes around a name or a figure that "
            "holds the separator.",
            table_filled_width(sheet->table, row), wanted);
    if (cells < (sheet->has_whole_rows ? wanted : sheet->header->run_names->len))
        return sheet_fail(sheet, row, error, "this row has %u cells and the header %u. Is it cut off?", cells,
                          wanted);
    return TRUE;
}

static double share_in(const Sheet *sheet, guint row) {
    const Record record = {sheet->header, sheet->table, row, 0};
    return known_or(record_value(&record, header_share_column(sheet->header, 0)), 0);
}

typedef struct {
    guint count, first_line;
} LeftOut;

static void leave_out(LeftOut *left_out, const Sheet *sheet, guint row) {
    guint line = table_row(sheet->table, row)->line;
    left_out->first_line = left_out->count++ ? MIN(left_out->first_line, line) : line;
}

/* A row is a total if it is the sum of the others. Otherwise its name decides. */
static void settle_total(const Sheet *sheet, guint row, double sum, SheetRows *found, LeftOut *left_out) {
    const double rounding = 0.005;
    const Record record = {sheet->header, sheet->table, row, 0};
    const char *name = record_text(&record, COLUMN_NAME);
    double share = share_in(sheet, row);
    gboolean is_title = is_named_by(TOTAL_WORDS, name) && !g_ascii_islower(name[0]);
    if (fabs(share - sum) <= rounding * sum) {
        if (g_ascii_islower(name[0]))
            leave_out(left_out, sheet, row);
    } else if (is_named_by(TOTAL_WORDS, name) && share > sum && sum > 0 && found->total < 0) {
        found->total = (int)row;
    } else if (!*name || is_title) {
        leave_out(left_out, sheet, row);
    } else {
        g_array_append_val(found->rows, row);
    }
}

static void settle_totals(const Sheet *sheet, const GArray *candidates, SheetRows *found, LeftOut *left_out) {
    double sum = 0;
    for (guint i = 0; candidates->len > 0 && i < found->rows->len; i++)
        sum += share_in(sheet, g_array_index(found->rows, guint, i));
    for (guint i = 0; i < candidates->len; i++)
        settle_total(sheet, g_array_index(candidates, guint, i), sum, found, left_out);
}

/* Other lines count as left out where data follows them or where they touch the table. Below a gap at the
 * end, they are the rest of the page. */
static gboolean sort_lines(const Sheet *sheet, GArray *rows, GArray *candidates, LeftOut *left_out,
                           GError **error) {
    LeftOut so_far = *left_out;
    guint touching_line = table_row(sheet->table, sheet->first_row - 1)->line + 1;
    for (guint row = sheet->first_row; row < sheet->table->rows->len; row++) {
        LineKind kind = classify(sheet, row);
        guint line = table_row(sheet->table, row)->line;
        if (kind == LINE_OTHER)
            leave_out(&so_far, sheet, row);
        if (kind == LINE_BLANK || (kind == LINE_OTHER && line != touching_line))
            continue;
        *left_out = so_far;
        touching_line = line + 1;
        if (kind != LINE_OTHER && !check_width(sheet, row, error))
            return FALSE;
        if (kind != LINE_OTHER)
            g_array_append_val(kind == LINE_DATA ? rows : candidates, row);
    }
    return TRUE;
}

gboolean sheet_rows_find(const Sheet *sheet, Report *report, SheetRows *found, GError **error) {
    *found = (SheetRows){g_array_new(FALSE, FALSE, sizeof(guint)), -1};
    if (sheet->table->ends_in_quote)
        return sheet_fail(sheet, sheet->table->rows->len - 1, error,
                          "a quote opens here and is never closed.");
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint));
    LeftOut left_out = {0, 0};
    if (!sort_lines(sheet, found->rows, candidates, &left_out, error))
        return FALSE;
    settle_totals(sheet, candidates, found, &left_out);
    if (found->rows->len == 0)
        return sheet_fail(sheet, 0, error,
                          "no row under this header has both a name and a time or coverage.");
    if (found->rows->len > LIMIT_ROWS_PER_RUN)
        return fail(error, ERROR_LIMIT, "%s: it is past the limit on rows per run, %d.", sheet->table->path,
                    LIMIT_ROWS_PER_RUN);
    if (!check_report_size(report->runs->len, found->rows->len, error))
        return FALSE;
    if (left_out.count > 0)
        report_warn(report, "Left out %u %s no name or no figure, or a total. The first is line %u.",
                    left_out.count, left_out.count == 1 ? "line that has" : "lines that have",
                    left_out.first_line);
    return TRUE;
}

void sheet_rows_clear(SheetRows *found) {
    g_clear_pointer(&found->rows, g_array_unref);
}
