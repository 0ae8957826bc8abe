#include "import/oneview/html/detail_page.h"

#include <string.h>

#include "import/oneview/cells.h"
#include "import/oneview/facts.h"
#include "import/oneview/html/stability.h"
#include "model/detail.h"

static void start_line(GString *out) {
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    if (out->len > 0 && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
}

/* The analyser's text was plain before it was HTML, so its line ends mean what they say. */
static void append_words(GString *out, const char *text) {
    for (; *text; text++) {
        gboolean after_space = out->len == 0 || g_ascii_isspace(out->str[out->len - 1]);
        if (*text == '\n')
            start_line(out);
        else if (!g_ascii_isspace(*text))
            g_string_append_c(out, *text);
        else if (!after_space)
            g_string_append_c(out, ' ');
    }
}

static void append_table_row(GString *out, const xmlNode *row) {
    g_autoptr(GPtrArray) cells = dom_cells(row);
    for (guint i = 0; i < cells->len; i++) {
        g_autofree char *text = dom_text(cells->pdata[i]);
        if (i > 0)
            g_string_append(out, cells->len == 2 ? ": " : " | ");
        g_string_append(out, text);
    }
}

static void append_node(GString *out, const xmlNode *node, int list_depth);

static void append_children(GString *out, const xmlNode *parent, int list_depth) {
    for (const xmlNode *child = parent->children; child; child = child->next)
        append_node(out, child, list_depth);
}

static void append_node(GString *out, const xmlNode *node, int list_depth) {
    static const char *const BLOCKS[] = {"div",   "p",  "br", "ul",  "ol", "li",
                                         "table", "tr", "h3", "pre", NULL};
    if (node->type == XML_TEXT_NODE && strcmp((const char *)node->content, "►") != 0)
        append_words(out, (const char *)node->content);
    if (node->type != XML_ELEMENT_NODE || dom_has_class(node, "_list_hidden"))
        return;
    gboolean is_block = g_strv_contains(BLOCKS, (const char *)node->name);
    if (is_block)
        start_line(out);
    if (dom_is(node, "tr")) {
        append_table_row(out, node);
    } else if (dom_is(node, "h3")) {
        g_autofree char *title = dom_text(node);
        g_string_append_printf(out, "\n%s:", title);
    } else if (dom_is(node, "li")) {
        g_string_append_printf(out, "%*s- ", 2 * list_depth, "");
        append_children(out, node, list_depth + 1);
    } else {
        append_children(out, node, list_depth);
    }
    if (is_block)
        start_line(out);
}

static void add_boxes(cJSON *advice, const char *kind, const xmlNode *tab) {
    for (const xmlNode *box = tab ? tab->children : NULL; box; box = box->next) {
        const xmlNode *content = dom_has_class(box, "_fixed_box") ? dom_find_class(box, "_content") : NULL;
        if (!content)
            continue;
        g_autofree char *title = dom_text(dom_find_tag(box, "h3"));
        /* That one repeats the assembly, at great length. */
        if (strcmp(title, "ASM code") == 0)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        append_children(text, content, 0);
        detail_add_advice(advice, kind, title, g_strstrip(text->str));
    }
}

/* Before the tabs, under a table of names, the page says where the loop is and how it was unrolled. */
static void add_introduction(cJSON *advice, const xmlNode *tabs) {
    const xmlNode *table = dom_find_tag(tabs ? xmlPreviousElementSibling((xmlNode *)tabs) : NULL, "table");
    g_autoptr(GString) text = g_string_new(NULL);
    for (const xmlNode *node = table ? table->next : NULL; node; node = node->next)
        append_node(text, node, 0);
    if (*g_strstrip(text->str))
        detail_add_advice(advice, "expert", "What was analysed", text->str);
}

/* The advice on the average path, or else the first. */
static void read_advice(const Page *page, cJSON *advice) {
    static const char *const KINDS[] = {"gain", "potential", "hint", "expert", NULL};
    const xmlNode *tabs = dom_find_class(dom_find_id(page->root, "OV_panel_cqa"), "_tab_box");
    const xmlNode *header = dom_find_class(tabs, "_tab_header");
    guint found = 0;
    DOM_EACH(item, header) {
        g_autofree char *kind = dom_is(item, "li") ? dom_text(item) : NULL;
        if (kind && g_strv_contains(KINDS, kind) && ++found < G_N_ELEMENTS(KINDS))
            add_boxes(advice, kind, dom_find_id(tabs, dom_attribute(item, "data-tab")));
    }
    add_introduction(advice, tabs);
}

static const struct {
    const char *label;
    MetricId metric;
} ANALYSIS[] = {
    {"CQA speedup if no scalar integer", METRIC_SPEEDUP_NO_SCALAR_INTEGER},
    {"CQA speedup if FP arith vectorized", METRIC_SPEEDUP_FP_VECTORIZED},
    {"CQA speedup if fully vectorized", METRIC_SPEEDUP_FULLY_VECTORIZED},
    {"Vectorization ratio all", METRIC_VECTORIZATION_RATIO},
    {"Vector-efficiency ratio all", METRIC_VECTOR_LENGTH_USE},
};

static char *source_listing(const Page *page) {
    GString *listing = g_string_new(NULL);
    const xmlNode *panel = dom_find_id(page->root, "OV_panel_src");
    panel = panel ? panel : dom_find_id(page->root, "_left_panel_content"); /* of a stability report */
    DOM_EACH(node, panel) {
        g_autofree char *text = dom_is(node, "pre") ? dom_text(node) : NULL;
        if (text)
            g_string_append_printf(listing, "%s\n", text);
    }
    return g_string_free(listing, FALSE);
}

/* An instruction names its file with "_" for "/". This maps that spelling to the files' base names. */
static GHashTable *listed_files(const char *listing) {
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++) {
        const char *colon = g_str_has_prefix(line[1], "-----") ? strrchr(line[0], ':') : NULL;
        if (!colon)
            continue;
        char *path = g_strndup(line[0], (gsize)(colon - line[0]));
        char *name = g_path_get_basename(path);
        g_hash_table_insert(files, g_strdelimit(path, "/ ", '_'), name);
    }
    return files;
}

