#include "import/oneview/html/advice.h"

#include <string.h>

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

void page_read_advice(const Page *page, cJSON *advice) {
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
