/* Loops pair by source position, in stages. Those without one pair only by their function and the profiler's
 * number. */
#include "analysis/names/signature.h"
#include "analysis/pair/corrections.h"
#include "analysis/pair/loop_edits.h"
#include "analysis/pair/loop_text.h"
#include "base/sort.h"

enum {
    NEIGHBOURS = 32,   /* how many of the loops that follow one in its file are weighed against it */
    VERSION_LINES = 2, /* how far the ends of two versions of a loop may differ */
    MOST_LINES = 6,    /* how far the ends of a long loop may differ between runs */
    LEVEL_PENALTY = 3, /* in lines: one compiler may unroll the inner loop that another keeps */
};

typedef struct {
    Slice all;
    Group *groups;
    const Pairing *functions;
    Region *cores; /* by group: the lines that all its loops share */
    GArray *nodes; /* guint: one spot for each position in each function */
    IdMap edited;  /* the files in which loops moved */
} LoopStages;

typedef struct {
    gint64 distance;
    guint a, b; /* positions in a sorted list of nodes */
} NearPair;

static const Spot *node_spot(const LoopStages *stages, const GArray *nodes, guint position) {
    return &stages->all.spots[g_array_index(nodes, guint, position)];
}

static int by_lines(gconstpointer a, gconstpointer b, gpointer data) {
    const LoopStages *stages = data;
    const Spot *left = &stages->all.spots[*(const guint *)a], *right = &stages->all.spots[*(const guint *)b];
    guint64 left_key = stages->functions->rows[left->function].key;
    guint64 right_key = stages->functions->rows[right->function].key;
    int order = spot_compare_lines(left, right);
    order = order ? order : left->moved - right->moved;
    return order ? order : COMPARE(left_key, right_key);
}

DEFINE_RISING_ORDER(nearest_first, NearPair, distance)

static gboolean ends_within(const Spot *a, const Spot *b, int lines) {
    return ABS(a->first - b->first) <= lines && ABS(a->last - b->last) <= lines;
}

static gboolean ends_are_close(const Spot *a, const Spot *b) {
    return ends_within(a, b, CLAMP(MAX(spot_length(a), spot_length(b)) / 4, VERSION_LINES, MOST_LINES));
}

/* Returns the edges between nodes of one file that overlap or touch. The sort is stable, so ties keep the
 * order of the source. */
static GArray *find_edges(const LoopStages *stages, const GArray *nodes) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(NearPair));
    for (guint i = 0; i < nodes->len; i++)
        for (guint j = i + 1; j < MIN(nodes->len, i + 1 + NEIGHBOURS); j++) {
            const Spot *a = node_spot(stages, nodes, i), *b = node_spot(stages, nodes, j);
            if (a->file != b->file || b->first - 1 > a->last)
                break;
            gint64 distance = (gint64)ABS(a->first - b->first) + ABS(a->last - b->last);
            distance += spot_is_innermost(a) != spot_is_innermost(b) ? LEVEL_PENALTY : 0;
            g_array_append_vals(edges, &(NearPair){distance, i, j}, 1);
        }
    g_array_sort(edges, nearest_first);
    return edges;
}

static gboolean are_versions(const Spot *a, const Spot *b) {
    gboolean nested =
        (a->first <= b->first && a->last >= b->last) || (b->first <= a->first && b->last >= a->last);
    gboolean levels_known = a->loop->level != LEVEL_UNKNOWN && b->loop->level != LEVEL_UNKNOWN;
    return levels_known && spot_is_innermost(a) && spot_is_innermost(b) && nested &&
           ends_within(a, b, VERSION_LINES);
}

static gboolean are_counterparts(const Spot *a, const Spot *b) {
    if (spot_is_innermost(a) != spot_is_innermost(b))
        return ends_within(a, b, 0);
    gboolean lines_are_sure = (!a->moved || a->by_text) && (!b->moved || b->by_text);
    return ends_are_close(a, b) || (lines_are_sure && (a->first == b->first || a->last == b->last));
}

static void merge_spots(LoopStages *stages, guint a, guint b) {
    const Spot *left = &stages->all.spots[a], *right = &stages->all.spots[b];
    guint reason = left->by_text || right->by_text ? REASON_TEXT
                   : left->moved || right->moved   ? REASON_MOVED
                                                   : REASON_PLACE;
    groups_merge(stages->groups, a, b, groups_meet(stages->groups, a, b) ? REASON_VERSIONS : reason);
}

