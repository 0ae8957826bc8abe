/* A page's table as rows of cells under a header, for the header-driven reader. */
#pragma once

#include "import/oneview/html/page.h"
#include "import/table/record.h"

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
