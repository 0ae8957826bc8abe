#include "analysis/insight/icicle.h"

#include <string.h>

#include "analysis/insight/costs.h"

#define SMALLEST_SHARE 0.002 /* of the focus */
#define MOST_LEVELS 12

typedef struct Node Node;
struct Node {
    const char *kind;
    const char *id;
    const char *name;
    const Row *row;
    double coverage;
    Node *parent, *first_child, *next;
};

typedef struct {
    const Run *run;
    Node root;
    Node *functions, *loops; /* by position */
    GHashTable *headings;    /* id -> Node: modules, and functions that only their loops name */
} Tree;

static void attach(Node *parent, Node *child) {
    child->parent = parent;
    child->next = parent->first_child;
    parent->first_child = child;
}

static Node *add_heading(Tree *tree, Node *parent, const char *kind, const char *name, char *id) {
    Node *node = g_hash_table_lookup(tree->headings, id);
    if (node) {
        g_free(id);
        return node;
    }
    node = g_new(Node, 1);
    *node = (Node){.kind = kind, .id = id, .name = name};
    g_hash_table_insert(tree->headings, id, node);
    attach(parent, node);
    return node;
}

static Node *parent_of(Tree *tree, const Row *row) {
    if (row->parent)
        return &tree->loops[row->parent->id - 1];
    if (row->function)
        return &tree->functions[row->function->id - 1];
    Node *module =
        add_heading(tree, &tree->root, "module", row->module, g_strconcat("m:", row->module, NULL));
    if (row->kind == ROW_FUNCTION || !row->name)
        return module;
    g_autofree char *name_hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, row->name, -1);
    return add_heading(tree, module, "group", row->name,
                       g_strdup_printf("g:%.12s:%s", name_hash, row->module));
}

static void add_rows(Tree *tree, const GPtrArray *rows, Node *nodes, const char *kind) {
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        Node *node = &nodes[i];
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

static void sum_headings(Node *node) {
    for (Node *child = node->first_child; child; child = child->next) {
        if (!child->row)
            sum_headings(child);
        node->coverage += child->coverage;
    }
}

static const Node *find_node(const Tree *tree, const char *id) {
    if (!id)
        return &tree->root;
    const Row *row = run_find_row(tree->run, id);
    if (row)
        return &(row->kind == ROW_LOOP ? tree->loops : tree->functions)[row->id - 1];
    return g_hash_table_lookup(tree->headings, id);
}

static cJSON *node_json(const Run *run, const Node *node) {
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "id", node->id);
    json_add_text(object, "kind", node->kind);
    json_add_text(object, "name", node->name);
    json_add_number(object, "coverage", node->coverage);
    json_add_number(object, "time_s", node->coverage / 100 * run->profiled_s);
    if (g_strcmp0(node->kind, "module") == 0)
        json_add_text(object, "runtime", module_runtime(node->name));
    if (node->row && node->row->kind == ROW_LOOP) {
        const Row *loop = node->row;
        json_add_number(object, "number", loop->number == NO_NUMBER ? MISSING : (double)loop->number);
        json_add_text(object, "file", loop->place.file);
        json_add_number(object, "first_line", loop->place.first_line ? loop->place.first_line : MISSING);
    }
    return object;
}

static int widest_first(gconstpointer a, gconstpointer b) {
    const Node *left = *(const Node *const *)a, *right = *(const Node *const *)b;
    if (left->coverage != right->coverage)
        return left->coverage < right->coverage ? 1 : -1;
    return strcmp(left->id, right->id);
}

static cJSON *subtree_json(const Run *run, const Node *node, double least, int levels) {
    cJSON *object = node_json(run, node);
    cJSON *children = cJSON_AddArrayToObject(object, "children");
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    Node rest = {.kind = "rest"};
    guint pooled = 0;
    for (Node *child = node->first_child; child && levels > 1; child = child->next) {
        if (child->coverage > least) {
            g_ptr_array_add(shown, child);
        } else {
            rest.coverage += child->coverage;
            pooled++;
        }
    }
    g_ptr_array_sort(shown, widest_first);
    for (guint i = 0; i < shown->len; i++)
        cJSON_AddItemToArray(children, subtree_json(run, g_ptr_array_index(shown, i), least, levels - 1));
    if (rest.coverage > least) {
        cJSON *pool = subtree_json(run, &rest, least, 1);
        json_add_number(pool, "count", pooled);
        cJSON_AddItemToArray(children, pool);
    }
    return object;
}

static cJSON *view_json(const Run *run, const Node *focus) {
    cJSON *view = cJSON_CreateObject();
    cJSON *path = cJSON_AddArrayToObject(view, "path");
    for (const Node *above = focus->parent; above; above = above->parent)
        cJSON_InsertItemInArray(path, 0, node_json(run, above));
    cJSON_AddItemToObject(view, "root",
                          subtree_json(run, focus, focus->coverage * SMALLEST_SHARE, MOST_LEVELS));
    return view;
}

cJSON *icicle_of_run(const Run *run, const char *focus) {
    g_autofree Node *nodes = g_new0(Node, run->functions->len + run->loops->len + 1);
    g_autoptr(GHashTable) headings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Tree tree = {run, {.kind = "run", .name = run->name}, nodes, nodes + run->functions->len, headings};
    add_rows(&tree, run->functions, tree.functions, "function");
    add_rows(&tree, run->loops, tree.loops, "loop");
    sum_headings(&tree.root);
    /* The run is the whole, even where its rows add up to less. */
    tree.root.coverage = 100;
    const Node *found = find_node(&tree, focus);
    return found ? view_json(run, found) : NULL;
}
