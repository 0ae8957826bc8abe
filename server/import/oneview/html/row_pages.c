#include "import/oneview/html/row_pages.h"

#include <string.h>

#include "import/oneview/cells.h"

/* Returns the number that `pattern` captures, or MISSING. */
static double stated_number(const Page *page, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(regex, page->text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits ? cell_number(digits) : MISSING;
}

static const xmlNode *runs_description(const Page *page) {
    DOM_EACH(node, page->root) {
        g_autofree char *title = dom_is(node, "h3") ? dom_text(node) : NULL;
        if (title && g_str_has_suffix(title, "Runs Description"))
            return dom_find_tag(node->parent, "table");
    }
    return NULL;
}

static void read_setting(Run *run, const char *text, const char *label, const char **value) {
    if (g_str_has_prefix(text, label))
        *value = run_text(run, text + strlen(label) + strspn(text + strlen(label), " "));
}

/* Some versions list only what differs from the first run. */
static void read_launches(HtmlReport *reading, const Page *page) {
    g_autoptr(GPtrArray) rows = dom_rows(runs_description(page));
    for (guint i = 0; rows->len == reading_run_count(reading) && i < rows->len; i++) {
        RunCommands *launch = &g_array_index(reading->launches, RunCommands, i);
        *launch = g_array_index(reading->launches, RunCommands, 0);
        const xmlNode *row = rows->pdata[i];
        DOM_EACH(node, row) {
            g_autofree char *text = dom_text(dom_is(node, "span") ? node : NULL);
            read_setting(reading_run(reading, i), text, "Run Command:", &launch->run_command);
            read_setting(reading_run(reading, i), text, "MPI Command:", &launch->mpi_command);
        }
    }
}

/* Reads what stands around the table: the runs' commands, the number of discarded loops, and which repeat is
 * shown. */
static void read_page_notes(HtmlReport *reading, const Page *page) {
    read_launches(reading, page);
    double discarded = stated_number(page, ">\\s*+(\\d{1,9}) loops? ha(?:s|ve) been discarded");
    for (guint i = 0; i < reading_run_count(reading); i++)
        reading_run(reading, i)->discarded_loops =
            known_or(reading_run(reading, i)->discarded_loops, discarded);
    double median = stated_number(page, "for median run \\(run_(\\d{1,6})\\)");
    if (is_known(median))
        reading->median_repeat = (int)median;
}

typedef struct {
    HtmlReport *reading;
    const Page *page;
    const PageTable *table;
    GPtrArray *ancestors; /* RowByRun: the function, then the loops that are open */
} PageTree;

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

static void fill(const PageTree *tree, const Record *record, Row *row) {
    Run *run = reading_run(tree->reading, record->run_index);
    if (record_fill(record, run, row) >= 0)
        run_warn(run, "%s: some cells hold no number and were left out.", tree->page->path);
    cell_add_categories(record_categories(record), &row->categories);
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

static void add_function(const PageTree *tree, guint index, RowByRun *rows, const char *link) {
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

static Row *ancestor(const PageTree *tree, guint depth, guint run_index) {
    const RowByRun *rows = tree->ancestors->pdata[depth];
    return rows->pdata[run_index];
}

static gboolean add_loop(const PageTree *tree, guint index, RowByRun *rows) {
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

static gboolean add_row(PageTree *tree, guint index, GError **error) {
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

gboolean read_tree_page(HtmlReport *reading, const Page *page, GError **error) {
    const xmlNode *node = page_find_table(page->root, "Name");
    if (!node)
        return page_fail(page, NULL, error, "the page has no table of functions");
    g_autoptr(PageTable) table = page_table_read(page, node, NULL, error);
    if (!table || !reading_settle_runs(reading, page, table->header->run_names, table->nodes->len, error))
        return FALSE;
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    PageTree tree = {reading, page, table, ancestors};
    for (guint i = 0; i < table->nodes->len; i++)
        if (!add_row(&tree, i, error))
            return FALSE;
    read_page_notes(reading, page);
    return TRUE;
}

/* Reads the row into a loop of `scratch`, from which the report's loop takes what it lacks. */
static Row *read_listed_loop(const Record *record, Run *scratch) {
    const char *id = table_cell(record->table, record->row, 0);
    LoopPlace place = cell_source_location(record_text(record, COLUMN_LOCATION), scratch);
    const char *file = record_text(record, COLUMN_FILE), *colon = strchr(file, ':');
    if (colon) { /* 2019: "module:file" */
        g_autofree char *module = g_strndup(file, (gsize)(colon - file));
        place.module = run_text(scratch, module);
        place.place = (Region){run_text(scratch, colon + 1), 0, 0};
        cell_lines(record_text(record, COLUMN_LINES), &place.place);
    }
    if (*record_text(record, COLUMN_MODULE))
        place = (LoopPlace){.module = record_text(record, COLUMN_MODULE)};
    guint64 number;
    if (!g_ascii_string_to_unsigned(g_str_has_prefix(id, "Loop ") ? id + strlen("Loop ") : id, 10, 0,
                                    G_MAXINT64, &number, NULL))
        return NULL;
    Row *loop = run_add_loop(scratch, NULL, place.module, (gint64)number);
    record_fill(record, scratch, loop);
    loop->place = place.place;
    /* A run that never entered the loop shows 0 here. */
    if (row_get(loop, METRIC_SPEEDUP_BALANCED) == 0)
        row_set(loop, METRIC_SPEEDUP_BALANCED, MISSING);
    /* So does a loop whose strides were not analysed. */
    if (!is_known(row_get(loop, METRIC_STRIDE_1)))
        row_set(loop, METRIC_ARRAY_ACCESS_EFFICIENCY, MISSING);
    return loop;
}

static void take_missing(Row *loop, const Row *listed, MetricId first) {
    for (MetricId metric = first; metric < METRIC_COUNT; metric++)
        row_set(loop, metric, known_or(row_get(loop, metric), row_get(listed, metric)));
    if (loop->level == LEVEL_UNKNOWN)
        loop->level = listed->level;
}

static RowByRun *known_rows(const HtmlReport *reading, const Row *listed) {
    g_autofree char *key = reading_loop_key(listed->module, listed->number);
    return g_hash_table_lookup(reading->loops, key);
}

/* Pages that were picked one by one may be of different runs of one program. */
static gboolean check_rows(const HtmlReport *reading, const Page *page, const PageTable *table,
                           GError **error) {
    const double rounding = 0.011;
    g_autoptr(Run) scratch = run_new();
    for (guint i = 0; i < table->nodes->len; i++) {
        Record record = page_table_record(table, i, 0);
        const Row *listed = read_listed_loop(&record, scratch);
        if (!listed)
            return page_fail(page, table->nodes->pdata[i], error, "a row has no loop id");
        const RowByRun *rows = known_rows(reading, listed);
        const Row *loop = rows ? rows->pdata[0] : NULL;
        if (loop &&
            fabs(row_get(loop, METRIC_SELF_COVERAGE) - row_get(listed, METRIC_SELF_COVERAGE)) > rounding)
            return page_fail(page, table->nodes->pdata[i], error,
                             "its coverage differs from the functions page's, so it is of another run");
    }
    return TRUE;
}

static RowByRun *rows_for(HtmlReport *reading, const Row *listed) {
    RowByRun *rows = known_rows(reading, listed);
    if (!rows) {
        rows = reading_new_rows(reading);
        g_hash_table_insert(reading->loops, reading_loop_key(listed->module, listed->number), rows);
    }
    return rows;
}

static void add_listed_loop(HtmlReport *reading, const Page *page, const PageTable *table, guint index) {
    g_autoptr(Run) scratch = run_new();
    g_autofree char *regions =
        page_table_tooltip(table, page, index, table->header->by_role[COLUMN_LOCATION]);
    RowByRun *rows = NULL;
    for (guint i = 0; i < reading_run_count(reading); i++) {
        Record record = page_table_record(table, index, i);
        const Row *listed = read_listed_loop(&record, scratch);
        Run *run = reading_run(reading, i);
        rows = rows_for(reading, listed);
        Row *loop = rows->pdata[i];
        if (!loop && !record_is_present(&record))
            continue;
        if (!loop) {
            loop = rows->pdata[i] = run_add_loop(run, NULL, listed->module, listed->number);
            loop->name = run_text(run, record_text(&record, COLUMN_NAME));
        }
        take_missing(loop, listed, 0);
        reading_set_place(run, loop, listed->place, regions);
    }
    g_free(reading_link(reading, table->nodes->pdata[index], ROW_LOOP, rows));
}

gboolean read_loops_page(HtmlReport *reading, const Page *page, GError **error) {
    const xmlNode *node = page_find_table(page->root, "Loop id");
    /* A run without loops has no table. */
    if (!node)
        return reading_run_count(reading) > 0 ||
               page_fail(page, NULL, error, "the page has no table of loops");
    g_autoptr(PageTable) table = page_table_read(page, node, NULL, error);
    if (!table || !reading_settle_runs(reading, page, table->header->run_names, table->nodes->len, error) ||
        !check_rows(reading, page, table, error))
        return FALSE;
    for (guint i = 0; i < table->nodes->len; i++)
        add_listed_loop(reading, page, table, i);
    read_page_notes(reading, page);
    return TRUE;
}

/* Its times are one run's, so only the analyser's figures are taken, which hold for every run. */
gboolean read_expert_page(HtmlReport *reading, const Page *page, GError **error) {
    g_autoptr(PageTable) table = page_table_read(page, page_find_table(page->root, "ID"), NULL, error);
    if (!table || !check_rows(reading, page, table, error))
        return FALSE;
    g_autoptr(Run) scratch = run_new();
    for (guint i = 0; i < table->nodes->len; i++) {
        Record record = page_table_record(table, i, 0);
        const Row *listed = read_listed_loop(&record, scratch);
        const RowByRun *rows = known_rows(reading, listed);
        for (guint run = 0; rows && run < rows->len; run++)
            if (rows->pdata[run])
                take_missing(rows->pdata[run], listed, FUNCTION_METRIC_COUNT);
    }
    return TRUE;
}
