#include "import/oneview/text/glued.h"

#include <string.h>

#include "base/error.h"
#include "import/oneview/text/glued_rules.h"
#include "import/table/sheet_rows.h"

/* The words that ONE View's titles start with, where no space stands before them. */
static const char TITLE_START[] = "(?<=\\S)(?=Source |Level|Coverage(?!\\))|Exclusive |Inclusive |Max |Time |"
                                  "Nb Threads|GFLOP|Vector|Speedup If |Stride |Array Access|Deviation )";

/* Number; module and source lines; function. The level and the figures have been cut off. */
static const char ROW_START[] = "^(\\d++)(\\S.*? - ?(?:[^:]+:\\d+-\\d++)?(?: ?\\[\\.\\.\\.\\])?)(.*)$";

enum {
    TEXT_COLUMNS = 3, /* those of ROW_START */
};

gboolean glued_is_header(const char *line) {
    return g_str_has_prefix(line + strspn(line, " "), "Loop idSource ");
}

static gboolean read_titles(Sheet *sheet, const char *line, guint number, GError **error) {
    g_autoptr(GRegex) title_start = g_regex_new(TITLE_START, 0, 0, NULL);
    g_autofree char *parted = g_regex_replace_literal(title_start, line, -1, 0, "\t", 0, NULL);
    g_auto(GStrv) titles = g_strsplit(parted ? parted : line, "\t", -1);
    table_add_row(sheet->table, number);
    for (char **title = titles; *title; title++)
        table_add_cell(sheet->table, *title, -1);
    const Header *header = sheet->header = header_of_table(sheet->table);
    if (header->run_names->len == 1 && header->by_role[COLUMN_LOCATION] == 1 &&
        header->by_role[COLUMN_NAME] == 2 && header->by_role[COLUMN_LEVEL] == TEXT_COLUMNS &&
        header_share_column(header, 0) >= 0 && header->columns->len <= TEXT_COLUMNS + 1 + MOST_GLUED_FIGURES)
        return TRUE;
    return sheet_fail(
        sheet, 0, error,
        "the cells of this loops index have run together, and can be told apart only on a page of "
        "one run that shows its Level and Coverage columns. Import loops_index.html instead.");
}

/* Returns the level that ends at `end`, or NULL. */
static const char *level_before(const char *line, const char *end) {
    for (LoopLevel level = LEVEL_SINGLE; level <= LEVEL_OUTERMOST; level++) {
        size_t length = strlen(LEVEL_NAMES[level]);
        if ((size_t)(end - line) > length && strncmp(end - length, LEVEL_NAMES[level], length) == 0)
            return LEVEL_NAMES[level];
    }
    return NULL;
}

/* Adds a row whose figures are blank, and those, still glued, to `figures`. */
static gboolean read_row(Table *table, const GRegex *row_start, const char *line, guint number,
                         GPtrArray *figures) {
    const char *digits = line + strlen(line);
    while (digits > line && strchr("0123456789.NA", digits[-1]))
        digits--;
    const char *level = level_before(line, digits);
    g_autoptr(GMatchInfo) match = NULL;
    if (!level ||
        !g_regex_match_full(row_start, line, digits - line - (gssize)strlen(level), 0, 0, &match, NULL))
        return FALSE;
    table_add_row(table, number);
    for (int group = 1; group <= TEXT_COLUMNS; group++) {
        g_autofree char *cell = g_match_info_fetch(match, group);
        table_add_cell(table, g_strstrip(cell), -1);
    }
    table_add_cell(table, level, -1);
    while (table_row(table, table->rows->len - 1)->width < table_row(table, 0)->width)
        table_add_cell(table, "", 0);
    g_ptr_array_add(figures, g_strdup(digits));
    return TRUE;
}

static gboolean read_rows(Table *table, const char *text, guint number, GPtrArray *figures, GError **error) {
    g_autoptr(GRegex) row_start = g_regex_new(ROW_START, G_REGEX_OPTIMIZE, 0, NULL);
    for (; *text; number++) {
        g_autofree char *line = text_take_line(&text);
        if (g_ascii_isdigit(line[0]) && !read_row(table, row_start, line, number, figures) &&
            strstr(line, " - "))
            return fail(error, ERROR_MALFORMED,
                        "%s, line %u: this loop's row does not end with a level and figures. Is it cut off?",
                        table->path, number);
        if (!table_check_size(table, error))
            return FALSE;
    }
    return TRUE;
}

gboolean glued_split(Sheet *sheet, const char *path, const char *text, SheetPlace place, guint *uncertain,
                     GError **error) {
    *sheet = (Sheet){table_new(path), NULL, 1, FALSE};
    text += place.offset;
    g_autofree char *titles = text_take_line(&text);
    g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func(g_free);
    if (!read_titles(sheet, titles, place.line, error) ||
        !read_rows(sheet->table, text, place.line + 1, figures, error))
        return FALSE;
    FigureRules rules = figure_rules_learn(sheet->header, TEXT_COLUMNS + 1, figures);
    for (guint i = 0; i < figures->len; i++) {
        const char *digits = g_ptr_array_index(figures, i);
        Span spans[MOST_GLUED_FIGURES];
        figures_split(&rules, digits, spans, NULL);
        for (guint j = 0; j < rules.count; j++) {
            table_cells(sheet->table, i + 1)[TEXT_COLUMNS + 1 + j] =
                g_string_chunk_insert_len(sheet->table->texts, digits + spans[j].start, spans[j].length);
            *uncertain += spans[j].length == 0;
        }
    }
    return TRUE;
}