/* A group keeps a line in common, so that a chain of near loops cannot become one. */
static void try_edge(LoopStages *stages, guint a, guint b) {
    guint left = group_root(stages->groups, a), right = group_root(stages->groups, b);
    const Spot *first = &stages->all.spots[a], *second = &stages->all.spots[b];
    Region core = {NULL, MAX(stages->cores[left].first_line, stages->cores[right].first_line),
                   MIN(stages->cores[left].last_line, stages->cores[right].last_line)};
    gboolean together = groups_meet(stages->groups, left, right);
    gboolean shifted_by_one = !together && ends_within(first, second, 1);
    if (core.first_line > core.last_line && !shifted_by_one)
        return;
    if (left == right || (together && first->routine) ||
        !(together ? are_versions(first, second) : are_counterparts(first, second)))
        return;
    merge_spots(stages, a, b);
    stages->cores[left] =
        (Region){NULL, MIN(core.first_line, core.last_line), MAX(core.first_line, core.last_line)};
}

/* Merges the function's loops that lie at exactly one position, and returns a spot for each position. */
static GArray *merge_equal_positions(LoopStages *stages, Slice function) {
    GArray *nodes = g_array_sized_new(FALSE, FALSE, sizeof(guint), function.count);
    for (guint i = 0; i < function.count; i++)
        g_array_append_vals(nodes, &(guint){(guint)(function.spots + i - stages->all.spots)}, 1);
    g_array_sort_with_data(nodes, by_lines, stages);
    guint kept = 0;
    for (guint i = 0; i < nodes->len; i++) {
        guint index = g_array_index(nodes, guint, i);
        const Spot *spot = &stages->all.spots[index];
        if (spot->moved)
            id_map_add(&stages->edited, spot->file);
        if (kept && spot_compare_lines(node_spot(stages, nodes, kept - 1), spot) == 0) {

            merge_spots(stages, g_array_index(nodes, guint, kept - 1), index);
            continue;
        }
        g_array_index(nodes, guint, kept++) = index;
        stages->cores[index] = (Region){NULL, spot->first, spot->last};
    }
    return g_array_set_size(nodes, kept);
}

/* Loops that start on one line of a source function are copies of one statement, whatever the compiler
 * inlined into them or them into; unless one is within another. */
static void merge_statements(LoopStages *stages, Slice function) {
    g_auto(IdMap) statements;
    id_map_init(&statements, function.count);
    g_autofree guint *leaders = g_new(guint, function.count);
    for (const Spot *spot = function.spots; spot < function.spots + function.count; spot++) {
        guint64 key = hash_mix(spot->file, (guint64)spot->first);
        for (const Row *outer = spot->loop->parent; outer; outer = outer->parent)
            key = row_extent(outer).first_line == spot->extent.first_line ? hash_mix(key, 0) : key;
        guint index = (guint)(spot - stages->all.spots), known = statements.count;
        guint statement = id_map_add(&statements, key);
        if (statement == known)
            leaders[statement] = index;
        merge_spots(stages, leaders[statement], index);
    }
}

static gboolean has_name(Slice function) {
    return function.spots->loop->name != NULL;
}

static guint index_of(const LoopStages *stages, const Spot *spot) {
    return (guint)(spot - stages->all.spots);
}

/* Loops that an edit merged, or the parts of one that it split, are one row. A loop that the other build
 * unrolled is not: the loop around it is what pairs. */
static void merge_bodies(LoopStages *stages, Slice from, Slice to) {
    g_autofree const Spot **homes = follow_bodies(from, to);
    for (guint i = 0; i < from.count; i++) {
        const Spot *spot = &from.spots[i];
        if (!homes[i] || loop_depth(spot->loop) > loop_depth(homes[i]->loop) ||
            run_set_has(&group_of(stages->groups, index_of(stages, spot))->runs, to.spots->run))
            continue;
        groups_merge(stages->groups, index_of(stages, spot), index_of(stages, homes[i]), REASON_BODY);
    }
}

