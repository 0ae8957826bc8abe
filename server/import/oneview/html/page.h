/* One page of a report, parsed. A page is large, so a reader frees it before it opens the next. */
#pragma once

#include "import/bundle.h"
#include "import/oneview/html/dom.h"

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

/* Returns the text of `cell`, from its tooltip where the cell is cut short. The caller frees it. */
char *page_whole_text(const Page *page, const xmlNode *cell);

/* Sets an ERROR_MALFORMED that names the page and the line of `node`, which may be NULL. Returns FALSE. */
gboolean page_fail(const Page *page, const xmlNode *node, GError **error, const char *cause);