/* `origin` is "54", or "_src_mg.c_54" in later versions. A line of an unlisted file is left out. */
static Region instruction_place(const char *origin, GHashTable *files) {
    const char *mark = strrchr(origin, '_');
    g_autofree char *spelling = mark ? g_strndup(origin, (gsize)(mark - origin)) : NULL;
    Region place = {spelling ? g_hash_table_lookup(files, spelling) : NULL, 0, 0};
    if (!mark || place.file)
        cell_lines(mark ? mark + 1 : origin, &place);
    return place;
}

/* Reads "0x1606 MOVSS (%R13),%XMM0    [1]", where the last part numbers a group of memory accesses. */
static void add_instruction(cJSON *assembly, char *line, Region place) {
    char *address = strstr(line, "0x");
    char *text = address ? address + strcspn(address, " \t:") : NULL;
    if (!text || !*text)
        return;
    *text++ = '\0';
    char *group = strrchr(g_strchomp(text), '[');
    if (group && g_ascii_isspace(group[-1]) && strcmp(group + 1 + strspn(group + 1, "0123456789"), "]") == 0)
        *group = '\0';
    detail_add_instruction(assembly, address, place.file, place.first_line,
                           g_strdelimit(g_strstrip(text), "\t", ' '), MISSING);
}

static void read_assembly(const Page *page, const char *listing, cJSON *assembly) {
    g_autoptr(GHashTable) files = listed_files(listing);
    const xmlNode *panel = dom_find_id(page->root, "OV_panel_asm");
    Region place = {0};
    DOM_EACH(node, panel) {
        if (dom_is(node, "tr"))
            place = instruction_place(dom_attribute(node, "data-src"), files);
        if (!dom_is(node, "td"))
            continue;
        g_autofree char *text = dom_text(node);
        g_auto(GStrv) parts = g_strsplit(text, "\u00A0", -1);
        g_autofree char *line = g_strjoinv(" ", parts);
        add_instruction(assembly, line, place);
    }
}

/* A chain's first row is its nearest caller and has its share; the further callers are that row's children.
 */
