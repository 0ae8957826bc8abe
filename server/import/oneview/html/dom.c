#include "import/oneview/html/dom.h"

#include <string.h>

#include "import/table/table.h"

const xmlNode *dom_next(const xmlNode *node, const xmlNode *root) {
    while (node) {
        if (node->type == XML_ELEMENT_NODE && node->children) {
            node = node->children;
        } else {
            while (node != root && !node->next)
                node = node->parent;
            node = node == root ? NULL : node->next;
        }
        if (node && node->type == XML_ELEMENT_NODE)
            return node;
    }
    return NULL;
}

gboolean dom_is(const xmlNode *node, const char *tag) {
    return node && node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, tag) == 0;
}

const char *dom_attribute(const xmlNode *node, const char *name) {
    if (!node || node->type != XML_ELEMENT_NODE)
        return "";
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (strcmp((const char *)attribute->name, name) == 0 && attribute->children &&
            attribute->children->content)
            return (const char *)attribute->children->content;
    return "";
}

int dom_attribute_number(const xmlNode *node, const char *name) {
    guint64 number;
    return g_ascii_string_to_unsigned(dom_attribute(node, name), 10, 0, G_MAXINT, &number, NULL) ? (int)number
                                                                                                 : -1;
}

gboolean dom_has_class(const xmlNode *node, const char *name) {
    const char *classes = dom_attribute(node, "class");
    size_t length = strlen(name);
    for (const char *at = strstr(classes, name); at; at = strstr(at + length, name))
        if ((at == classes || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return TRUE;
    return FALSE;
}

static gboolean has_id(const xmlNode *node, const char *id) {
    return strcmp(dom_attribute(node, "id"), id) == 0;
}

static const xmlNode *find(const xmlNode *root, gboolean (*matches)(const xmlNode *, const char *),
                           const char *what) {
    DOM_EACH(node, root) {
        if (matches(node, what))
            return node;
    }
    return NULL;
}

const xmlNode *dom_find_tag(const xmlNode *root, const char *tag) {
    return find(root, dom_is, tag);
}

const xmlNode *dom_find_id(const xmlNode *root, const char *id) {
    return find(root, has_id, id);
}

const xmlNode *dom_find_class(const xmlNode *root, const char *name) {
    return find(root, dom_has_class, name);
}

static void collect_rows(const xmlNode *parent, GPtrArray *rows) {
    for (xmlNode *child = parent ? parent->children : NULL; child; child = child->next) {
        if (dom_is(child, "tr"))
            g_ptr_array_add(rows, child);
        else if (dom_is(child, "tbody") || dom_is(child, "thead"))
            collect_rows(child, rows);
    }
}

GPtrArray *dom_rows(const xmlNode *table) {
    GPtrArray *rows = g_ptr_array_new();
    collect_rows(table, rows);
    return rows;
}

GPtrArray *dom_cells(const xmlNode *row) {
    GPtrArray *cells = g_ptr_array_new();
    for (xmlNode *child = row ? row->children : NULL; child; child = child->next)
        if (dom_is(child, "td") || dom_is(child, "th"))
            g_ptr_array_add(cells, child);
    return cells;
}

const xmlNode *dom_at(const GPtrArray *nodes, gint64 index) {
    return index >= 0 && index < nodes->len ? nodes->pdata[index] : NULL;
}

static gboolean is_tree_control(const xmlNode *node) {
    static const char *const MARKERS[] = {"►", "▼", "○", "▶", NULL};
    if (!dom_is(node, "span"))
        return FALSE;
    const xmlNode *text = node->children;
    return dom_has_class(node, "span_expand") ||
           (text && text->type == XML_TEXT_NODE && g_strv_contains(MARKERS, (const char *)text->content));
}

/* The parser bounds a page's depth, and so this recursion. */
static void append_text(GString *out, const xmlNode *node) {
    if (node->type == XML_TEXT_NODE)
        g_string_append(out, (const char *)node->content);
    else if (dom_is(node, "br") || dom_is(node, "hr"))
        g_string_append_c(out, '\n');
    else if (node->type == XML_ELEMENT_NODE && !is_tree_control(node))
        for (const xmlNode *child = node->children; child; child = child->next)
            append_text(out, child);
}

char *dom_text(const xmlNode *node) {
    GString *text = g_string_new(NULL);
    if (node)
        append_text(text, node);
    return g_strstrip(g_string_free(text, FALSE));
}

double dom_number(const xmlNode *node) {
    g_autofree char *text = dom_text(node);
    return cell_number(text);
}
