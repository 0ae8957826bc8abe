#include "import/oneview/cells.h"

#include <string.h>

static const char SEVERAL_REGIONS[] = "[...]";

Region cell_region(const char *cell, Run *run) {
    g_autofree char *text = g_strstrip(g_strdup(cell));
    Region region = {NULL, 0, 0};
    char *colon = strrchr(text, ':');
    if (colon && cell_lines(colon + 1, &region))
        *colon = '\0';
    region.file = run_text(run, text);
    return region.file ? region : (Region){NULL, 0, 0};
}

static gboolean is_header_file(const char *file) {
    const char *dot = strrchr(file, '.');
    return !dot || dot[1] == 'h' || dot[1] == 'H' || g_str_equal(dot, ".tcc") || g_str_equal(dot, ".inl");
}

/* Regions come in no useful order, inlined ones among them. */
static const char *main_file(const GArray *regions) {
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    const char *best = NULL;
    gsize best_score = 0;
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        gsize score = GPOINTER_TO_SIZE(g_hash_table_lookup(lines, region->file));
        if (score == 0 && !is_header_file(region->file))
            score = G_MAXINT32;
        score += (gsize)MAX(region->last_line - region->first_line, 0) + 1;
        g_hash_table_insert(lines, (gpointer)region->file, GSIZE_TO_POINTER(score));
        if (score > best_score) {
            best = region->file;
            best_score = score;
        }
    }
    return best;
}

void cell_add_regions(const char *cell, Run *run, Row *row) {
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Region));
    g_auto(GStrv) parts = g_strsplit(cell, ",", -1);
    for (char **part = parts; *part; part++) {
        Region region = cell_region(*part, run);
        if (region.file)
            g_array_append_val(regions, region);
    }
    const char *own_file = main_file(regions);
    for (int is_own = TRUE; is_own >= FALSE; is_own--)
        for (guint i = 0; i < regions->len; i++)
            if ((g_array_index(regions, Region, i).file == own_file) == is_own)
                row_add_region(row, g_array_index(regions, Region, i));
}

/* Returns a copy with one space after it, so that a dash at its end is found like any other. */
static char *without_regions_mark(const char *cell) {
    g_autofree char *text = g_strchomp(g_strdup(cell));
    if (g_str_has_suffix(text, SEVERAL_REGIONS))
        text[strlen(text) - strlen(SEVERAL_REGIONS)] = '\0';
    return g_strconcat(g_strchomp(text), " ", NULL);
}

static void set_place(LoopPlace *loop, const char *text, Run *run) {
    Row *row = row_new(ROW_LOOP, 0);
    cell_add_regions(text, run, row);
    loop->place = row->place;
    for (guint i = 1; i < row_region_count(row) && row_region(row, i)->file == loop->place.file; i++) {
        loop->place.first_line = MIN(loop->place.first_line, row_region(row, i)->first_line);
        loop->place.last_line = MAX(loop->place.last_line, row_region(row, i)->last_line);
    }
    row_free(row);
}

gboolean cell_loop_label(const char *cell, Run *run, LoopPlace *loop) {
    if (!g_str_has_prefix(cell, "Loop ") || !g_ascii_isdigit(cell[strlen("Loop ")]))
        return FALSE;
    g_autofree char *text = without_regions_mark(cell);
    char *rest;
    gint64 number = g_ascii_strtoll(text + strlen("Loop "), &rest, 10);
    if (strcmp(rest, " ") != 0 && !g_str_has_prefix(rest, " - "))
        return FALSE;
    *loop = (LoopPlace){.number = number};
    if (rest[1] == '\0')
        return TRUE;
    rest += strlen(" -");
    char *dash = g_strrstr(rest, " - ");
    if (dash) {
        loop->module = run_text(run, g_strstrip(dash + strlen(" - ")));
        *dash = '\0';
    }
    set_place(loop, rest, run);
    return TRUE;
}

LoopPlace cell_source_location(const char *cell, Run *run) {
    g_autofree char *text = without_regions_mark(cell);
    LoopPlace loop = {.number = NO_NUMBER};
    char *dash = strstr(text, " - ");
    if (dash) {
        set_place(&loop, dash + strlen(" - "), run);
        *dash = '\0';
    }
    loop.module = run_text(run, g_strstrip(text));
    return loop;
}

void cell_add_categories(const char *cell, Categories **categories) {
    static const char MARK[] = "(%):";
    for (const char *mark; (mark = strstr(cell, MARK));) {
        g_autofree char *name = g_strstrip(g_strndup(cell, (gsize)(mark - cell)));
        const char *figure = mark + strlen(MARK) + strspn(mark + strlen(MARK), " ");
        size_t length = strspn(figure, "0123456789.");
        g_autofree char *percent = g_strndup(figure, length);
        if (*name)
            categories_add(categories, name, quantity_parse(percent, '.').value);
        cell = figure + length;
        cell += strspn(cell, " ,;");
        if (g_str_has_prefix(cell, "<br") && strchr(cell, '>'))
            cell = strchr(cell, '>') + 1;
    }
}

const char *record_categories(const Record *record) {
    return table_cell(record->table, record->row,
                      g_array_index(record->header->run_columns, RunColumns, record->run_index).categories);
}