static void pair_within_function(LoopStages *stages, Slice function) {
    g_autoptr(GArray) slices = slices_by_run(function);
    for (guint i = 1; has_name(function) && i < slices->len; i++)
        if (!follow_text(g_array_index(slices, Slice, 0), g_array_index(slices, Slice, i)))
            undo_edit(g_array_index(slices, Slice, 0), g_array_index(slices, Slice, i));
    g_autoptr(GArray) nodes = merge_equal_positions(stages, function);
    if (function.spots->routine)
        merge_statements(stages, function);
    g_autoptr(GArray) edges = find_edges(stages, nodes);
    for (guint i = 0; i < edges->len; i++) {
        const NearPair *edge = &g_array_index(edges, NearPair, i);
        try_edge(stages, g_array_index(nodes, guint, edge->a), g_array_index(nodes, guint, edge->b));
    }
    for (guint i = 1; i < slices->len; i++) {
        merge_bodies(stages, g_array_index(slices, Slice, 0), g_array_index(slices, Slice, i));
        merge_bodies(stages, g_array_index(slices, Slice, i), g_array_index(slices, Slice, 0));
    }
    g_array_append_vals(stages->nodes, nodes->data, nodes->len);
}

/* The instances of a template share their loops' lines, and are different code. */
static gboolean are_instances(const LoopStages *stages, const Spot *a, const Spot *b) {
    g_autofree char *left = signature_stem(stages->functions->rows[a->function].name);
    g_autofree char *right = signature_stem(stages->functions->rows[b->function].name);
    return g_str_equal(left, right);
}

/* Pairs loops that no run has side by side, at one place in different functions. Each takes its nearest
 * partners only, of which it has several where a function was inlined into several callers. */
static void pair_inlined(LoopStages *stages) {
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < stages->nodes->len; i++) {
        guint index = g_array_index(stages->nodes, guint, i);
        if (!run_set_is_full(&group_of(stages->groups, index)->runs, stages->functions->run_count) &&
            id_map_find(&stages->edited, stages->all.spots[index].file) == NO_INDEX)
            g_array_append_val(nodes, index);
    }
    g_array_sort_with_data(nodes, by_lines, stages);
    g_autoptr(GArray) edges = find_edges(stages, nodes);
    g_autoptr(GArray) accepted = g_array_new(FALSE, FALSE, sizeof(NearPair));
    g_autofree gint64 *nearest =
        g_new(gint64, stages->all.count); /* by group: how far its first partner is */
    for (guint i = 0; i < stages->all.count; i++)
        nearest[i] = G_MAXINT64;
    for (guint i = 0; i < edges->len; i++) {
        const NearPair *edge = &g_array_index(edges, NearPair, i);
        const Spot *a = node_spot(stages, nodes, edge->a), *b = node_spot(stages, nodes, edge->b);
        guint left = group_root(stages->groups, g_array_index(nodes, guint, edge->a));
        guint right = group_root(stages->groups, g_array_index(nodes, guint, edge->b));
        gint64 slack = spot_is_innermost(a) ? VERSION_LINES : 0;
        if (a->function == b->function || spot_is_innermost(a) != spot_is_innermost(b) ||
            b->first > a->last || !ends_are_close(a, b) || groups_meet(stages->groups, left, right) ||
            edge->distance - slack > MIN(nearest[left], nearest[right]) || are_instances(stages, a, b))
            continue;
        nearest[left] = MIN(nearest[left], edge->distance);
        nearest[right] = MIN(nearest[right], edge->distance);
        g_array_append_vals(accepted, &(NearPair){0, left, right}, 1);
    }
    for (guint i = 0; i < accepted->len; i++)
        groups_merge(stages->groups, g_array_index(accepted, NearPair, i).a,
                     g_array_index(accepted, NearPair, i).b, REASON_INLINED);
}

/* Returns a spot (guint) for each of the slice's groups of one level, in the order of the source. */
static GArray *ranked_groups(LoopStages *stages, Slice slice, gboolean innermost) {
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(guint));
    guint previous = NO_INDEX;
    for (guint i = 0; i < slice.count; i++) {
        guint index = (guint)(slice.spots + i - stages->all.spots), root = group_root(stages->groups, index);
        if (spot_is_innermost(&slice.spots[i]) != innermost || root == previous)
            continue;
        g_array_append_val(ranked, index);
        previous = root;
    }
    return ranked;
}

