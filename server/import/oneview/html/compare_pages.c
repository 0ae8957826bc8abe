#include "import/oneview/html/compare_pages.h"

#include <string.h>

/* Each source function or loop has a table of its own, with a band of columns per run. Its rows are the runs'
 * names, their source regions, the titles, and then the compiled functions or loops. */
enum {
    NAMES_ROW,
    REGIONS_ROW,
    TITLES_ROW,
    FIRST_DATA_ROW,
};

static guint span_of(const xmlNode *cell) {
    return (guint)CLAMP(dom_attribute_number(cell, "colspan"), 1, G_MAXUINT16);
}

/* Returns, for each run, the cells (a GPtrArray) that `row` has in the run's band. */
static GPtrArray *bands_of(const xmlNode *row, const xmlNode *names_row) {
    g_autoptr(GPtrArray) names = dom_cells(names_row);
    g_autoptr(GPtrArray) cells = dom_cells(row);
    GPtrArray *bands = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint64 column = 0, band_end = 0;
    for (guint run = 0, next = 0; run < names->len; run++) {
        GPtrArray *band = g_ptr_array_new();
        for (band_end += span_of(names->pdata[run]); next < cells->len && column < band_end; next++) {
            g_ptr_array_add(band, cells->pdata[next]);
            column += span_of(cells->pdata[next]);
        }
        g_ptr_array_add(bands, band);
    }
    return bands;
}

/* Returns the band's list of regions, one to a line. */
static char *regions_of(const GPtrArray *band) {
    GString *lines = g_string_new(NULL);
    const xmlNode *cell = dom_at(band, 1);
    DOM_EACH(node, cell) {
        g_autofree char *text = dom_text(dom_is(node, "li") ? node : NULL);
        g_string_append_printf(lines, "%s\n", text);
    }
    return g_string_free(lines, FALSE);
}

typedef struct {
    const Page *page;
    Run *run;
    guint run_index;
    const GPtrArray *cells;
    const GPtrArray *titles; /* <th> */
    const char *file;        /* the main one */
    const char *regions;
    const xmlNode *table;
} BandRow;

typedef void (*BandRowFunc)(const BandRow *row, gpointer data);

static void visit_source_table(HtmlReport *reading, BandRow row, BandRowFunc visit, gpointer data) {
    g_autoptr(GPtrArray) rows = dom_rows(row.table);
    const xmlNode *names = dom_at(rows, NAMES_ROW);
    g_autoptr(GPtrArray) regions = bands_of(dom_at(rows, REGIONS_ROW), names);
    g_autoptr(GPtrArray) titles = bands_of(dom_at(rows, TITLES_ROW), names);
    if (titles->len != reading_run_count(reading))
        return;
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    for (guint run = 0; run < regions->len; run++)
        g_ptr_array_add(places, regions_of(regions->pdata[run]));
    for (guint i = FIRST_DATA_ROW; i < rows->len; i++) {
        g_autoptr(GPtrArray) bands = bands_of(rows->pdata[i], names);
        for (row.run_index = 0; row.run_index < bands->len; row.run_index++) {
            row.run = reading_run(reading, row.run_index);
            row.cells = bands->pdata[row.run_index];
            row.titles = titles->pdata[row.run_index];
            row.regions = places->pdata[row.run_index];
            if (row.cells->len == row.titles->len && is_known(dom_number(dom_at(row.cells, 0))))
                visit(&row, data);
        }
    }
}

static void visit_source_tables(HtmlReport *reading, const Page *page, const char *id, BandRowFunc visit,
                                gpointer data) {
    DOM_EACH(node, page->root) {
        if (dom_is(node, "table") && strcmp(dom_attribute(node, "id"), id) == 0)
            visit_source_table(reading,
                               (BandRow){.page = page,
                                         .file = dom_attribute(node->parent->parent, "data-file"),
                                         .table = node},
                               visit, data);
    }
}

static gint64 band_number(const BandRow *row) {
    return (gint64)CLAMP(dom_number(row->cells->pdata[0]), NO_NUMBER, G_MAXUINT32);
}

static char *function_key(guint run_index, const char *name) {
    return g_strdup_printf("%u %s", run_index, name ? name : "");
}

static void place_function(const BandRow *row, gpointer by_name) {
    g_autofree char *name = page_tooltip(row->page, row->cells->pdata[0]);
    g_autofree char *key = function_key(row->run_index, name);
    Row *function = g_hash_table_lookup(by_name, key);
    if (!function)
        return;
    function->number = band_number(row);
    reading_set_place(row->run, function, (Region){row->file, 0, 0}, row->regions);
}

