#include "import/oneview/text/tree.h"

#include <string.h>

#include "model/stated_limits.h"

typedef struct {
    LoopPlace label;
    gint64 least_number, most_number; /* that a loop inside it can have */
    Row *loop;                        /* or, where the run lacks it, the nearest one around it */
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

static int by_number(gconstpointer a, gconstpointer b) {
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) - (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

void tree_init(Tree *tree) {
    *tree = (Tree){.open_loops = g_array_new(FALSE, FALSE, sizeof(OpenLoop)), .ended = g_tree_new(by_number)};
}

void tree_clear(Tree *tree) {
    g_array_unref(tree->open_loops);
    g_tree_unref(tree->ended);
}

void tree_add_function(Tree *tree, TreeMark mark, Row *function) {
    if (tree->awaits_child && tree->open_loops->len > 0)
        tree->closed_loops++;
    else if (tree->awaits_child)
        tree->closed_functions++;
    g_array_set_size(tree->open_loops, 0);
    g_tree_remove_all(tree->ended);
    tree->function = function;
    tree->awaits_child = mark == MARK_PARENT;
}

/* Lines in another file are inlined code, which may stand anywhere in the outer loop. */
static gboolean may_contain(const OpenLoop *open, LoopPlace label) {
    Region outer = open->label.place, inner = label.place;
    return label.number >= open->least_number && label.number <= open->most_number &&
           (!outer.file || outer.file != inner.file ||
            (outer.first_line <= inner.first_line && inner.last_line <= outer.last_line));
}

/* ONE View numbers the loops of a nest without a break, so a nest stops short of any loop that has ended. */
static OpenLoop open_loop(GTree *ended, LoopPlace label, Row *loop) {
    GTreeNode *above = g_tree_upper_bound(ended, GSIZE_TO_POINTER((gsize)label.number));
    GTreeNode *below = above ? g_tree_node_previous(above) : g_tree_node_last(ended);
    return (OpenLoop){label, below ? (gint64)GPOINTER_TO_SIZE(g_tree_node_key(below)) : 0,
                      above ? (gint64)GPOINTER_TO_SIZE(g_tree_node_key(above)) : G_MAXINT64, loop};
}

static void end_loop(Tree *tree, gint64 number) {
    g_tree_insert(tree->ended, GSIZE_TO_POINTER((gsize)number), NULL);
}

static const OpenLoop *innermost(const GArray *open_loops) {
    return open_loops->len ? &g_array_index(open_loops, OpenLoop, open_loops->len - 1) : NULL;
}

void tree_add_loop(Tree *tree, TreeMark mark, LoopPlace label, Row *loop) {
    GArray *open_loops = tree->open_loops;
    /* Past a depth that no program has, the inference has strayed. */
    while (!tree->awaits_child && open_loops->len > 0 &&
           (!may_contain(innermost(open_loops), label) || open_loops->len > LIMIT_NESTING / 2)) {
        end_loop(tree, innermost(open_loops)->label.number);
        g_array_set_size(open_loops, open_loops->len - 1);
    }
    Row *parent = open_loops->len > 0 ? innermost(open_loops)->loop : NULL;
    if (loop) {
        loop->parent = parent;
        loop->nesting = mark == MARK_NONE ? NESTING_UNKNOWN : NESTING_INFERRED;
    }
    tree->awaits_child = mark == MARK_PARENT;
    OpenLoop opened = open_loop(tree->ended, label, loop ? loop : parent);
    if (mark == MARK_PARENT)
        g_array_append_val(open_loops, opened);
    else
        end_loop(tree, label.number);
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
                 "Copied text loses the tree's depth, so the loops' nesting was inferred from their numbers "
                 "and source "
                 "lines. Their own figures are exact; those that include inner loops rest on the inference.");
}
