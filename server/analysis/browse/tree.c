#include "analysis/browse/tree.h"

/* A row's place and state. Node 0 is the root, then come the functions, the loops and the group. */
typedef struct {
    guint first_child; /* into TreeWalk.children */
    guint child_count;
    guint is_match : 1;
    guint holds_match : 1;
    guint is_shown : 1;
    guint is_opened : 1;
} Node;

typedef struct {
    const Run *run;
    const TreeQuery *query;
    const Search *search;
    Tree *tree;
    Node *nodes;
    Row **children;
    GHashTable *listed; /* the words of TreeQuery.open */
    gboolean open_all;
} TreeWalk;

static guint count_rows(const TreeWalk *walk) {
    return run_row_count(walk->run) + (walk->tree->group ? 1 : 0);
}

static Row *row_at(const TreeWalk *walk, guint index) {
    return index < run_row_count(walk->run) ? run_row(walk->run, index) : walk->tree->group;
}

/* NULL stands for the root. */
static Node *node_of(const TreeWalk *walk, const Row *row) {
    if (!row)
        return &walk->nodes[0];
    if (row == walk->tree->group)
        return &walk->nodes[count_rows(walk)];
    return &walk->nodes[row->id + (row->kind == ROW_LOOP ? walk->run->functions->len : 0)];
}

static const Row *row_above(const TreeWalk *walk, const Row *row) {
    if (row->kind == ROW_FUNCTION)
        return NULL;
    if (row->parent)
        return row->parent;
    return row->function ? row->function : walk->tree->group;
}

static Row *make_group(const Run *run) {
    Row *group = NULL;
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        if (loop->function)
            continue;
        if (!group) {
            group = row_new(ROW_FUNCTION, 0);
            group->module = "";
            group->is_by_source = loop->is_by_source;
            group->name = "Loops outside any listed function";
            g_strlcpy(group->key, TREE_GROUP_KEY, sizeof group->key);
            row_set(group, METRIC_COVERAGE, 0);
            row_set(group, METRIC_TIME, 0);
        }
        /* One unknown figure makes the sum unknown. */
        row_set(group, METRIC_COVERAGE,
                row_get(group, METRIC_COVERAGE) + row_get(loop, METRIC_SELF_COVERAGE));
        row_set(group, METRIC_TIME, row_get(group, METRIC_TIME) + row_get(loop, METRIC_SELF_TIME));
    }
    return group;
}

static gboolean passes(const TreeWalk *walk, const Row *row) {
    double coverage = known_or(row_get(row, METRIC_COVERAGE), row_get(row, METRIC_SELF_COVERAGE));
    return row != walk->tree->group && row_passes(row, &walk->query->filter, coverage);
}

static gboolean is_under_match(const TreeWalk *walk, const Row *row) {
    while ((row = row_above(walk, row)))
        if (node_of(walk, row)->is_match)
            return TRUE;
    return FALSE;
}

/* A function's name narrows a search for loops, but by itself finds only the function. */
static gboolean is_found(const Search *search, const Row *row) {
    if (row->kind == ROW_FUNCTION)
        return search_finds_row(search, row);
    SearchWords own = search_in_row(search, row);
    if (!own || search_is_met(search, own))
        return own != 0;
    SearchWords in_function = search_in_text(search, row->name);
    return !search_is_met(search, in_function) && search_is_met(search, own | in_function);
}

static void mark_matches(TreeWalk *walk) {
    for (guint i = 0; i < count_rows(walk); i++) {
        const Row *row = row_at(walk, i);
        if (!passes(walk, row) || !is_found(walk->search, row))
            continue;
        node_of(walk, row)->is_match = TRUE;
        while ((row = row_above(walk, row)))
            node_of(walk, row)->holds_match = TRUE;
    }
}

static void mark_shown(TreeWalk *walk) {
    for (guint i = 0; i < count_rows(walk); i++) {
        const Row *row = row_at(walk, i);
        if (!passes(walk, row) ||
            (walk->search && !node_of(walk, row)->is_match && !is_under_match(walk, row)))
            continue;
        /* A row brings its ancestors, whose own figures may be unknown. */
        for (; row && !node_of(walk, row)->is_shown; row = row_above(walk, row)) {
            node_of(walk, row)->is_shown = TRUE;
            node_of(walk, row_above(walk, row))->child_count++;
        }
    }
}

