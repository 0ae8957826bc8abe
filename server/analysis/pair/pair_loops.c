/* Loops pair by source position. Those without one pair only by their function and the profiler's number. */
#include "analysis/pair/corrections.h"
#include "analysis/pair/loop_stages.h"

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

/* A spot's file stays 0, so that no stage weighs its lines, under exact pairing and if a user split it off.
 */
static GArray *collect_spots(const PairingInput *input, const Pairing *functions,
                             const Corrections *corrections) {
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(Spot));
    for (guint position = 0; position < input->runs->len; position++) {
        const Run *run = g_ptr_array_index(input->runs, position);
        guint next_orphan = run->functions->len;
        for (guint i = 0; i < run->loops->len; i++) {
            const Row *loop = run_loop(run, i);
            guint function =
                functions->row_of[position][loop->function ? loop->function->id - 1 : next_orphan++];
            Region extent = row_extent(loop);
            Spot spot = {loop, position, function, 0, extent, extent.first_line, extent.last_line};
            if (extent.file && !input->exact && !corrections_split_key(corrections, row_member(loop)))
                spot.file =
                    hash_mix(hash_text(functions->rows[function].module), place_of_region(&extent).file) | 1;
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