static void pair_ranks(LoopStages *stages, Slice reference, Slice other, gboolean innermost) {
    g_autoptr(GArray) left = ranked_groups(stages, reference, innermost);
    g_autoptr(GArray) right = ranked_groups(stages, other, innermost);
    if (left->len != right->len)
        return;
    guint anchors = 0;
    for (guint i = 0; i < left->len; i++) {
        guint a = g_array_index(left, guint, i), b = g_array_index(right, guint, i);
        if (group_root(stages->groups, a) == group_root(stages->groups, b))
            anchors++;
        else if (groups_meet(stages->groups, a, b))
            return;
    }
    for (guint i = 0; anchors < left->len && i < left->len; i++) {
        const Spot *a = node_spot(stages, left, i), *b = node_spot(stages, right, i);
        if (a->file == b->file &&
            ABS(spot_length(a) - spot_length(b)) <= MAX(spot_length(a), spot_length(b)) / 3 &&
            (anchors || same_offset_in_function(a, b)) && !function_is_unchanged(a, b))
            groups_merge(stages->groups, g_array_index(left, guint, i), g_array_index(right, guint, i),
                         REASON_ORDER);
    }
}

static gboolean has_text(Slice slice) {
    return slice.spots->routine && slice.spots->routine->text;
}

/* Order is no evidence against what the text says. */
static void pair_by_rank(LoopStages *stages, Slice function) {
    g_autoptr(GArray) slices = slices_by_run(function);
    for (guint i = 1; has_name(function) && i < slices->len; i++) {
        if (has_text(function) && has_text(g_array_index(slices, Slice, i)))
            continue;
        pair_ranks(stages, g_array_index(slices, Slice, 0), g_array_index(slices, Slice, i), TRUE);
        pair_ranks(stages, g_array_index(slices, Slice, 0), g_array_index(slices, Slice, i), FALSE);
    }
}

static const Row *outermost_loop(const Row *loop) {
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

/* A nest that was rewritten is still known by the inner loops that it kept. */
static void pair_nests(LoopStages *stages, Slice function) {
    g_autoptr(GHashTable) spots = g_hash_table_new(NULL, NULL); /* from a loop */

    for (guint i = 0; i < function.count; i++)
        g_hash_table_insert(spots, (gpointer)function.spots[i].loop, &function.spots[i]);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (const Spot *spot = function.spots; spot < function.spots + function.count; spot++) {
        const Spot *top = g_hash_table_lookup(spots, outermost_loop(spot->loop));
        guint group = group_root(stages->groups, (guint)(spot - stages->all.spots));
        guint64 lines = (guint64)stages->all.spots[group].first << 32 | (guint)stages->all.spots[group].last;
        if (top && top != spot && spot_is_innermost(spot) && spot->loop->nesting == NESTING_KNOWN)
            candidates_add(candidates, hash_mix(spot->file, lines), (guint)(top - stages->all.spots));
    }
    groups_merge_buckets(stages->groups, candidates, groups_never_meet, stages->groups, REASON_NEST);
}

static gboolean one_is_nameless(guint a, guint b, gpointer data) {
    const Spot *spots = ((LoopStages *)data)->all.spots;
    return !spots[a].loop->name || !spots[b].loop->name;
}

/* A report may name neither a loop's function nor its module. Its lines are then all there is to go by. */
static void pair_nameless(LoopStages *stages) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < stages->nodes->len; i++) {
        const Spot *spot = node_spot(stages, stages->nodes, i);
        Place place = place_of_region(&spot->extent);
        guint64 lines = (guint64)place.first_line << 32 | place.last_line;
        candidates_add(candidates, hash_mix(hash_mix(place.file, lines), (guint64)spot_is_innermost(spot)),
                       g_array_index(stages->nodes, guint, i));
    }
    groups_merge_buckets(stages->groups, candidates, one_is_nameless, stages, REASON_PLACE);
}

static void for_each_function(LoopStages *stages, void (*stage)(LoopStages *, Slice)) {
    Slice all = stages->all;
    for (guint start = 0, end = 0; start < all.count; start = end) {
        while (end < all.count && all.spots[end].function == all.spots[start].function)
            end++;
        stage(stages, (Slice){all.spots + start, end - start});
    }
}

