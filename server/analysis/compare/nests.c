#include "analysis/compare/nests.h"

#include "analysis/compare/selection.h"

/* A paired loop under one function. */
typedef struct {
    guint64 function; /* the key of its row */
    guint loop;
    guint parent;  /* a branch, or NO_INDEX */
    double weight; /* of the member that gave it that parent */
} Branch;

typedef struct {
    const Comparison *functions;
    const Ranking *ranking;
    IdMap ids;           /* of the branches */
    GArray *branches;    /* Branch */
    IdMap owners;        /* of the functions and branches that have children */
    GPtrArray *children; /* by owner: its loops (guint) */
    GHashTable *open;
    GArray *lines;
} Nests;

static guint64 line_id(guint64 function, guint loop) {
    return hash_mix(function, loop);
}

static Branch *branch_at(const Nests *nests, guint index) {
    return &g_array_index(nests->branches, Branch, index);
}

static guint branch_of(Nests *nests, guint position, const Row *loop) {
    const Pairing *pairing = nests->ranking->comparison->pairing;
    Branch branch = {pairing->function_of[position][loop->id - 1], pairing->row_of[position][loop->id - 1],
                     NO_INDEX, -1};
    guint index = id_map_add(&nests->ids, line_id(branch.function, branch.loop));
    if (index == nests->branches->len)
        g_array_append_val(nests->branches, branch);
    return index;
}

/* Compilers interchange loops, and joins can chain nests, so a parent could lead in a circle or without end.
 */
static gboolean may_hold(const Nests *nests, guint parent, guint child) {
    if (branch_at(nests, parent)->function != branch_at(nests, child)->function)
        return FALSE;
    for (guint depth = 0; parent != NO_INDEX; parent = branch_at(nests, parent)->parent)
        if (parent == child || ++depth > LIMIT_NESTING)
            return FALSE;
    return TRUE;
}

/* Where runs nest a loop differently, its largest member that has an outer loop decides. */
static void grow_branches(Nests *nests, guint position) {
    const Run *run = comparison_run(nests->ranking->comparison, position);
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        guint child = branch_of(nests, position, loop);
        guint parent = loop->parent ? branch_of(nests, position, loop->parent) : NO_INDEX;
        double weight = comparison_digest(nests->ranking->comparison, position)->amounts[i];
        if (parent != NO_INDEX && weight > branch_at(nests, child)->weight &&
            may_hold(nests, parent, child)) {
            branch_at(nests, child)->parent = parent;
            branch_at(nests, child)->weight = weight;
        }
    }
}

static void list_children(Nests *nests) {
    for (guint i = 0; i < nests->branches->len; i++) {
        const Branch *branch = branch_at(nests, i);
        guint outer = branch->parent == NO_INDEX ? NO_INDEX : branch_at(nests, branch->parent)->loop;
        guint owner = id_map_add(&nests->owners, line_id(branch->function, outer));
        if (owner == nests->children->len)
            g_ptr_array_add(nests->children, g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(nests->children->pdata[owner], branch->loop);
    }
}

void nest_key_write(const Comparison *functions, const Comparison *loops, const NestLine *line,
                    char key[NEST_KEY_SIZE]) {
    paired_key_write(functions->pairing->rows[line->function].key, key);
    if (line->loop != NO_INDEX)
        paired_key_write(loops->pairing->rows[line->loop].key, key + PAIRED_KEY_SIZE - 1);
}

static gboolean is_open(const Nests *nests, const NestLine *line) {
    char closed[1 + NEST_KEY_SIZE] = "-";
    nest_key_write(nests->functions, nests->ranking->comparison, line, closed + 1);
    return (g_hash_table_contains(nests->open, "all") || g_hash_table_contains(nests->open, closed + 1)) &&
           !g_hash_table_contains(nests->open, closed);
}

static void add_lines(Nests *nests, NestLine line) {
    guint64 function = nests->functions->pairing->rows[line.function].key;
    guint owner = id_map_find(&nests->owners, line_id(function, line.loop));
    line.has_children = owner != NO_INDEX && line.depth <= LIMIT_NESTING;
    line.is_open = line.has_children && is_open(nests, &line);
    g_array_append_val(nests->lines, line);
    if (!line.is_open)
        return;
    GArray *loops = nests->children->pdata[owner];
    ranking_sort(nests->ranking, loops, loops->len);
    for (guint i = 0; i < loops->len; i++)
        add_lines(nests, (NestLine){line.function, g_array_index(loops, guint, i), line.depth + 1});
}

GArray *nest_lines(const Comparison *functions, const GArray *rows, const Ranking *loops, const char *open) {
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) open_words = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) words = g_strsplit(open, ",", -1);
    for (char **word = words; *word; word++)
        g_hash_table_add(open_words, *word);
    Nests nests = {functions,
                   loops,
                   .branches = branches,
                   .children = children,
                   .open = open_words,
                   .lines = g_array_new(FALSE, FALSE, sizeof(NestLine))};
    id_map_init(&nests.ids, 0);
    id_map_init(&nests.owners, 0);
    for (guint position = 0; position < functions->runs->len; position++)
        grow_branches(&nests, position);
    list_children(&nests);
    for (guint i = 0; i < rows->len; i++)
        add_lines(&nests, (NestLine){g_array_index(rows, guint, i), NO_INDEX});
    id_map_clear(&nests.ids);
    id_map_clear(&nests.owners);
    return nests.lines;
}

GArray *closed_lines(const Comparison *functions, const GArray *rows) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(NestLine));
    for (guint i = 0; i < rows->len; i++)
        g_array_append_vals(lines, &(NestLine){g_array_index(rows, guint, i), NO_INDEX}, 1);
    g_autoptr(Selection) selection = selection_new(functions, (const guint *)rows->data, rows->len);
    for (guint position = 0; position < functions->runs->len; position++)
        for (guint i = selection->starts[position]; i < selection->starts[position + 1]; i++) {
            const Member *member = &g_array_index(selection->members, Member, i);
            g_array_index(lines, NestLine, member->slot).has_children |=
                comparison_digest(functions, position)->has_loops[member->entry];
        }
    return lines;
}
