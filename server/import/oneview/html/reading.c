#include "import/oneview/html/reading.h"

#include <string.h>

#include "base/path.h"
#include "import/oneview/cells.h"
#include "import/oneview/facts.h"
#include "import/report_size.h"

static int by_text(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    return strcmp(a, b);
}

HtmlReport *reading_new(Report *report) {
    HtmlReport *reading = g_new(HtmlReport, 1);
    *reading = (HtmlReport){
        .report = report,
        .loops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .links = g_tree_new_full(by_text, NULL, g_free, (GDestroyNotify)g_ptr_array_unref),
        .launches = g_array_new(FALSE, TRUE, sizeof(RunCommands)),
        .median_repeat = NO_NUMBER,
    };
    return reading;
}

void reading_free(HtmlReport *reading) {
    g_hash_table_unref(reading->loops);
    g_tree_unref(reading->links);
    g_array_unref(reading->launches);
    g_clear_pointer(&reading->repeat_wall_s, g_array_unref);
    g_clear_pointer(&reading->repeat_profiled_s, g_array_unref);
    g_free(reading);
}

gboolean reading_check_run_count(const HtmlReport *reading, const Page *page, guint count, GError **error) {
    return count == reading_run_count(reading) ||
           page_fail(page, NULL, error, "it has another number of runs than the report's other pages");
}

gboolean reading_settle_runs(HtmlReport *reading, const Page *page, const GPtrArray *names, guint rows,
                             GError **error) {
    if (reading_run_count(reading) > 0)
        return reading_check_run_count(reading, page, names->len, error);
    if (names->len == 0)
        return page_fail(page, NULL, error, "its table names no run");
    if (!check_report_size(names->len, rows, error))
        return FALSE;
    for (guint i = 0; i < names->len; i++) {
        Run *run = report_add_run(reading->report, names->pdata[i]);
        run->tool = run_text(run, ONEVIEW_TOOL);
    }
    g_array_set_size(reading->launches, names->len);
    return TRUE;
}

RowByRun *reading_new_rows(const HtmlReport *reading) {
    RowByRun *rows = g_ptr_array_new();
    g_ptr_array_set_size(rows, (int)reading_run_count(reading));
    return rows;
}

char *reading_loop_key(const char *module, gint64 number) {
    return g_strdup_printf("%" G_GINT64_FORMAT " %s", number, module ? module : "");
}

/* Returns the last argument of the node's "_action_3(this,1,-1, 'loops/exe_7.html');", or NULL. */
static char *action_target(const xmlNode *node) {
    const char *start = strchr(dom_attribute(node, "ondblclick"), '\'');
    const char *end = start ? strrchr(start + 1, '\'') : NULL;
    return end ? g_strndup(start + 1, (gsize)(end - start - 1)) : NULL;
}

/* A stability report has the action on the first cell, and gives only the page's stem. */
static char *linked_page(const xmlNode *table_row, const char *folder) {
    g_autofree char *path = action_target(table_row);
    if (path && g_str_has_prefix(path, folder))
        return g_steal_pointer(&path);
    g_autofree char *stem = action_target(dom_find_tag(table_row, "td"));
    return stem ? g_strconcat(folder, stem, ".html", NULL) : NULL;
}

char *reading_link(HtmlReport *reading, const xmlNode *table_row, RowKind kind, RowByRun *rows) {
    char *path = linked_page(table_row, kind == ROW_LOOP ? "loops/" : "functions/");
    if (!path)
        return NULL;
    const RowByRun *known = g_tree_lookup(reading->links, path);
    if (known != rows)
        g_tree_insert(reading->links, g_strdup(path), known ? g_ptr_array_new() : g_ptr_array_ref(rows));
    return path;
}

/* Returns the lines that the row's regions span in `file`: none if it has no region there. */
static Region span_in(const Row *row, const char *file) {
    Region span = {file, 0, 0};
    for (guint i = 0; i < row_region_count(row); i++) {
        const Region *region = row_region(row, i);
        if (strcmp(region->file, file) != 0)
            continue;
        span.first_line = span.first_line ? MIN(span.first_line, region->first_line) : region->first_line;
        span.last_line = MAX(span.last_line, region->last_line);
    }
    return span;
}

void reading_set_place(Run *run, Row *row, Region place, const char *regions) {
    if (row->place.file)
        return;
    /* Each of a page's runs gets a copy of the regions, so a list is cut far above any real one. */
    const gsize most_bytes = 32 << 10;
    g_autofree char *listed = regions ? g_strndup(regions, strnlen(regions, most_bytes)) : g_strdup("");
    g_auto(GStrv) lines = g_strsplit(listed, "\n", -1);
    gboolean is_cut = strlen(listed) == most_bytes;
    for (char **line = lines; *line && (line[1] || !is_cut); line++) {
        Region region = cell_region(base_name(*line), run);
        if (region.first_line > 0)
            row_add_region(row, region);
    }
    place.file = run_text(run, place.file);
    if (place.file && place.first_line == 0)
        place = span_in(row, place.file);
    if (place.first_line > 0)
        row->place = place;
}