static void collect_children(TreeWalk *walk) {
    guint next = 0;
    for (guint i = 0; i <= count_rows(walk); i++) {
        walk->nodes[i].first_child = next;
        next += walk->nodes[i].child_count;
        walk->nodes[i].child_count = 0;
    }
    for (guint i = 0; i < count_rows(walk); i++) {
        Row *row = row_at(walk, i);
        Node *above = node_of(walk, row_above(walk, row));
        if (node_of(walk, row)->is_shown)
            walk->children[above->first_child + above->child_count++] = row;
    }
}

/* From the hottest function that has loops, down through the hottest child, while that has any time. */
static void open_hot_path(TreeWalk *walk) {
    for (Node *node = node_of(walk, NULL); node;) {
        const Row *hottest = NULL;
        for (guint i = 0; i < node->child_count; i++) {
            const Row *child = walk->children[node->first_child + i];
            gboolean leads_on =
                child->kind == ROW_LOOP ? row_heat(child) != 0 : node_of(walk, child)->child_count > 0;
            if (leads_on && (!hottest || known_or(row_heat(child), 0) > known_or(row_heat(hottest), 0)))
                hottest = child;
        }
        node->is_opened = hottest != NULL;
        node = hottest ? node_of(walk, hottest) : NULL;
    }
}

static void open_ancestors(TreeWalk *walk, const Row *row) {
    while (row && (row = row_above(walk, row)))
        node_of(walk, row)->is_opened = TRUE;
}

static gboolean is_open(const TreeWalk *walk, const Row *row) {
    const Node *node = node_of(walk, row);
    if (node->child_count == 0)
        return FALSE;
    char closed[ROW_KEY_SIZE + 1] = "-";
    g_strlcpy(closed + 1, row->key, ROW_KEY_SIZE);
    if (g_hash_table_contains(walk->listed, closed))
        return FALSE;
    gboolean is_only_heading = row == walk->tree->group && walk->run->functions->len == 0;
    return walk->open_all || node->is_opened || node->holds_match || is_only_heading ||
           g_hash_table_contains(walk->listed, row->key);
}

/* Recursion is bounded by the nesting limit. */
static void add_children(TreeWalk *walk, const Node *parent, guint depth) {
    Row **children = walk->children + parent->first_child;
    sort_rows(children, parent->child_count, walk->query->lines_needed, walk->query->order);
    for (guint i = 0; i < parent->child_count; i++) {
        const Node *node = node_of(walk, children[i]);
        TreeLine line = {children[i], depth, node->child_count, is_open(walk, children[i]), node->is_match};
        g_array_append_val(walk->tree->lines, line);
        if (line.is_open)
            add_children(walk, node, depth + 1);
    }
}

Tree *tree_flatten(const Run *run, const TreeQuery *query) {
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){g_array_sized_new(FALSE, FALSE, sizeof(TreeLine), run->functions->len), make_group(run)};
    g_auto(GStrv) words = g_strsplit(query->open ? query->open : "", ",", -1);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words; *word; word++)
        g_hash_table_add(listed, *word);
    g_autofree Node *nodes = g_new0(Node, run_row_count(run) + 2);
    g_autofree Row **children = g_new0(Row *, run_row_count(run) + 1);

    g_autoptr(Search) search = search_new(query->filter.search);
    TreeWalk walk = {run, query, search, tree, nodes, children, listed, g_hash_table_contains(listed, "all")};
    if (search)
        mark_matches(&walk);
    mark_shown(&walk);
    collect_children(&walk);
    if (g_hash_table_contains(listed, "hot"))
        open_hot_path(&walk);
    if (query->reveal)
        open_ancestors(&walk, run_find_row(run, query->reveal));
    add_children(&walk, node_of(&walk, NULL), 0);
    return tree;
}

void tree_free(Tree *tree) {
    g_array_unref(tree->lines);
    g_clear_pointer(&tree->group, row_free);
    g_free(tree);
}
