/* Functions pair in stages, the surest evidence first: users' splits, runtimes and equal source names; looser
 * names, wherever only one function fits; source positions; users' joins. */
#include <string.h>

#include "analysis/names/signature.h"
#include "analysis/pair/corrections.h"
#include "analysis/pair/pair_modules.h"
#include "base/containers.h"
#include "base/sort.h"

#define SEVERAL (NO_INDEX - 1)

enum {
    MOST_SCANNED = 256 /* a cut name that starts more names than this is ambiguous */
};

typedef struct {
    Units *units;
    const ModuleClasses *modules;
    guint8 *settled; /* by unit: a runtime's, split by a user or in no run, so no stage may touch it */
    GArray *leaders; /* guint: one unit for each source name that is not settled */
    RunSet *bodies;  /* by leader: the runs that have the function itself, not only its outlined regions */
    RunSet with_asterisks;        /* the runs that have one in some name */
    gboolean any_cut, any_placed; /* whether some unit has a cut name; a place */
    guint fewest_runs;            /* that any group is in, for pair_by_places */
    GArray *candidates;           /* scratch, for groups_merge_buckets */
} Stages;

static const Symbol *stage_symbol(const Stages *stages, guint unit) {
    return stages->units->list[unit].symbol;
}

/* Whether some run lacks the unit's group. */
static gboolean stage_is_unpaired(const Stages *stages, guint unit) {
    return !run_set_is_full(&group_of(stages->units->groups, unit)->runs, stages->units->run_count);
}

static RunSet *group_bodies(const Stages *stages, guint unit) {
    return &stages->bodies[group_root(stages->units->groups, unit)];
}

/* Two functions that one run has side by side are different. An outlined region may stand beside its own. */
static gboolean never_side_by_side(const Stages *stages, guint a, guint b) {
    return !run_sets_meet(group_bodies(stages, a), group_bodies(stages, b));
}

/* Whether some run has outlined regions of both, and the body of neither. */
static gboolean regions_meet(const Stages *stages, guint a, guint b) {
    const RunSet *left = &group_of(stages->units->groups, a)->runs,
                 *right = &group_of(stages->units->groups, b)->runs;
    for (guint i = 0; i < RUN_SET_WORDS; i++)
        if (left->words[i] & right->words[i] & ~group_bodies(stages, a)->words[i] &
            ~group_bodies(stages, b)->words[i])
            return TRUE;
    return FALSE;
}

/* A report may drop the underscore from a routine's name and keep it in those of its regions. */
static gboolean spelt_two_ways(guint a, guint b, gpointer data) {
    const Stages *stages = data;
    const Symbol *left = stage_symbol(stages, a), *right = stage_symbol(stages, b);
    if (left->aliases[ALIAS_UNDERSCORE] != right->aliases[ALIAS_UNDERSCORE])
        return FALSE;
    return left->underscored || right->underscored
               ? never_side_by_side(stages, a, b) && !regions_meet(stages, a, b)
               : !groups_meet(stages->units->groups, a, b);
}

static gboolean is_qualified(const Symbol *symbol) {
    return symbol->scoped || symbol->has_signature;
}

static gboolean one_is_bare(guint a, guint b, gpointer data) {
    int qualified = is_qualified(stage_symbol(data, a)) + is_qualified(stage_symbol(data, b));
    return qualified ? qualified == 1 && never_side_by_side(data, a, b) : spelt_two_ways(a, b, data);
}

/* Returns a Fortran name in small letters, with `separator` after its module and no underscore at its end. */
static char *spelt_with(const Symbol *symbol, const char *separator) {
    GString *text = g_string_new_len(symbol->source, (gssize)length_without_underscore(symbol->source));
    g_string_replace(g_string_ascii_down(text), "::", separator, 2);
    return g_string_free(text, FALSE);
}

/* Whether `symbol` is how Intel or classic flang writes `routine`: with "_mp_" or "_" after the module. */
static gboolean spells(const Symbol *symbol, const Symbol *routine) {
    g_autofree char *written = spelt_with(symbol, "_mp_"), *raw = g_ascii_strdown(symbol->name, -1);
    g_autofree char *intel = spelt_with(routine, "_mp_"), *flang = spelt_with(routine, "_");
    return strstr(raw, written) && (g_str_equal(written, intel) || g_str_equal(written, flang));
}

/* A symbol may have been cut at an "_mp_" that is part of a name. */
static gboolean parted_otherwise(guint a, guint b, gpointer data) {
    const Symbol *left = stage_symbol(data, a), *right = stage_symbol(data, b);
    if (!left->scoped && !right->scoped)
        return spelt_two_ways(a, b, data);
    return never_side_by_side(data, a, b) && (spells(left, right) || spells(right, left));
}

