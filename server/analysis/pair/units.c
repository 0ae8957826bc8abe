#include "analysis/pair/units.h"

static inline guint find_unit(Units *units, guint64 id) {
    guint known = units->ids.count, unit = id_map_add(&units->ids, id);
    if (unit < known)
        return unit;
    if (unit == units->capacity) {
        units->capacity *= 2;
        units->list = g_renew(Unit, units->list, units->capacity);
        units->groups = g_renew(Group, units->groups, units->capacity);
    }
    units->list[unit] = (Unit){0};
    units->groups[unit] = (Group){.parent = unit};
    return unit;
}

static void mark_homonyms(Units *units, guint run) {
    const Digest *digest = units->digests[run];
    const guint32 *unit_of = units->unit_of[run];
    g_autofree guint32 *files = g_new0(guint32, units->ids.count);
    for (guint i = 0, count = digest->count; i < count; i++) {
        guint32 unit = unit_of[i], file = digest->places[i].file;
        if (file && files[unit] && files[unit] != file)
            units->list[unit].homonym = TRUE;
        else if (file)
            files[unit] = file;
    }
}

static void collect_run(Units *units, guint run) {
    const guint64 *ids = units->digests[run]->symbol_ids;
    guint count = units->digests[run]->count;
    guint32 *unit_of = units->unit_of[run] = g_new(guint32, count);
    gboolean repeats = FALSE;
    for (guint i = 0; i < count; i++) {
        id_map_look_ahead(&units->ids, ids, i, count);
        guint unit = unit_of[i] = find_unit(units, ids[i]);
        repeats |= run_set_has(&units->groups[unit].runs, run);
        run_set_add(&units->groups[unit].runs, run);
    }
    if (repeats)
        mark_homonyms(units, run);
}

Units *units_collect(Digest **digests, guint run_count) {
    guint largest = 1;
    for (guint run = 0; run < run_count; run++)
        largest = MAX(largest, digests[run]->count);
    Units *units = g_new(Units, 1);
    *units = (Units){.run_count = run_count,
                     .digests = digests,
                     .unit_of = g_new(guint32 *, run_count),
                     .list = g_new(Unit, 2 * largest),
                     .groups = g_new(Group, 2 * largest),
                     .capacity = 2 * largest};
    id_map_init(&units->ids, largest);
    for (guint run = 0; run < run_count; run++)
        collect_run(units, run);
    return units;
}

void units_free(Units *units) {
    for (guint run = 0; run < units->run_count; run++)
        g_free(units->unit_of[run]);
    g_free(units->unit_of);
    id_map_clear(&units->ids);
    g_free(units->list);
    g_free(units->groups);
    g_free(units);
}

GArray *units_resolve(Units *units, SymbolTable *table) {
    g_autofree const Symbol **symbols = g_new(const Symbol *, units->ids.count);
    symbol_table_find(table, units->ids.ids, units->ids.count, symbols);
    GArray *missing = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint unit = 0; unit < units->ids.count; unit++)
        if (!(units->list[unit].symbol = symbols[unit]))
            g_array_append_val(missing, units->ids.ids[unit]);
    return missing;
}

static guint placed_unit(Units *units, const Symbol *symbol, Place place) {
    place.first_line = place.last_line = symbol->nameless ? place.first_line : 0;
    guint unit = find_unit(units, hash_mix(hash_mix(symbol->id, place.file), place.first_line));
    units->list[unit] = (Unit){.symbol = symbol, .place = place};
    return unit;
}

void units_split_by_place(Units *units) {
    g_autofree guint8 *needs_place = g_new(guint8, units->ids.count);
    gboolean any = FALSE;
    for (guint unit = 0; unit < units->ids.count; unit++) {
        needs_place[unit] = next_unit_symbol(units, unit)->nameless || units->list[unit].homonym;
        if (needs_place[unit])
            units->groups[unit].runs = (RunSet){0};
        any |= needs_place[unit];
    }
    for (guint run = 0; any && run < units->run_count; run++) {
        const Digest *digest = units->digests[run];
        guint32 *unit_of = units->unit_of[run];
        for (guint i = 0; i < digest->count; i++) {
            if (!needs_place[unit_of[i]])
                continue;
            if (digest->places[i].file)
                unit_of[i] = placed_unit(units, units->list[unit_of[i]].symbol, digest->places[i]);
            run_set_add(&units->groups[unit_of[i]].runs, run);
        }
    }
}
