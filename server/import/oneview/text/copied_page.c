#include "import/oneview/text/copied_page.h"

#include <string.h>

#include "base/sort.h"
#include "import/oneview/cells.h"
#include "import/oneview/facts.h"
#include "import/oneview/maxima.h"
#include "model/stated_limits.h"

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

void copied_page_find_runs(Sheet *sheet) {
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

/* The function and loop tree, whose copy keeps each row's mark and loses its depth. */

typedef enum {
    MARK_NONE,
    MARK_PARENT,
    MARK_LEAF,
} TreeMark;

typedef struct {
    Row *function;      /* the last one, or NULL where the run lacks it */
    GArray *open_loops; /* OpenLoop, outermost first */
    GTree *ended;       /* the numbers of the function's other loops so far */
    gboolean awaits_child, has_marks;
    guint closed_functions, closed_loops; /* marked as parents, with no child under them */
} CopiedTree;

typedef struct {
    LoopPlace label;
    gint64 least_number, most_number; /* that a loop inside it can have */
    Row *loop;                        /* or, where the run lacks it, the nearest one around it */
} OpenLoop;

/* Returns the mark that `cell` starts with. Unless that is MARK_NONE, `label` receives the cell without
 * it and without the sign that follows a parent's name; the caller frees that. */
static TreeMark tree_mark(const char *cell, char **label) {
    if ((guchar)cell[0] < 0x80)
        return MARK_NONE;
    gunichar first = g_utf8_get_char(cell);
    gboolean is_parent = g_utf8_strchr("\u25ba\u25b6\u25bc", -1, first) != NULL;
    if (!is_parent && first != 0x25cb)
        return MARK_NONE;
    *label = g_strstrip(g_strdup(g_utf8_next_char(cell)));
    char *last = g_utf8_find_prev_char(*label, *label + strlen(*label));
    if (is_parent && last && g_utf8_strchr("+-\u2013\u2212", -1, g_utf8_get_char(last)))
        *last = '\0';
    g_strchomp(*label);
    return is_parent ? MARK_PARENT : MARK_LEAF;
}

static int by_number(gconstpointer a, gconstpointer b) {
    return COMPARE(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

/* This and tree_add_loop get every row in order, with NULL for one that the run lacks. */
static void tree_add_function(CopiedTree *tree, TreeMark mark, Row *function) {
    if (tree->awaits_child && tree->open_loops->len > 0)
        tree->closed_loops++;
    else if (tree->awaits_child)
        tree->closed_functions++;
    g_array_set_size(tree->open_loops, 0);
    for (GTreeNode *first; (first = g_tree_node_first(tree->ended));)
        g_tree_remove(tree->ended, g_tree_node_key(first));
    tree->function = function;
    tree->awaits_child = mark == MARK_PARENT;
}

/* Lines in another file are inlined code, which may stand anywhere in the outer loop. */
static gboolean may_contain(const OpenLoop *open, LoopPlace label) {
    Region outer = open->label.place, inner = label.place;
    return label.number >= open->least_number && label.number <= open->most_number &&
           (!outer.file || outer.file != inner.file ||
            (outer.first_line <= inner.first_line && inner.last_line <= outer.last_line));
}

/* ONE View numbers the loops of a nest without a break, so a nest stops short of any loop that has ended. */
static OpenLoop open_loop(GTree *ended, LoopPlace label, Row *loop) {
    GTreeNode *above = g_tree_upper_bound(ended, GSIZE_TO_POINTER((gsize)label.number));
    GTreeNode *below = above ? g_tree_node_previous(above) : g_tree_node_last(ended);
    return (OpenLoop){label, below ? (gint64)GPOINTER_TO_SIZE(g_tree_node_key(below)) : 0,
                      above ? (gint64)GPOINTER_TO_SIZE(g_tree_node_key(above)) : G_MAXINT64, loop};
}

static void end_loop(CopiedTree *tree, gint64 number) {
    g_tree_insert(tree->ended, GSIZE_TO_POINTER((gsize)number), NULL);
}

static const OpenLoop *innermost(const GArray *open_loops) {
    return open_loops->len ? &g_array_index(open_loops, OpenLoop, open_loops->len - 1) : NULL;
}

static void tree_add_loop(CopiedTree *tree, TreeMark mark, LoopPlace label, Row *loop) {
    GArray *open_loops = tree->open_loops;
    /* Past a depth that no program has, the inference has strayed. */
    while (!tree->awaits_child && open_loops->len > 0 &&
           (!may_contain(innermost(open_loops), label) || open_loops->len > LIMIT_NESTING / 2)) {
        end_loop(tree, innermost(open_loops)->label.number);
        g_array_set_size(open_loops, open_loops->len - 1);
    }
    Row *parent = open_loops->len > 0 ? innermost(open_loops)->loop : NULL;
    if (loop) {
        loop->parent = parent;
        loop->nesting = mark == MARK_NONE ? NESTING_UNKNOWN : NESTING_INFERRED;
    }
    tree->awaits_child = mark == MARK_PARENT;
    OpenLoop opened = open_loop(tree->ended, label, loop ? loop : parent);
    if (mark == MARK_PARENT)
        g_array_append_val(open_loops, opened);
    else
        end_loop(tree, label.number);
}

/* Marks the nesting as unknown where rows were copied while closed. */
static void tree_finish(CopiedTree *tree, Run *run) {
    tree_add_function(tree, MARK_NONE, NULL);
    gboolean is_inferred = FALSE;
    for (guint i = 0; i < run->loops->len; i++) {
        Row *loop = run_loop(run, i);
        if (tree->closed_loops > 0) {
            loop->parent = NULL;
            loop->nesting = NESTING_UNKNOWN;
        }
        is_inferred |= loop->nesting == NESTING_INFERRED;
    }
    if (tree->closed_functions + tree->closed_loops > 0)
        run_warn(run, "Some rows were copied while closed, so their loops are missing. Expand the whole tree "
                      "before copying it, or import the HTML page.");
    if (is_inferred)
        run_warn(run,
                 "Copied text loses the tree's depth, so the loops' nesting was inferred from their numbers "
                 "and source lines. Their own figures are exact; those that include inner loops rest on the "
                 "inference.");
}

static gboolean fill_loop(SheetRun *reading, Row *loop, Region place, GError **error) {
    row_add_region(loop, place);
    cell_add_categories(record_categories(&reading->record), &loop->categories);
    return sheet_run_fill(reading, loop, error);
}

static gboolean read_tree_row(SheetRun *reading, CopiedTree *tree, GError **error) {
    const char *cell = record_text(&reading->record, COLUMN_NAME);
    g_autofree char *unmarked = NULL;
    TreeMark mark = tree_mark(cell, &unmarked);
    tree->has_marks |= mark != MARK_NONE;
    const char *label = unmarked ? unmarked : cell;
    LoopPlace place;
    Row *row = NULL;
    /* In a plain table, "Loop 1" may be a timer's name. */
    if (!cell_loop_label(label, reading->run, &place) || (mark == MARK_NONE && !place.module)) {
        if (!sheet_run_add_function(reading, label, &row, error))
            return FALSE;
        tree_add_function(tree, mark, row);
        if (row)
            cell_add_categories(record_categories(&reading->record), &row->categories);
        return TRUE;
    }
    if (record_is_present(&reading->record))
        row = run_add_loop(reading->run, tree->function, place.module, place.number);
    tree_add_loop(tree, mark, place, row);
    return !row || fill_loop(reading, row, place.place, error);
}

static gboolean read_index_row(SheetRun *reading, GError **error) {
    const Record *record = &reading->record;
    if (!sheet_run_has_row(reading))
        return TRUE;
    const char *id = record_text(record, COLUMN_LOOP_NUMBER);
    gint64 number;
    if (!g_ascii_string_to_signed(id + (g_str_has_prefix(id, "Loop ") ? strlen("Loop ") : 0), 10, 0,
                                  G_MAXINT32, &number, NULL))
        return sheet_fail(reading->sheet, record->row, error, "\"%.40s\" is not a loop's number.", id);
    LoopPlace place = cell_source_location(record_text(record, COLUMN_LOCATION), reading->run);
    Row *loop =
        run_add_loop(reading->run, NULL, place.module ? place.module : sheet_run_module(reading), number);
    loop->name = sheet_run_name(reading, record_text(record, COLUMN_NAME));
    return fill_loop(reading, loop, place.place, error);
}

static gboolean is_loops_index(const Sheet *sheet) {
    return sheet->header->by_role[COLUMN_LOOP_NUMBER] >= 0;
}

static gboolean is_compare_page(const Sheet *sheet) {
    return sheet->is_grid && sheet->header->by_role[COLUMN_MODULE] >= 0 &&
           header_metric_column(sheet->header, 0, METRIC_THREADS) >= 0;
}

gboolean is_copied_page(const Sheet *sheet) {
    gboolean is_page = is_loops_index(sheet) || is_compare_page(sheet);
    Record record = {sheet->header, sheet->table, sheet->first_row, 0};
    for (; !is_page && record.row < sheet->table->rows->len; record.row++) {
        const char *name = record_text(&record, COLUMN_NAME);
        g_autofree char *unmarked = NULL;
        is_page = tree_mark(name, &unmarked) != MARK_NONE || strstr(record_categories(&record), "(%):") ||
                  (g_str_has_prefix(name, "Loop ") && strstr(name, " - "));
    }
    return is_page && sheet->header->by_role[COLUMN_KIND] < 0;
}

gboolean read_copied_run(SheetRun *reading, GError **error) {
    g_autoptr(GArray) open_loops = g_array_new(FALSE, FALSE, sizeof(OpenLoop));
    g_autoptr(GTree) ended = g_tree_new(by_number);
    CopiedTree tree = {.open_loops = open_loops, .ended = ended};
    const Sheet *sheet = reading->sheet;
    for (guint i = 0; i < reading->found->rows->len; i++) {
        reading->record.row = g_array_index(reading->found->rows, guint, i);
        if (!(is_loops_index(sheet) ? read_index_row(reading, error) : read_tree_row(reading, &tree, error)))
            return FALSE;
    }
    tree_finish(&tree, reading->run);
    if (is_loops_index(sheet) || is_compare_page(sheet) || tree.has_marks)
        reading->run->tool = run_text(reading->run, ONEVIEW_TOOL);
    else
        sheet_run_check(reading);
    return TRUE;
}

void copied_page_join_categories(char *text) {
    for (char *at = text; (at = strchr(at, '\n')); at++) {
        char *word_end = at + 1 + strcspn(at + 1, " \t\n");
        if (at > text && g_str_has_prefix(word_end, " (%): ")) {
            *at = ' ';
            at[-1] = at[-1] == '\r' ? ' ' : at[-1];
        }
    }
}

void copied_page_finish(const char *text, SheetPlace place, Report *report) {
    for (guint i = 0; i < report->runs->len; i++)
        oneview_drop_impossible_maxima(report_run(report, i));
    Run *first = report_run(report, 0);
    /* The file's name says more than ONE View's default. */
    if (report->runs->len == 1 && g_strcmp0(first->name, "run_0") == 0)
        first->name = NULL;
    g_autoptr(GRegex) sentence =
        g_regex_new("\\b(\\d{1,9})\\sloops?\\sha(?:ve|s)\\sbeen\\sdiscarded", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(sentence, text, (gssize)place.offset, 0, 0, &match, NULL))
        return;
    g_autofree char *count = g_match_info_fetch(match, 1);
    for (guint i = 0; i < report->runs->len; i++)
        report_run(report, i)->discarded_loops = cell_number(count);
}