static gboolean never_together(guint a, guint b, gpointer data) {
    return !groups_meet(((Stages *)data)->units->groups, a, b);
}

/* Two routines that name different hosts are different. */
static gboolean one_is_numbered(guint a, guint b, gpointer data) {
    return !(stage_symbol(data, a)->scoped && stage_symbol(data, b)->scoped) && never_together(a, b, data);
}

/* Returns how many asterisks `richer` must lose to be `poorer`, or -1. That of an operator's name must stay.
 */
static int lost_asterisks(const char *poorer, const char *richer) {
    poorer += signature_parse(poorer).name;
    richer += signature_parse(richer).name;
    const char *product = strstr(richer, "operator*");
    for (int lost = 0;; richer++) {
        poorer += strspn(poorer, " ");
        richer += strspn(richer, " ");
        if (!*richer)
            return *poorer ? -1 : lost;
        if (*poorer == *richer)
            poorer++;
        else if (*richer != '*' || (product && richer == product + strlen("operator")))
            return -1;
        else
            lost++;
    }
}

/* Markdown takes asterisks in twos. A run that lost an odd one lost them all, or else this is an overload. */
static gboolean may_have_lost(const Stages *stages, guint poorer, guint richer) {
    int lost = lost_asterisks(stage_symbol(stages, poorer)->source, stage_symbol(stages, richer)->source);
    return lost >= 0 && (lost % 2 == 0 || !run_sets_meet(&group_of(stages->units->groups, poorer)->runs,
                                                         &stages->with_asterisks));
}

static gboolean one_lost_asterisks(guint a, guint b, gpointer data) {
    const Stages *stages = data;
    return !groups_meet(stages->units->groups, a, b) &&
           (may_have_lost(stages, a, b) || may_have_lost(stages, b, a));
}

static const struct {
    FitFunc fit;
    guint reason;
} ALIAS_RULES[ALIAS_COUNT] = {
    [ALIAS_UNDERSCORE] = {spelt_two_ways, REASON_FORTRAN},
    [ALIAS_STARLESS] = {one_lost_asterisks, REASON_STARS},
    [ALIAS_FLAT] = {parted_otherwise, REASON_FORTRAN},
    [ALIAS_BARE] = {one_is_bare, REASON_BARE},
    [ALIAS_CONTAINED] = {one_is_numbered, REASON_FORTRAN},
    [ALIAS_LAMBDA] = {never_together, REASON_LAMBDA},
};

/* Returns the leaders that may share an alias with one whose body some run lacks. Only these can merge, and
 * they are usually few. */
static GArray *leaders_in_question(const Stages *stages) {
    const guint *leaders = (const guint *)stages->leaders->data;
    guint count = stages->leaders->len, mask = (4U << g_bit_storage(count)) - 1;
    g_autofree guint8 *wanted = g_new0(guint8, (gsize)mask + 1); /* by the low bits of an alias */
    for (guint i = 0; i < count; i++)
        if (!run_set_is_full(&stages->bodies[leaders[i]], stages->units->run_count))
            for (Alias alias = 0; alias < ALIAS_COUNT; alias++)
                wanted[next_unit_symbol(stages->units, leaders[i])->aliases[alias] & mask] = TRUE;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < count; i++) {
        const guint64 *aliases = next_unit_symbol(stages->units, leaders[i])->aliases;
        gboolean shares = FALSE;
        for (Alias alias = 0; alias < ALIAS_COUNT; alias++)
            shares |= aliases[alias] && wanted[aliases[alias] & mask];
        if (shares)
            g_array_append_val(found, leaders[i]);
    }
    return found;
}

static void pair_by_aliases(Stages *stages) {
    g_autoptr(GArray) leaders = leaders_in_question(stages);
    for (Alias alias = 0; alias < ALIAS_COUNT; alias++) {
        for (guint i = 0; i < leaders->len; i++) {
            guint unit = g_array_index(leaders, guint, i);
            guint64 hash = stage_symbol(stages, unit)->aliases[alias];
            if (hash && !stages->units->list[unit].place.file)
                candidates_add(stages->candidates, hash_mix(hash, unit_module(stages->modules, unit)->key),
                               unit);
        }
        groups_merge_buckets(stages->units->groups, stages->candidates, ALIAS_RULES[alias].fit, stages,
                             ALIAS_RULES[alias].reason);
        for (guint i = 0; i < leaders->len; i++) {
            guint unit = g_array_index(leaders, guint, i);
            run_set_add_all(group_bodies(stages, unit), &stages->bodies[unit]);
        }
    }
}

typedef struct {
    guint64 module;
    char *text; /* without spaces, asterisks and the dots of a cut */
    guint unit;
    guint64 tie_break;
} CompactName;

