#include "import/table/tree.h"

#include <string.h>

#include "model/stated_limits.h"

typedef struct {
    Region place;
    Row *loop; /* or, where the run lacks it, the nearest one around it */
} OpenLoop;

TreeMark tree_mark(const char *cell, char **label) {
    if ((guchar)cell[0] < 0x80)
        return MARK_NONE;
    gunichar first = g_utf8_get_char(cell);
    gboolean is_parent = g_utf8_strchr("\u25ba\u25b6\u25bc", -1, first) != NULL;
    if (!is_parent && first != 0x25cb)
        return MARK_NONE;
    *label = g_strstrip(g_strdup(g_utf8_next_char(cell)));
    char *last = g_utf8_find_prev_char(*label, *label + strlen(*label));
    if (is_parent && last && g_utf8_strchr("+-\u2013\u2212", -1, g_utf8_get_char(last)))
        *last = '\0';
    g_strchomp(*label);
    return is_parent ? MARK_PARENT : MARK_LEAF;
}

void tree_init(Tree *tree) {
    *tree = (Tree){.open_loops = g_array_new(FALSE, FALSE, sizeof(OpenLoop))};
}

void tree_clear(Tree *tree) {
    g_array_unref(tree->open_loops);
}

void tree_add_function(Tree *tree, TreeMark mark, Row *function) {
    if (tree->awaits_child && tree->open_loops->len > 0)
        tree->closed_loops++;
    else if (tree->awaits_child)
        tree->closed_functions++;
    g_array_set_size(tree->open_loops, 0);
    tree->function = function;
    tree->awaits_child = mark == MARK_PARENT;
}

/* Lines in another file are inlined code, which may stand anywhere in the outer loop. */
static gboolean may_contain(Region outer, Region inner) {
    return !outer.file || outer.file != inner.file ||
           (outer.first_line <= inner.first_line && inner.last_line <= outer.last_line);
}

static const OpenLoop *innermost(const GArray *open_loops) {
    return open_loops->len ? &g_array_index(open_loops, OpenLoop, open_loops->len - 1) : NULL;
}

void tree_add_loop(Tree *tree, TreeMark mark, Region place, Row *loop) {
    GArray *open_loops = tree->open_loops;
    while (!tree->awaits_child && open_loops->len > 0 && !may_contain(innermost(open_loops)->place, place))
        g_array_set_size(open_loops, open_loops->len - 1);
    /* Sibling nests without debug data would otherwise sink ever deeper. */
    if (!tree->awaits_child && open_loops->len >= LIMIT_NESTING / 2)
        g_array_set_size(open_loops, 0);
    Row *parent = open_loops->len > 0 ? innermost(open_loops)->loop : NULL;
    if (loop) {
        loop->parent = parent;
        loop->nesting = mark == MARK_NONE ? NESTING_UNKNOWN : NESTING_INFERRED;
    }
    tree->awaits_child = mark == MARK_PARENT;
    OpenLoop opened = {place, loop ? loop : parent};
    if (mark == MARK_PARENT)
        g_array_append_val(open_loops, opened);
}

void tree_finish(Tree *tree, Run *run) {
    tree_add_function(tree, MARK_NONE, NULL);
    gboolean is_inferred = FALSE;
    for (guint i = 0; i < run->loops->len; i++) {
        Row *loop = run_loop(run, i);
        if (tree->closed_loops > 0) {
            loop->parent = NULL;
            loop->nesting = NESTING_UNKNOWN;
        }
        is_inferred |= loop->nesting == NESTING_INFERRED;
    }
    if (tree->closed_functions + tree->closed_loops > 0)
        run_warn(run, "Some rows were copied while closed, so their loops are missing. Expand the whole tree "
                      "before copying it, or import the HTML page.");
    if (is_inferred)
        run_warn(run,
                 "Copied text loses the tree's depth, so the loops' nesting was inferred from their source "
                 "lines. Their own figures are exact; those that include inner loops rest on the inference.");
}