static void read_call_chains(const Page *page, const xmlNode *panel, Row *row) {
    g_autoptr(PageTable) table = page_table_read(page, dom_find_tag(panel, "table"), NULL, NULL);
    g_autoptr(cJSON) callers = cJSON_CreateArray();
    g_autoptr(Run) scratch = run_new();
    cJSON *chain = NULL;
    for (guint i = 0; table && i < table->nodes->len; i++) {
        Record record = page_table_record(table, i, 0);
        if (tree_row_depth(table->nodes->pdata[i]) == 1)
            chain = detail_add_call_chain(callers, cell_number(table_cell(table->cells, i, 0)));
        Region place = cell_region(record_text(&record, COLUMN_LOCATION), scratch);
        if (chain)
            detail_add_frame(chain, record_text(&record, COLUMN_NAME), record_text(&record, COLUMN_MODULE),
                             place.file, place.first_line);
    }
    row_set_detail(row, DETAIL_CALLERS, callers);
}

/* Early versions have one run, and no <div> per run. */
static const xmlNode *call_chains_of_run(const xmlNode *panel, guint run_index) {
    g_autofree char *id = g_strdup_printf("div_callchains_%u", run_index + 1);
    const xmlNode *own = dom_find_id(panel, id);
    return own || run_index > 0 ? own : panel;
}

static MetricId analysis_metric(const char *label) {
    for (size_t i = 0; i < G_N_ELEMENTS(ANALYSIS); i++)
        if (strcmp(label, ANALYSIS[i].label) == 0)
            return ANALYSIS[i].metric;
    MetricId metric = metric_by_title(label);
    return metric >= FUNCTION_METRIC_COUNT ? metric : METRIC_NONE;
}

/* Path 0 is the average of the loop's paths. */
static void read_analysis(const xmlNode *average_path, Run *run, Row *loop) {
    g_autoptr(GPtrArray) rows = dom_rows(dom_find_tag(average_path, "table"));
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GPtrArray) texts = page_row_texts(rows->pdata[i]);
        if (texts->len != 2)
            continue;
        MetricId metric = analysis_metric(texts->pdata[0]);
        if (strcmp(texts->pdata[0], "Bottlenecks") == 0)
            oneview_set_bottlenecks(run, loop, texts->pdata[1]);
        else if (!is_known(row_get(loop, metric)))
            row_set(loop, metric, cell_number(texts->pdata[1]));
    }
}

/* The page's top bar has "Source: mg.c:850-915 [...]". */
static void read_place(const xmlNode *bar, Run *run, Row *row) {
    static const char LABEL[] = "Source: ";
    g_autoptr(GPtrArray) texts = page_row_texts(bar);
    for (guint i = 0; i < texts->len; i++) {
        char *text = texts->pdata[i], *more = strstr(text, " [...]");
        if (more)
            *more = '\0';
        Region place = cell_region(g_str_has_prefix(text, LABEL) ? text + strlen(LABEL) : "", run);
        if (place.first_line > 0)
            reading_set_place(run, row, place, NULL);
    }
}

void read_detail_page(HtmlReport *reading, const Page *page, const RowByRun *rows) {
    g_autofree char *listing = source_listing(page);
    g_autoptr(cJSON) assembly = cJSON_CreateArray();
    g_autoptr(cJSON) advice = cJSON_CreateArray();
    read_assembly(page, listing, assembly);
    read_advice(page, advice);
    if (reading->median_repeat != NO_NUMBER && rows->len > 1)
        stability_read_figures(page, rows);
    const xmlNode *bar = dom_find_tag(page->root, "tr");
    const xmlNode *average_path = dom_find_id(page->root, "loop_static_path_0");
    const xmlNode *call_chains = dom_find_id(page->root, "OV_panel_callchains");
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        if (!row)
            continue;
        oneview_set_source(row, listing);
        row_set_detail(row, DETAIL_ASSEMBLY, assembly);
        row_set_detail(row, DETAIL_ADVICE, advice);
        read_call_chains(page, call_chains_of_run(call_chains, i), row);
        read_place(bar, reading_run(reading, i), row);
        if (row->kind == ROW_LOOP)
            read_analysis(average_path, reading_run(reading, i), row);
    }
}