/* `all` has source lines and is sorted by function, run and lines. `groups` has one for each of its spots. */
static void pair_loops_by_lines(Slice all, Group *groups, const Pairing *functions) {
    g_autofree Region *cores = g_new(Region, all.count);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(guint));
    LoopStages stages = {all, groups, functions, cores, nodes};
    id_map_init(&stages.edited, 0);
    for_each_function(&stages, pair_within_function);
    pair_nameless(&stages);
    pair_inlined(&stages);
    for_each_function(&stages, pair_by_rank);
    for_each_function(&stages, pair_nests);
    id_map_clear(&stages.edited);
}

/* A run's functions, and after them an entry for each loop that has no function of its own. */
static Digest *digest_of_owners(const Run *run) {
    guint count = run->functions->len;
    for (guint i = 0; i < run->loops->len; i++)
        count += !run_loop(run, i)->function;
    Digest *digest = digest_new(count);
    for (count = 0; count < run->functions->len; count++) {
        digest->symbol_ids[count] = run_function(run, count)->symbol_id;
        digest->places[count] = place_of_region(&run_function(run, count)->place);
    }
    for (guint i = 0; i < run->loops->len; i++)
        if (!run_loop(run, i)->function)
            digest->symbol_ids[count++] = run_loop(run, i)->symbol_id;
    return digest;
}

static Pairing *pair_owners(SymbolTable *table, const PairingInput *input) {
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func((GDestroyNotify)digest_unref);
    for (guint run = 0; run < input->runs->len; run++)
        g_ptr_array_add(digests, digest_of_owners(g_ptr_array_index(input->runs, run)));
    g_autoptr(Units) units = units_collect((Digest **)digests->pdata, digests->len);
    g_array_unref(units_resolve(units, table));
    return pair_functions(units, input);
}

static GHashTable *routines_by_key(const Stacks *stacks) {
    GHashTable *routines = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; stacks && i < stacks->routines->len; i++)
        g_hash_table_insert(routines, (gpointer)routine_at(stacks, i)->key, (gpointer)routine_at(stacks, i));
    return routines;
}

/* A spot's file stays 0, so that no stage weighs its lines, under exact pairing and if a user split it off.
 */
static GArray *collect_spots(const PairingInput *input, const Pairing *functions,
                             const Corrections *corrections) {
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    for (guint position = 0; position < input->runs->len; position++) {
        const Run *run = g_ptr_array_index(input->runs, position);
        guint next_orphan = run->functions->len;
        g_autoptr(GHashTable) routines = routines_by_key(input->by_source ? run->call_stacks : NULL);
        for (guint i = 0; i < run->loops->len; i++) {
            const Row *loop = run_loop(run, i);
            guint function =
                functions->row_of[position][loop->function ? loop->function->id - 1 : next_orphan++];
            Region extent = row_extent(loop);
            Spot spot = {loop, position, function, 0, extent, extent.first_line, extent.last_line};
            spot.routine = loop->function ? g_hash_table_lookup(routines, loop->function->key) : NULL;
            if (extent.file && !input->exact && !corrections_split_key(corrections, row_member(loop)))
                spot.file =
                    hash_mix(hash_text(pairing_module_class(functions, functions->rows[function].module)),
                             place_of_region(&extent).file) |
                    1;
            g_array_append_val(spots, spot);
        }
    }
    return spots;
}

static int by_function_run_and_lines(gconstpointer a, gconstpointer b) {
    const Spot *left = a, *right = b;
    if (!left->file != !right->file)
        return left->file ? -1 : 1;
    if (left->function != right->function)
        return left->function < right->function ? -1 : 1;
    return left->run != right->run ? (left->run < right->run ? -1 : 1) : spot_compare_lines(left, right);
}

static guint64 spot_key(const Spot *spot, const Pairing *functions, const Corrections *corrections,
                        gboolean exact) {
    guint64 member = row_member(spot->loop), split = corrections_split_key(corrections, member);
    if (split || exact || (!spot->file && spot->loop->number == NO_NUMBER))
        return split ? split : member;
    if (!spot->file)
        return hash_mix(member, functions->rows[spot->function].key);
    guint64 lines = hash_mix((guint64)spot->first << 32 | (guint)spot->last, spot->loop->level);
    return hash_mix(hash_mix(member, spot->file), lines);
}

static void merge_equal_keys(Group *groups, const guint64 *keys, guint count) {
    g_auto(IdMap) known;
    id_map_init(&known, count);
    g_autofree guint *leaders = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        guint before = known.count, key = id_map_add(&known, keys[i]);
        if (key == before)
            leaders[key] = i;
        groups_merge(groups, leaders[key], i, 0);
    }
}

