#include "import/oneview/html/page_table.h"

const xmlNode *page_find_table(const xmlNode *root, const char *first_title) {
    DOM_EACH(node, root) {
        if (!dom_is(node, "table") ||
            !(dom_has_class(node, "_tree_table") || dom_has_class(node, "_treed_table") ||
              dom_has_class(node, "_fixed_table")))
            continue;
        g_autofree char *title = dom_text(dom_find_tag(node, "th"));
        if (g_ascii_strcasecmp(title, first_title) == 0)
            return node;
    }
    return NULL;
}

GPtrArray *page_row_texts(const xmlNode *row) {
    g_autoptr(GPtrArray) cells = dom_cells(row);
    GPtrArray *texts = g_ptr_array_new_full(cells->len, g_free);
    for (guint i = 0; i < cells->len; i++)
        g_ptr_array_add(texts, dom_text(cells->pdata[i]));
    return texts;
}

static guint cells_needed(const Header *header) {
    guint count = header->columns->len;
    while (count > 0 && header_title(header, (int)count - 1)->role != COLUMN_METRIC)
        count--;
    return count;
}

PageTable *page_table_read(const Page *page, const xmlNode *table, Header *header, GError **error) {
    g_autoptr(GPtrArray) rows = dom_rows(table);
    g_autoptr(GPtrArray) titles = page_row_texts(dom_at(rows, 0));
    g_autoptr(PageTable) read = g_new(PageTable, 1);
    *read = (PageTable){header ? header : header_new(titles), table_new(page->path), g_ptr_array_new()};
    guint needed = cells_needed(read->header);
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GPtrArray) cells = dom_cells(rows->pdata[i]);
        if (!dom_is(dom_at(cells, 0), "td"))
            continue;
        if (cells->len < needed) {
            page_fail(page, rows->pdata[i], error, "a row has fewer cells than its table has columns");
            return NULL;
        }
        g_ptr_array_add(read->nodes, rows->pdata[i]);
        table_add_row(read->cells, (guint)xmlGetLineNo(rows->pdata[i]));
        for (guint column = 0; column < cells->len; column++) {
            g_autofree char *text = page_whole_text(page, cells->pdata[column]);
            table_add_cell(read->cells, text, -1);
        }
    }
    return g_steal_pointer(&read);
}

void page_table_free(PageTable *table) {
    header_free(table->header);
    table_free(table->cells);
    g_ptr_array_unref(table->nodes);
    g_free(table);
}

char *page_table_tooltip(const PageTable *table, const Page *page, guint row, int column) {
    g_autoptr(GPtrArray) cells = dom_cells(table->nodes->pdata[row]);
    return page_tooltip(page, dom_at(cells, column));
}

guint tree_row_depth(const xmlNode *row) {
    const char *id = dom_attribute(row, "id");
    if (!g_str_has_prefix(id, "_tr_"))
        return 0;
    guint depth = 0;
    for (id += sizeof "_tr_" - 1; *id; id++)
        depth += *id == '_';
    return depth;
}