/* The metrics' colspan is 0, so the runs are counted in the second row. */
static Header *compared_header(const xmlNode *table) {
    g_autoptr(GPtrArray) rows = dom_rows(table);
    g_autoptr(GPtrArray) titles = page_row_texts(dom_at(rows, 0));
    g_autoptr(GPtrArray) cells = dom_cells(dom_at(rows, 1));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    while (dom_attribute_number(dom_at(cells, names->len), "data-run") == (int)names->len + 1)
        g_ptr_array_add(names, dom_text(cells->pdata[names->len]));
    /* Name and Module have no cells there. */
    return names->len > 0 && cells->len == (titles->len - 2) * (guint64)names->len
               ? header_new_grid(titles, names)
               : NULL;
}

gboolean read_compared_functions(HtmlReport *reading, const Page *page, GError **error) {
    const xmlNode *node = dom_find_id(page->root, "compared_functions_table");
    Header *header = compared_header(node);
    if (!header)
        return page_fail(page, node, error, "the table's header does not name every run under every metric");
    g_autoptr(PageTable) table = page_table_read(page, node, header, error);
    if (!table || !reading_settle_runs(reading, page, header->run_names, table->nodes->len, error))
        return FALSE;
    /* A name that two functions of a run share leads to NULL. */
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < reading_run_count(reading); i++) {
        for (Record record = page_table_record(table, 0, i); record.row < table->nodes->len; record.row++) {
            if (!record_is_present(&record))
                continue;
            Row *function = run_add_function(reading_run(reading, i), record_text(&record, COLUMN_MODULE),
                                             record_text(&record, COLUMN_NAME));
            record_fill(&record, reading_run(reading, i), function);
            char *key = function_key(i, function->name);
            g_hash_table_insert(by_name, key, g_hash_table_contains(by_name, key) ? NULL : function);
        }
    }
    visit_source_tables(reading, page, "fct_cmp_table", place_function, by_name);
    return TRUE;
}

/* The only mention of a loop's module is "Sum on 2 analyzed binary loops (exe - 1, exe - 2)". The table maps
 * "RUN NUMBER" to it. */
static void collect_modules(const xmlNode *table, GHashTable *modules) {
    g_autoptr(GPtrArray) rows = dom_rows(table);
    for (guint i = FIRST_DATA_ROW; i < rows->len; i++) {
        g_autoptr(GPtrArray) texts = page_row_texts(rows->pdata[i]);
        for (guint run = 0; run < texts->len; run++) {
            const char *list =
                g_str_has_prefix(texts->pdata[run], "Sum on ") ? strchr(texts->pdata[run], '(') : NULL;
            g_auto(GStrv) loops = g_strsplit(list ? list + 1 : "", ", ", -1);
            for (char **loop = loops; *loop; loop++) {
                const char *dash = g_strrstr(*loop, " - ");
                if (dash)
                    g_hash_table_insert(modules,
                                        g_strdup_printf("%u %" G_GINT64_FORMAT, run,
                                                        g_ascii_strtoll(dash + strlen(" - "), NULL, 10)),
                                        g_strndup(*loop, (gsize)(dash - *loop)));
            }
        }
    }
}

typedef struct {
    const xmlNode *table;
    GHashTable *modules; /* of that table */
} ModuleNotes;

static void add_compared_loop(const BandRow *row, gpointer data) {
    ModuleNotes *notes = data;
    if (notes->table != row->table) {
        notes->table = row->table;
        g_hash_table_remove_all(notes->modules);
        collect_modules(row->table, notes->modules);
    }
    g_autofree char *key = g_strdup_printf("%u %" G_GINT64_FORMAT, row->run_index, band_number(row));
    Row *loop = run_add_loop(row->run, NULL, g_hash_table_lookup(notes->modules, key), band_number(row));
    for (guint i = 1; i < row->cells->len; i++) {
        g_autofree char *text = dom_text(row->titles->pdata[i]);
        Title title = title_parse(text);
        if (title.role == COLUMN_METRIC)
            row_set(loop, title.says_inclusive ? title.metric : metric_own(title.metric),
                    dom_number(row->cells->pdata[i]));
        g_free(title.run_name);
    }
    /* A loop that was not analysed shows 0 for both. */
    if (row_get(loop, METRIC_VECTOR_LENGTH_USE) == 0) {
        row_set(loop, METRIC_VECTOR_LENGTH_USE, MISSING);
        row_set(loop, METRIC_VECTORIZATION_RATIO, MISSING);
    }
    reading_set_place(row->run, loop, (Region){row->file, 0, 0}, row->regions);
}

gboolean read_compared_loops(HtmlReport *reading, const Page *page, GError **error) {
    const xmlNode *first = dom_find_tag(dom_find_id(page->root, "loop_cmp_table"), "tr");
    g_autoptr(GPtrArray) names = page_row_texts(first);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if (g_str_has_prefix(name, "Run "))
            memmove(name, name + strlen("Run "), strlen(name) - strlen("Run ") + 1);
    }
    if (!reading_settle_runs(reading, page, names, 0, error))
        return FALSE;
    g_autoptr(GHashTable) modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    ModuleNotes notes = {NULL, modules};
    visit_source_tables(reading, page, "loop_cmp_table", add_compared_loop, &notes);
    return TRUE;
}