static int function_length(const Spot *spot) {
    Region extent = spot_function_extent(spot);
    return extent.file ? extent.last_line - extent.first_line : G_MAXINT - (spot->loop->name != NULL);
}

/* A loop is named after the shortest of its functions: the one that it was written in, not inlined into. */
static gboolean names_row_better(const Spot *spot, const Spot *other, const Pairing *functions) {
    if (function_length(spot) != function_length(other))
        return function_length(spot) < function_length(other);
    if (spot->function != other->function)
        return functions->rows[spot->function].key < functions->rows[other->function].key;
    int length = spot->extent.last_line - spot->extent.first_line;
    int other_length = other->extent.last_line - other->extent.first_line;
    return length != other_length ? length > other_length
                                  : spot->extent.first_line < other->extent.first_line;
}

static Pairing *rows_of_groups(Slice all, Group *groups, const guint64 *keys, const Pairing *functions,
                               const GPtrArray *runs) {
    Pairing *pairing = pairing_new(runs->len, all.count);
    pairing->places = g_new(Region, all.count);
    pairing->module_names = g_hash_table_ref(functions->module_names);
    for (guint run = 0; run < runs->len; run++) {
        guint loop_count = ((const Run *)g_ptr_array_index(runs, run))->loops->len;
        pairing->row_of[run] = g_new(guint32, loop_count);
        pairing->function_of[run] = g_new(guint64, loop_count);
    }
    g_autofree guint *row_of_root = g_new0(guint, all.count);
    g_autofree guint *namer = g_new0(guint, all.count);
    for (guint i = 0; i < all.count; i++)
        if (groups[i].parent == i) {
            guint row = row_of_root[i] = pairing->row_count++;
            pairing->rows[row] = (PairedRow){.key = keys[i], .reasons = groups[i].reasons};
            namer[row] = i;
        }
    for (guint i = 0; i < all.count; i++) {
        const Spot *spot = &all.spots[i];
        guint row = pairing->row_of[spot->run][spot->loop->id - 1] = row_of_root[group_root(groups, i)];
        pairing->function_of[spot->run][spot->loop->id - 1] = functions->rows[spot->function].key;
        pairing->rows[row].key = MIN(pairing->rows[row].key, keys[i]);
        if (i != namer[row] && names_row_better(spot, &all.spots[namer[row]], functions))
            namer[row] = i;
    }
    for (guint row = 0; row < pairing->row_count; row++) {
        const Spot *spot = &all.spots[namer[row]];
        pairing->rows[row].name = functions->rows[spot->function].name;
        pairing->rows[row].module = functions->rows[spot->function].module;
        pairing->rows[row].number = (int)spot->loop->number;
        pairing->places[row] = spot->extent;
    }
    return pairing;
}

Pairing *pair_loops(SymbolTable *table, const PairingInput *input) {
    g_autoptr(Pairing) functions = pair_owners(table, input);
    g_auto(Corrections) corrections;
    corrections_init(&corrections, input->exact ? NULL : input->joins, ROW_LOOP);
    g_autoptr(GArray) spots = collect_spots(input, functions, &corrections);
    g_array_sort(spots, by_function_run_and_lines);
    Slice all = {(Spot *)spots->data, spots->len}, placed = {all.spots, 0};

    g_autofree Group *groups = g_new0(Group, all.count);
    g_autofree guint64 *keys = g_new(guint64, all.count);
    for (guint i = 0; i < all.count; i++) {
        groups[i].parent = i;
        groups[i].reasons =
            corrections_split_key(&corrections, row_member(all.spots[i].loop)) ? REASON_SPLIT : 0;
        run_set_add(&groups[i].runs, all.spots[i].run);

        placed.count += all.spots[i].file != 0;
    }
    pair_loops_by_lines(placed, groups, functions);
    for (guint i = 0; i < all.count; i++)
        keys[i] = spot_key(&all.spots[i], functions, &corrections, input->exact);
    merge_equal_keys(groups, keys, all.count);
    for (guint i = 0; i < all.count; i++)
        corrections_locate(&corrections, groups, row_member(all.spots[i].loop), i);
    corrections_join(&corrections, groups);
    return rows_of_groups(all, groups, keys, functions, input->runs);
}
