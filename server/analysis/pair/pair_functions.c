/* Functions pair in stages, the surest evidence first: users' splits, runtimes and equal source names; looser
 * names; source positions; users' joins. */

#include "analysis/pair/corrections.h"
#include "analysis/pair/function_stages.h"

static void stages_clear(Stages *stages) {
    g_free(stages->settled);
    g_array_unref(stages->leaders);
    g_free(stages->bodies);
    g_array_unref(stages->candidates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stages, stages_clear)

/* Returns what the unit has in common with all that are surely the same, and settles it if that is final. */
static guint64 sure_key(Stages *stages, const Corrections *corrections, guint unit) {
    const Unit *item = &stages->units->list[unit];
    guint64 split = corrections_split_key(corrections, item->symbol->id);
    const char *runtime = runtime_name(item->symbol->kind);
    stages->settled[unit] = split || runtime;
    if (split || runtime) {
        stages->units->groups[unit].reasons = split ? REASON_SPLIT : REASON_RUNTIME;
        return split ? split : hash_text(runtime);
    }
    guint64 key = hash_mix(item->symbol->source_hash, unit_module(stages->modules, unit)->key);
    return item->place.file ? hash_mix(hash_mix(key, item->place.file), item->place.first_line) : key;
}

static void survey_units(Stages *stages, const Corrections *corrections, guint64 *keys) {
    const Units *units = stages->units;
    for (guint unit = 0; unit < units->ids.count; unit++) {
        if ((stages->settled[unit] = !unit_occurs(units, unit)))
            continue;
        const Symbol *symbol = units->list[unit].symbol;
        keys[unit] = sure_key(stages, corrections, unit);
        stages->bodies[unit] =
            symbol->decorations & DECORATION_OUTLINED ? (RunSet){0} : units->groups[unit].runs;
        stages->any_cut |= symbol->cut;
        stages->any_placed |= units->list[unit].place.file != 0;
        if (symbol->has_asterisk)
            run_set_add_all(&stages->with_asterisks, &units->groups[unit].runs);
    }
}

static void pair_surely(Stages *stages, const guint64 *keys) {
    Units *units = stages->units;
    guint count = units->ids.count, leader_count = 0;
    g_auto(IdMap) known;
    id_map_init(&known, count);
    g_autofree guint *leader_of_key = g_new(guint, count);
    guint *leaders = (guint *)g_array_set_size(stages->leaders, count)->data;
    for (guint unit = 0; unit < count; unit++) {
        if (!unit_occurs(units, unit))
            continue;
        id_map_look_ahead(&known, keys, unit, count);
        guint next_key = known.count, key = id_map_add(&known, keys[unit]);
        if (key == next_key) {
            leader_of_key[key] = leaders[leader_count] = unit;
            leader_count += !stages->settled[unit];
            continue;
        }
        run_set_add_all(&stages->bodies[leader_of_key[key]], &stages->bodies[unit]);
        groups_merge(units->groups, leader_of_key[key], unit, 0);
    }
    g_array_set_size(stages->leaders, leader_count);
}

static void pair_by_source(Units *units, const ModuleClasses *modules, const GPtrArray *joins,
                           guint64 *keys) {
    g_auto(Corrections) corrections;
    corrections_init(&corrections, joins, ROW_FUNCTION);
    guint count = units->ids.count;
    g_auto(Stages) stages = {units,
                             modules,
                             g_new(guint8, count),
                             g_array_sized_new(FALSE, FALSE, sizeof(guint), count),
                             g_new(RunSet, count),
                             .candidates = g_array_new(FALSE, FALSE, sizeof(Candidate))};
    survey_units(&stages, &corrections, keys);
    pair_surely(&stages, keys);
    pair_by_aliases(&stages);
    pair_cut_names(&stages);
    pair_by_places(&stages);
    pair_without_modules(&stages);
    for (guint unit = 0; corrections.members.count && unit < count; unit++)
        if (unit_occurs(units, unit))
            corrections_locate(&corrections, units->groups, units->list[unit].symbol->id, unit);
    corrections_join(&corrections, units->groups);
}

static gboolean is_better_name(const Symbol *symbol, const Symbol *other) {
    return symbol->name_rank != other->name_rank ? symbol->name_rank < other->name_rank
                                                 : symbol->id < other->id;
}

static guint reasons_between(const Symbol *a, const Symbol *b) {
    return (a->module == b->module ? 0 : REASON_MODULE) |
           (a->name_hash == b->name_hash ? 0 : reasons_of_decorations(a->decorations | b->decorations));
}

static void name_row(PairedRow *row, const Symbol *symbol, const ModuleClass *module, gboolean exact) {
    row->name = exact || row->reasons & REASON_SPLIT ? symbol->name : symbol->source;
    row->module = module->name;
    if (row->reasons & REASON_RUNTIME) {
        row->name = row->module = runtime_name(symbol->kind);
        row->reasons &= REASON_RUNTIME | REASON_JOINED;
    }
}

static Pairing *rows_of_groups(Units *units, const ModuleClasses *modules, const guint64 *keys,
                               gboolean exact) {
    guint count = units->ids.count;
    Pairing *pairing = pairing_new(units->run_count, count);
    g_autofree guint *row_of_unit = g_new0(guint, count);
    g_autofree guint *namer = g_new0(guint, count); /* by row: the unit whose name it takes */
    for (guint unit = 0; unit < count; unit++)
        if (units->groups[unit].parent == unit && unit_occurs(units, unit)) {
            guint row = row_of_unit[unit] = pairing->row_count++;
            pairing->rows[row] = (PairedRow){.key = keys[unit], .reasons = units->groups[unit].reasons};
            namer[row] = unit;
        }
    for (guint unit = 0; unit < count; unit++) {
        guint root = group_root(units->groups, unit);
        if (root == unit)
            continue;
        guint row = row_of_unit[unit] = row_of_unit[root];
        const Symbol *symbol = units->list[unit].symbol;
        pairing->rows[row].key = MIN(pairing->rows[row].key, keys[unit]);
        pairing->rows[row].reasons |= reasons_between(symbol, units->list[root].symbol);
        if (is_better_name(symbol, units->list[namer[row]].symbol))
            namer[row] = unit;
    }
    for (guint row = 0; row < pairing->row_count; row++)
        name_row(&pairing->rows[row], units->list[namer[row]].symbol, unit_module(modules, namer[row]),
                 exact);
    pairing->module_names = g_hash_table_ref(modules->names);
    pairing_take_entries(pairing, units, row_of_unit);
    return pairing;
}

Pairing *pair_functions(Units *units, const PairingInput *input) {
    if (!input->exact)
        units_split_by_place(units);
    g_autoptr(ModuleClasses) modules = module_classes_new(units, input);
    g_autofree guint64 *keys = g_memdup2(units->ids.ids, units->ids.count * sizeof(guint64));
    if (!input->exact)
        pair_by_source(units, modules, input->joins, keys);
    return rows_of_groups(units, modules, keys, input->exact);
}
