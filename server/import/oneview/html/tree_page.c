/* fcts_and_loops.html, and a stability report's functions.html. */
#include <string.h>

#include "import/oneview/html/page_table.h"
#include "import/oneview/html/reading.h"
#include "import/oneview/text/cells.h"

typedef struct {
    Reading *reading;
    const Page *page;
    const PageTable *table;
    GPtrArray *ancestors; /* RowByRun: the function, then the loops that are open */
} Tree;

/* Cells have two decimals, which add up badly over a thousand rows. Later versions put the exact share on the
 * row. */
static void sharpen_coverage(Row *row, const xmlNode *node, guint run_index, gboolean is_leaf) {
    const double rounding = 0.00501;
    g_autofree char *name = g_strdup_printf("data-__inc_cov_%u", run_index);
    double exact = cell_number(dom_attribute(node, name)), shown = row_get(row, METRIC_COVERAGE);
    if (!(fabs(exact - shown) < rounding))
        return;
    row_set(row, METRIC_COVERAGE, exact);
    if (is_leaf && row_get(row, METRIC_SELF_COVERAGE) == shown)
        row_set(row, METRIC_SELF_COVERAGE, exact);
}

static void fill(const Tree *tree, const Record *record, Row *row) {
    Run *run = reading_run(tree->reading, record->run_index);
    if (record_fill(record, run, row) >= 0)
        run_warn(run, "%s: some cells hold no number and were left out.", tree->page->path);
    const GPtrArray *nodes = tree->table->nodes;
    const xmlNode *node = nodes->pdata[record->row];
    gboolean is_leaf = tree_row_depth(dom_at(nodes, record->row + 1)) <= tree_row_depth(node);
    sharpen_coverage(row, node, record->run_index, is_leaf);
}

/* A function's id shows only in its page's name: "functions/MODULE_ID.html". */
static gint64 function_number(const char *link, const char *module) {
    const char *modules[] = {module, "binary"};
    for (size_t i = 0; link && i < G_N_ELEMENTS(modules); i++) {
        g_autofree char *prefix = g_strdup_printf("functions/%s_", modules[i]);
        if (!g_str_has_prefix(link, prefix) || !g_ascii_isdigit(link[strlen(prefix)]))
            continue;
        char *end;
        gint64 number = g_ascii_strtoll(link + strlen(prefix), &end, 10);
        if (strcmp(end, ".html") == 0)
            return number;
    }
    return NO_NUMBER;
}

static void add_function(const Tree *tree, guint index, RowByRun *rows, const char *link) {
    for (guint i = 0; i < rows->len; i++) {
        Record record = page_table_record(tree->table, index, i);
        if (!record_is_present(&record))
            continue;
        Row *function = run_add_function(reading_run(tree->reading, i), record_text(&record, COLUMN_MODULE),
                                         record_text(&record, COLUMN_NAME));
        function->number = function_number(link, function->module);
        fill(tree, &record, function);
        rows->pdata[i] = function;
    }
}

static Row *ancestor(const Tree *tree, guint depth, guint run_index) {
    const RowByRun *rows = tree->ancestors->pdata[depth];
    return rows->pdata[run_index];
}

static gboolean add_loop(const Tree *tree, guint index, RowByRun *rows) {
    Record first = page_table_record(tree->table, index, 0);
    g_autofree char *label = g_strdup(record_text(&first, COLUMN_NAME));
    label[0] = g_ascii_toupper(label[0]); /* stability reports write "loop 7" */
    LoopPlace place;
    if (!cell_loop_label(label, reading_run(tree->reading, 0), &place))
        return FALSE;
    g_autofree char *regions =
        page_table_tooltip(tree->table, tree->page, index, first.header->by_role[COLUMN_NAME]);
    const char *module = place.module ? place.module : record_text(&first, COLUMN_MODULE);
    guint depth = tree->ancestors->len;
    for (guint i = 0; i < rows->len; i++) {
        Record record = page_table_record(tree->table, index, i);
        Run *run = reading_run(tree->reading, i);
        Row *function = ancestor(tree, 0, i);
        if (!function && !record_is_present(&record))
            continue;
        Row *loop = run_add_loop(run, function, module, place.number);
        loop->parent = depth > 1 ? ancestor(tree, depth - 1, i) : NULL;
        loop->nesting = NESTING_KNOWN;
        reading_set_place(run, loop, place.place, regions);
        fill(tree, &record, loop);
        module = loop->module;
        rows->pdata[i] = loop;
    }
    g_hash_table_insert(tree->reading->loops, reading_loop_key(module, place.number), g_ptr_array_ref(rows));
    return TRUE;
}

static gboolean add_row(Tree *tree, guint index, GError **error) {
    const xmlNode *node = tree->table->nodes->pdata[index];
    guint depth = tree_row_depth(node);
    if (depth == 0 || depth > tree->ancestors->len + 1)
        return page_fail(tree->page, node, error, "a row's place in the tree is not stated");
    g_ptr_array_set_size(tree->ancestors, (int)depth - 1);
    g_autoptr(GPtrArray) rows = reading_new_rows(tree->reading);
    g_autofree char *link = reading_link(tree->reading, node, depth == 1 ? ROW_FUNCTION : ROW_LOOP, rows);
    if (depth == 1)
        add_function(tree, index, rows, link);
    else if (!add_loop(tree, index, rows))
        return page_fail(tree->page, node, error, "a row under a function is not a loop");
    g_ptr_array_add(tree->ancestors, g_steal_pointer(&rows));
    return TRUE;
}

gboolean read_tree_page(Reading *reading, const Page *page, GError **error) {
    const xmlNode *node = page_find_table(page->root, "Name");
    if (!node)
        return page_fail(page, NULL, error, "the page has no table of functions");
    g_autoptr(PageTable) table = page_table_read(page, node, NULL, error);
    if (!table || !reading_settle_runs(reading, page, table->header->run_names, table->nodes->len, error))
        return FALSE;
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Tree tree = {reading, page, table, ancestors};
    for (guint i = 0; i < table->nodes->len; i++)
        if (!add_row(&tree, i, error))
            return FALSE;
    read_page_notes(reading, page);
    return TRUE;
}