static void clear_compact_name(gpointer name) {
    g_free(((CompactName *)name)->text);
}

static int by_module_and_text(gconstpointer a, gconstpointer b) {
    const CompactName *left = a, *right = b;
    return left->module != right->module ? (left->module < right->module ? -1 : 1)
                                         : strcmp(left->text, right->text);
}

static int in_fixed_order(gconstpointer a, gconstpointer b) {
    const CompactName *left = a, *right = b;
    int order = by_module_and_text(a, b);
    return order ? order : COMPARE(left->tie_break, right->tie_break);
}

static char *compact_text(const Symbol *symbol) {
    char *text = g_strndup(symbol->source, strlen(symbol->source) - (symbol->cut ? strlen("...") : 0));
    char *kept = text;
    for (const char *at = text; *at; at++)
        if (*at != ' ' && *at != '*')
            *kept++ = *at;
    *kept = '\0';
    return text;
}

static GArray *sorted_unpaired_names(const Stages *stages) {
    GArray *names = array_new_with_clear(sizeof(CompactName), clear_compact_name);
    for (guint i = 0; i < stages->leaders->len; i++) {
        guint unit = g_array_index(stages->leaders, guint, i);
        const Symbol *symbol = stage_symbol(stages, unit);
        if (symbol->nameless || !stage_is_unpaired(stages, unit))
            continue;
        CompactName name = {unit_module(stages->modules, unit)->key, compact_text(symbol), unit,
                            hash_mix(symbol->source_hash, stages->units->list[unit].place.file)};
        g_array_append_val(names, name);
    }
    g_array_sort(names, in_fixed_order);
    return names;
}

/* Returns the one group, absent from the cut name's runs, whose name continues it; otherwise NO_INDEX. */
static guint only_continuation(const Stages *stages, const GArray *names, guint position) {
    const CompactName *cut = &g_array_index(names, CompactName, position);
    Group *groups = stages->units->groups;
    guint first = position, found = NO_INDEX;
    while (first > 0 && position - first < MOST_SCANNED &&
           by_module_and_text(cut - (position - first) - 1, cut) == 0)
        first--;
    for (guint i = first; i < names->len; i++) {
        const CompactName *other = &g_array_index(names, CompactName, i);
        if (other->module != cut->module || !g_str_has_prefix(other->text, cut->text))
            break;
        if (i - first >= MOST_SCANNED)
            return NO_INDEX;
        if (groups_meet(groups, cut->unit, other->unit))
            continue;
        if (found != NO_INDEX && found != group_root(groups, other->unit))
            return NO_INDEX;
        found = group_root(groups, other->unit);
    }
    return found;
}

static void pair_cut_names(Stages *stages) {
    if (!stages->any_cut)
        return;
    g_autoptr(GArray) names = sorted_unpaired_names(stages);
    /* Backwards, so that a longer cut has found its function before a shorter one looks. */
    for (guint i = names->len; i-- > 0;) {
        guint unit = g_array_index(names, CompactName, i).unit;
        guint whole = stage_symbol(stages, unit)->cut ? only_continuation(stages, names, i) : NO_INDEX;
        if (whole != NO_INDEX)
            groups_merge(stages->units->groups, whole, unit, REASON_CUT);
    }
}

static gboolean lacks_module(const Stages *stages, guint unit) {
    return *stage_symbol(stages, unit)->module->name == '\0';
}

static gboolean one_lacks_module(guint a, guint b, gpointer data) {
    const Stages *stages = data;
    return (lacks_module(stages, a) || lacks_module(stages, b)) && !groups_meet(stages->units->groups, a, b);
}

static void pair_without_modules(Stages *stages) {
    if (!g_hash_table_contains(stages->modules->names, ""))
        return;
    for (guint unit = 0; unit < stages->units->ids.count; unit++)
        if (!stages->settled[unit] && !stage_symbol(stages, unit)->nameless)
            candidates_add(stages->candidates, stage_symbol(stages, unit)->source_hash, unit);
    groups_merge_buckets(stages->units->groups, stages->candidates, one_lacks_module, stages, REASON_BARE);
}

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

static void pair_by_places(Stages *stages) {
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
        const Symbol *symbol = next_unit_symbol(units, unit);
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
    if (module->has_own_name)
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
            pairing->rows[row] = (PairedRow){.key = keys[unit],
                                             .module = next_unit_symbol(units, unit)->module->name,
                                             .reasons = units->groups[unit].reasons};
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
        if (symbol->module->name != pairing->rows[row].module &&
            is_better_module_name(symbol->module->name, pairing->rows[row].module))
            pairing->rows[row].module = symbol->module->name;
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
