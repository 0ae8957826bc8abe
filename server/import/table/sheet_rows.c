#include "import/table/sheet_rows.h"

#include <string.h>

#include "base/error.h"
#include "import/report_size.h"
#include "model/stated_limits.h"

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
    /* The list of modules under a compare page has shares where the table has modules. */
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
