#include "analysis/calls/neighbours.h"

#include <string.h>

#include "base/containers.h"
#include "base/sort.h"

/* An array whose entries are found by a hash. New ones are zeroed. */
typedef struct {
    GArray *entries;
    IdMap ids;
} NeighbourTally;

static NeighbourTally tally_new(guint entry_size) {
    NeighbourTally tally = {g_array_new(FALSE, TRUE, entry_size)};
    id_map_init(&tally.ids, 0);
    return tally;
}

static gpointer tally_entry(NeighbourTally *tally, guint64 id) {
    guint index = id_map_add(&tally->ids, id);
    g_array_set_size(tally->entries, tally->ids.count);
    return array_element(tally->entries, index);
}

static GArray *tally_finish(NeighbourTally *tally, GCompareDataFunc order, gconstpointer data) {
    id_map_clear(&tally->ids);
    g_array_sort_with_data(tally->entries, order, (gpointer)data);
    return tally->entries;
}

typedef struct {
    const Stacks *stacks;
    guint routine;
    NeighbourTally callers, callees, lines, symbols;
    gboolean is_recursive;
} Tallies;

/* The stacks keep each text once, so its address stands for it. */
static guint64 line_id(const char *file, int line) {
    return hash_mix(hash_mix(0, (guintptr)file), (guint64)line);
}

static void add_neighbour(NeighbourTally *tally, Neighbour call) {
    Neighbour *sum = tally_entry(tally, hash_mix(line_id(call.site->file, call.site->line), call.routine));
    if (sum->site) {
        call.value += sum->value;
        add_known(&call.count, sum->count);
        call.is_inlined &= sum->is_inlined;
    }
    *sum = call;
}

static LineCost *line_at(Tallies *tallies, const char *file, int line) {
    LineCost *cost = tally_entry(&tallies->lines, line_id(file, line));
    cost->file = file;
    cost->line = line;
    return cost;
}

/* `sampled` is where the stack ends, if that is in the function itself. */
static void add_to_line(Tallies *tallies, const CallSite *site, const CallSite *sampled, double total) {
    int line = site->line;
    double own = sampled ? total : 0;
    if (line) {
        LineCost *cost = line_at(tallies, site->file, line);
        cost->own += own;
        cost->total += total;
    }
    /* Its own time may lie in the symbol of a header's function. */
    guint function = sampled && sampled->function ? sampled->function : site->function;
    if (function) {
        HostSymbol *symbol = tally_entry(&tallies->symbols, hash_mix(0, function));
        *symbol = (HostSymbol){function, symbol->total + total, symbol->own + own};
    }
}

static void tally_stacks(Tallies *tallies, guint thread) {
    const Stacks *stacks = tallies->stacks;
    g_autofree guint32 *sources = stacks_source_nodes(stacks);
    g_autofree double *own = stacks_own_values(stacks, thread), *total = stacks_total_values(stacks, thread);
    /* The function's innermost node on the way to each node, and the source function that follows it. */
    g_autofree guint32 *innermost = g_new0(guint32, stacks->nodes->len),
                       *next = g_new0(guint32, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        guint parent = node_parent(stacks, node);
        const CallSite *site = node_site(stacks, node);
        gboolean is_source = sources[node] == node,
                 is_function = is_source && site->routine == tallies->routine;
        innermost[node] = is_function ? node : innermost[parent];
        next[node] = is_function ? ROOT_NODE : next[parent] || !is_source ? next[parent] : node;
        tallies->is_recursive |= is_function && innermost[parent];
        if (is_function && !innermost[parent] && parent != ROOT_NODE && total[node] > 0) {
            const CallSite *caller = node_site(stacks, sources[parent]);
            add_neighbour(&tallies->callers,
                          (Neighbour){caller->routine, caller, total[node], MISSING, site->is_inlined});
        }
        if (!innermost[node] || own[node] == 0)
            continue;
        const CallSite *reached = node_site(stacks, innermost[node]);
        add_to_line(tallies, reached, next[node] ? NULL : site, own[node]);
        if (!next[node])
            continue;
        const CallSite *callee = node_site(stacks, next[node]);
        add_neighbour(&tallies->callees,
                      (Neighbour){callee->routine, reached, own[node], MISSING, callee->is_inlined});
    }
}

