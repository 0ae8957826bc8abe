/* One page of a report, parsed. A page is large, so a reader frees it before it opens the next. */
#pragma once

#include "import/bundle/bundle.h"
#include "import/oneview/html/dom.h"
#include "import/table/record.h"

typedef struct {
    const char *path;
    char *text;
    xmlDoc *document;
    const xmlNode *root; /* without scripts, and with only the attributes that readers use */
    GPtrArray *tooltips; /* texts, as HTML */
} Page;

/* Reads and parses `file`, and keeps it, less its environment variables, among the originals of `report`.
 * Fails for a page that is cut off. The caller frees the page. */
Page *page_open(Bundle *bundle, BundleFile *file, Report *report, GError **error);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* Returns the tooltip of `node` or of an element under it as plain text, with a newline for each <br>, or
 * NULL. The caller frees it. */
char *page_tooltip(const Page *page, const xmlNode *node);

/* Sets an ERROR_MALFORMED that names the page and the line of `node`, which may be NULL. Returns FALSE. */
gboolean page_fail(const Page *page, const xmlNode *node, GError **error, const char *cause);

/* A page's table as rows of cells under a header. */
typedef struct {
    Header *header;
    Table *cells;     /* the data rows; cut cells are whole */
    GPtrArray *nodes; /* the <tr> of each */
} PageTable;

/* Returns the first tree or flat table under `root` whose first column is titled `first_title`, in any letter
 * case, or NULL. */
const xmlNode *page_find_table(const xmlNode *root, const char *first_title);

/* Returns the texts of a row's cells. The caller frees the array. */
GPtrArray *page_row_texts(const xmlNode *row);

/* Reads the rows that have a <td>. It takes over `header`; with NULL the first row is the header. Fails where
 * a row lacks figures, since the rest could not be placed. The caller frees the result. */
PageTable *page_table_read(const Page *page, const xmlNode *table, Header *header, GError **error);
void page_table_free(PageTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageTable, page_table_free)

static inline Record page_table_record(const PageTable *table, guint row, guint run_index) {
    return (Record){table->header, table->cells, row, run_index};
}

/* Returns the tooltip of a cell, or NULL. The caller frees it. */
char *page_table_tooltip(const PageTable *table, const Page *page, guint row, int column);

/* A tree's row id is its path: returns 1 for "_tr_7_2", 2 for "_tr_7_2_1" and 0 for a row without one. */
guint tree_row_depth(const xmlNode *row);
