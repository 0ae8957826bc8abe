#include "analysis/insight/icicle.h"

#include <string.h>

#include "analysis/insight/costs.h"

#define SMALLEST_SHARE 0.002 /* of the focus */
#define MOST_LEVELS 12

static void attach(IcicleNode *parent, IcicleNode *child) {
    child->parent = parent;
    child->next = parent->first_child;
    parent->first_child = child;
}

static IcicleNode *add_heading(Icicle *tree, IcicleNode *parent, const char *kind, const char *name,
                               char *id) {
    IcicleNode *node = g_hash_table_lookup(tree->headings, id);
    if (node) {
        g_free(id);
        return node;
    }
    node = g_new(IcicleNode, 1);
    *node = (IcicleNode){.kind = kind, .id = id, .name = name};
    g_hash_table_insert(tree->headings, id, node);
    attach(parent, node);
    return node;
}

static IcicleNode *parent_of(Icicle *tree, const Row *row) {
    if (row->parent)
        return &tree->loops[row->parent->id - 1];
    if (row->function)
        return &tree->functions[row->function->id - 1];
    IcicleNode *module =
        add_heading(tree, &tree->root, "module", row->module, g_strconcat("m:", row->module, NULL));
    if (row->kind == ROW_FUNCTION || !row->name)
        return module;
    g_autofree char *name_hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, row->name, -1);
    return add_heading(tree, module, "group", row->name,
                       g_strdup_printf("g:%.12s:%s", name_hash, row->module));
}

static void add_rows(Icicle *tree, const GPtrArray *rows, IcicleNode *nodes, const char *kind) {
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        IcicleNode *node = &nodes[i];
        node->kind = kind;
        node->id = row->key;
        node->name = row->name;
        node->row = row;
        node->coverage =
            known_or(row_get(row, METRIC_COVERAGE), known_or(row_get(row, METRIC_SELF_COVERAGE), 0));
        /* Beside a list of functions, a loop that names none is counted in one of them already. */
        if (row->kind == ROW_FUNCTION || row->function || !tree->run->functions->len)
            attach(parent_of(tree, row), node);
    }
}

static void sum_headings(IcicleNode *node) {
    for (IcicleNode *child = node->first_child; child; child = child->next) {
        if (!child->row)
            sum_headings(child);
        node->coverage += child->coverage;
    }
}

static IcicleNode *find_node(Icicle *tree, const char *id) {
    if (!id)
        return &tree->root;
    const Row *row = run_find_row(tree->run, id);
    if (row)
        return &(row->kind == ROW_LOOP ? tree->loops : tree->functions)[row->id - 1];
    return g_hash_table_lookup(tree->headings, id);
}

static int widest_first(gconstpointer a, gconstpointer b) {
    const IcicleNode *left = *(const IcicleNode *const *)a, *right = *(const IcicleNode *const *)b;
    if (left->coverage != right->coverage)
        return left->coverage < right->coverage ? 1 : -1;
    return strcmp(left->id, right->id);
}

/* Adds the node's time to its categories: those that the report gives, or else what its name tells. */
static void add_categories(const IcicleNode *node, Categories **sums) {
    const Categories *stated = node->row ? node->row->categories : NULL;
    categories_add_all(sums, stated, node->coverage / 100);
    if (!stated && node->row)
        categories_add(sums, code_category(node->row->module, node->row->name), node->coverage);
    for (const IcicleNode *child = node->first_child; child && !node->row; child = child->next)
        add_categories(child, sums);
}

static void find_category(Icicle *tree, IcicleNode *node) {
    g_autoptr(GArray) sums = NULL;
    if (node->parent && !(node->row && node->row->kind == ROW_LOOP))
        add_categories(node, &sums);
    if (sums && sums->len) {
        char *name = g_strdup(category_at(sums, 0)->name);
        g_ptr_array_add(tree->owned, name);
        node->category = name;
    }
}

/* Leaves the node with the children that are wide enough, in order, and a pool of the others. */
static void prune(Icicle *tree, IcicleNode *node, double least, int levels) {
    find_category(tree, node);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    IcicleNode rest = {.kind = "rest"};
    for (IcicleNode *child = node->first_child; child && levels > 1; child = child->next) {
        if (child->coverage > least) {
            g_ptr_array_add(shown, child);
        } else {
            rest.coverage += child->coverage;
            rest.pooled++;
        }
    }
    g_ptr_array_sort(shown, widest_first);
    node->first_child = NULL;
    if (rest.coverage > least) {
        IcicleNode *pool = g_memdup2(&rest, sizeof rest);
        g_ptr_array_add(tree->owned, pool);
        attach(node, pool);
    }
    for (guint i = shown->len; i-- > 0;) {
        attach(node, shown->pdata[i]);
        prune(tree, shown->pdata[i], least, levels - 1);
    }
}

Icicle *icicle_new(const Run *run, const char *focus) {
    g_autoptr(Icicle) tree = g_new(Icicle, 1);
    IcicleNode *nodes = g_new0(IcicleNode, run_row_count(run) + 1);
    *tree = (Icicle){NULL,
                     run,
                     {.kind = "run", .name = run->name},
                     nodes,
                     nodes + run->functions->len,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     g_ptr_array_new_with_free_func(g_free)};
    add_rows(tree, run->functions, tree->functions, "function");
    add_rows(tree, run->loops, tree->loops, "loop");
    sum_headings(&tree->root);
    /* The run is the whole, even where its rows add up to less. */
    tree->root.coverage = 100;
    IcicleNode *found = find_node(tree, focus);
    if (!found)
        return NULL;
    for (IcicleNode *above = found->parent; above; above = above->parent)
        find_category(tree, above);
    prune(tree, found, found->coverage * SMALLEST_SHARE, MOST_LEVELS);
    tree->focus = found;
    return g_steal_pointer(&tree);
}

void icicle_free(Icicle *icicle) {
    g_free(icicle->functions);
    g_hash_table_unref(icicle->headings);
    g_ptr_array_unref(icicle->owned);
    g_free(icicle);
}
