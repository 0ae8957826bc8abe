/* Pairing functions by source position, where their names could not. */
#include "analysis/names/signature.h"
#include "analysis/pair/function_stages.h"

#define SEVERAL (NO_INDEX - 1)

static guint64 line_key(const Stages *stages, guint unit, guint32 file, guint32 line) {
    return hash_mix(hash_mix(unit_module(stages->modules, unit)->key, file), line);
}

typedef gboolean (*UnitTest)(const Stages *stages, guint unit);

/* Makes a candidate of each place that a wanted unit has in any run. */
static void collect_places(Stages *stages, UnitTest is_wanted, gboolean with_last_line) {
    const Units *units = stages->units;
    g_autofree guint8 *wanted = g_new(guint8, units->ids.count);
    gboolean any = FALSE;
    for (guint unit = 0; unit < units->ids.count; unit++)
        any |= wanted[unit] = !stages->settled[unit] && is_wanted(stages, unit);
    g_autofree Place *latest = any ? g_new0(Place, units->ids.count) : NULL;
    for (guint run = 0; any && run < units->run_count; run++)
        for (guint i = 0; i < units->digests[run]->count; i++) {
            guint unit = units->unit_of[run][i];
            const Place *place = &units->digests[run]->places[i];
            if (!wanted[unit] || !place->file || memcmp(place, &latest[unit], sizeof *place) == 0)
                continue;
            latest[unit] = *place;
            guint64 key = line_key(stages, unit, place->file, place->first_line);
            if (!with_last_line)
                candidates_add(stages->candidates, key, unit);
            else if (place->last_line > place->first_line)
                candidates_add(stages->candidates, hash_mix(key, place->last_line), unit);
        }
}

static gboolean is_named_region(const Stages *stages, guint unit) {
    return (stage_symbol(stages, unit)->decorations & DECORATION_OUTLINED) != 0;
}

static gboolean is_placed_nameless(const Stages *stages, guint unit) {
    return !stages->settled[unit] && stages->units->list[unit].place.first_line;
}

static guint one_of(guint known, guint found) {
    return found == NO_INDEX || found == known ? known : known == NO_INDEX ? found : SEVERAL;
}

static guint owner_at(const IdMap *lines, const guint *owners, guint64 key) {
    guint line = id_map_find(lines, key);
    return line == NO_INDEX ? NO_INDEX : owners[line];
}

/* A nameless region belongs to the function whose region another compiler put at that line, or the next. */
static void adopt_nameless_regions(Stages *stages) {
    Group *groups = stages->units->groups;
    collect_places(stages, is_named_region, FALSE);
    g_auto(IdMap) lines;
    id_map_init(&lines, stages->candidates->len);
    g_autofree guint *owners = g_new(guint, stages->candidates->len);
    for (guint i = 0; i < stages->candidates->len; i++) {
        const Candidate *region = &g_array_index(stages->candidates, Candidate, i);
        guint known = lines.count, line = id_map_add(&lines, region->key);
        owners[line] = one_of(line == known ? NO_INDEX : owners[line], group_root(groups, region->index));
    }
    g_array_set_size(stages->candidates, 0);
    for (guint unit = 0; lines.count && unit < stages->units->ids.count; unit++) {
        if (!is_placed_nameless(stages, unit))
            continue;
        Place place = stages->units->list[unit].place;
        guint owner = owner_at(&lines, owners, line_key(stages, unit, place.file, place.first_line));
        if (owner == NO_INDEX)
            owner =
                one_of(owner_at(&lines, owners, line_key(stages, unit, place.file, place.first_line - 1)),
                       owner_at(&lines, owners, line_key(stages, unit, place.file, place.first_line + 1)));
        if (owner < SEVERAL)
            groups_merge(groups, owner, unit, REASON_PLACE);
    }
}

static gboolean never_together(guint a, guint b, gpointer data) {
    return !groups_meet(((Stages *)data)->units->groups, a, b);
}

static gboolean one_lacks_place(guint a, guint b, gpointer data) {
    const Unit *list = ((Stages *)data)->units->list;
    return (!list[a].place.file || !list[b].place.file) && never_together(a, b, data);
}

static void pair_nameless_by_line(Stages *stages) {
    for (guint unit = 0; unit < stages->units->ids.count; unit++) {
        Place place = stages->units->list[unit].place;
        if (is_placed_nameless(stages, unit))
            candidates_add(stages->candidates, line_key(stages, unit, place.file, place.first_line), unit);
    }
    groups_merge_buckets(stages->units->groups, stages->candidates, never_together, stages, REASON_PLACE);
}

/* Brings together again what units_split_by_place parted, where an edit moved it or a run has no places. */
static void pair_namesakes(Stages *stages, gboolean within_file) {
    for (guint unit = 0; unit < stages->units->ids.count; unit++) {
        if (stages->settled[unit] || !stage_is_unpaired(stages, unit))
            continue;
        guint64 key = line_key(stages, unit, within_file ? stages->units->list[unit].place.file : 0, 0);
        candidates_add(stages->candidates, hash_mix(key, stage_symbol(stages, unit)->source_hash), unit);
    }
    groups_merge_buckets(stages->units->groups, stages->candidates,
                         within_file ? never_together : one_lacks_place, stages, 0);
}

static guint count_runs(const Stages *stages, guint unit) {
    return run_set_count(&group_of(stages->units->groups, unit)->runs);
}

/* Whether enough runs lack the function for another to be in those alone. */
static gboolean leaves_room(const Stages *stages, guint unit) {
    return stage_is_unpaired(stages, unit) &&
           count_runs(stages, unit) + stages->fewest_runs <= stages->units->run_count &&
           !stage_symbol(stages, unit)->nameless;
}

/* The instances of a template share its lines, as do the regions of one, and are different code. */
static gboolean may_be_renamed(guint a, guint b, gpointer data) {
    const Symbol *left = stage_symbol(data, a), *right = stage_symbol(data, b);
    if (!never_together(a, b, data))
        return FALSE;
    g_autofree char *left_stem = signature_stem(left->source);
    g_autofree char *right_stem = signature_stem(right->source);
    return left->source_hash == right->source_hash || !g_str_equal(left_stem, right_stem);
}

void pair_by_places(Stages *stages) {
    if (stages->any_placed) {
        adopt_nameless_regions(stages);
        pair_nameless_by_line(stages);
        pair_namesakes(stages, TRUE);
        pair_namesakes(stages, FALSE);
    }
    stages->fewest_runs = stages->units->run_count;
    for (guint unit = 0; unit < stages->units->ids.count; unit++)
        if (!stages->settled[unit] && stage_is_unpaired(stages, unit) &&
            !stage_symbol(stages, unit)->nameless)
            stages->fewest_runs = MIN(stages->fewest_runs, count_runs(stages, unit));
    collect_places(stages, leaves_room, TRUE);
    groups_merge_buckets(stages->units->groups, stages->candidates, may_be_renamed, stages, REASON_PLACE);
}