static void tally_edges(Tallies *tallies) {
    for (guint i = 0; i < tallies->stacks->calls->len; i++) {
        const CallEdge *call = &g_array_index(tallies->stacks->calls, CallEdge, i);
        const CallSite *site = site_at(tallies->stacks, call->site);
        if (site->routine == call->callee) {
            tallies->is_recursive |= call->callee == tallies->routine;
        } else if (call->callee == tallies->routine && call->is_recursive) {
            tallies->is_recursive = TRUE;
        } else if (call->callee == tallies->routine) {
            add_neighbour(&tallies->callers, (Neighbour){site->routine, site, call->value, call->count});
        } else if (site->routine == tallies->routine) {
            add_neighbour(&tallies->callees, (Neighbour){call->callee, site, call->value, call->count});
            add_to_line(tallies, site, NULL, call->value);
        }
    }
}

static void add_source_text(Tallies *tallies, const Routine *routine) {
    g_auto(GStrv) lines = g_strsplit(routine->text ? routine->text : "", "\n", -1);
    for (int i = 0; lines[i] && i < G_MAXINT - routine->text_line; i++)
        line_at(tallies, routine->file, routine->text_line + i)->text = g_strdup(lines[i]);
}

static int by_falling_value(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
    return COMPARE(((const Neighbour *)b)->value, ((const Neighbour *)a)->value);
}

static int by_falling_own(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data) {
    const HostSymbol *left = a, *right = b;
    return left->own != right->own ? COMPARE(right->own, left->own) : COMPARE(right->total, left->total);
}

static int by_file_and_line(gconstpointer a, gconstpointer b, gpointer own_file) {
    const LineCost *left = a, *right = b;
    if (left->file == right->file)
        return COMPARE(left->line, right->line);
    return left->file == own_file ? -1 : right->file == own_file ? 1 : g_strcmp0(left->file, right->file);
}

Neighbours *neighbours_of(const Stacks *stacks, guint routine, guint thread) {
    Tallies tallies = {stacks,
                       routine,
                       tally_new(sizeof(Neighbour)),
                       tally_new(sizeof(Neighbour)),
                       tally_new(sizeof(LineCost)),
                       tally_new(sizeof(HostSymbol))};
    tally_stacks(&tallies, thread);
    tally_edges(&tallies);
    add_source_text(&tallies, routine_at(stacks, routine));
    Neighbours *neighbours = g_new(Neighbours, 1);
    *neighbours =
        (Neighbours){tally_finish(&tallies.callers, by_falling_value, NULL),
                     tally_finish(&tallies.callees, by_falling_value, NULL),
                     tally_finish(&tallies.lines, by_file_and_line, routine_at(stacks, routine)->file),
                     tally_finish(&tallies.symbols, by_falling_own, NULL), tallies.is_recursive};
    return neighbours;
}

void neighbours_free(Neighbours *neighbours) {
    for (guint i = 0; i < neighbours->lines->len; i++)
        g_free(g_array_index(neighbours->lines, LineCost, i).text);
    g_array_unref(neighbours->callers);
    g_array_unref(neighbours->callees);
    g_array_unref(neighbours->lines);
    g_array_unref(neighbours->symbols);
    g_free(neighbours);
}

guint routine_by_key(const Stacks *stacks, const char *key) {
    for (guint i = 0; i < stacks->routines->len; i++)
        if (strcmp(routine_at(stacks, i)->key, key) == 0)
            return i;
    return NO_INDEX;
}

guint routine_of_row(const Stacks *stacks, const Row *row) {
    for (guint i = 0; i < stacks->sites->len; i++) {
        const CallSite *site = site_at(stacks, i);
        if (row->kind == ROW_LOOP ? site->loop == row->id
                                  : site->function == row->id && !site->loop && !site->is_inlined)
            return site->routine;
    }
    return NO_INDEX;
}
