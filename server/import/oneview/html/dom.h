/* Finding elements in a parsed page, and reading their text. Every function accepts a NULL node. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

/* Walks the elements under `root` in document order. */
#define DOM_EACH(node, root)                                                                                 \
    for (const xmlNode *node = dom_next(root, root); node; node = dom_next(node, root))
const xmlNode *dom_next(const xmlNode *node, const xmlNode *root);

gboolean dom_is(const xmlNode *node, const char *tag);

/* Returns the attribute's value, which the page owns, or "". */
const char *dom_attribute(const xmlNode *node, const char *name);

/* Returns the attribute as a whole number from 0, or -1. */
int dom_attribute_number(const xmlNode *node, const char *name);

gboolean dom_has_class(const xmlNode *node, const char *name);

/* Return the first such element under `root`, or NULL. */
const xmlNode *dom_find_tag(const xmlNode *root, const char *tag);
const xmlNode *dom_find_id(const xmlNode *root, const char *id);
const xmlNode *dom_find_class(const xmlNode *root, const char *name);

/* Return a table's own rows and a row's cells (xmlNode). The caller frees the array. */
GPtrArray *dom_rows(const xmlNode *table);
GPtrArray *dom_cells(const xmlNode *row);

/* Returns the item of such an array, or NULL where it has none. */
const xmlNode *dom_at(const GPtrArray *nodes, gint64 index);

/* Returns the text under `node`, trimmed, with a newline for each <br> or <hr> and without the arrows and
 * signs that open a tree's rows. The caller frees it. */
char *dom_text(const xmlNode *node);

/* Returns the number that is the whole text of `node`, or MISSING. */
double dom_number(const xmlNode *node);
