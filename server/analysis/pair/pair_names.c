/* Pairing by looser forms of a name, wherever only one function fits. */
#include <string.h>

#include "analysis/names/signature.h"
#include "analysis/pair/function_stages.h"

enum {
    MOST_SCANNED = 256 /* a cut name that starts more names than this is ambiguous */
};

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

static gboolean one_is_numbered(guint a, guint b, gpointer data) {
    return stage_symbol(data, a)->scoped != stage_symbol(data, b)->scoped &&
           !groups_meet(((Stages *)data)->units->groups, a, b);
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
    [ALIAS_FLAT] = {one_is_bare, REASON_FORTRAN},
    [ALIAS_BARE] = {one_is_bare, REASON_BARE},
    [ALIAS_CONTAINED] = {one_is_numbered, REASON_FORTRAN},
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
                wanted[stage_symbol(stages, leaders[i])->aliases[alias] & mask] = TRUE;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < count; i++) {
        const guint64 *aliases = stage_symbol(stages, leaders[i])->aliases;
        gboolean shares = FALSE;
        for (Alias alias = 0; alias < ALIAS_COUNT; alias++)
            shares |= aliases[alias] && wanted[aliases[alias] & mask];
        if (shares)
            g_array_append_val(found, leaders[i]);
    }
    return found;
}

void pair_by_aliases(Stages *stages) {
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
    return order ? order : (left->tie_break > right->tie_break) - (left->tie_break < right->tie_break);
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
    GArray *names = g_array_new(FALSE, FALSE, sizeof(CompactName));
    g_array_set_clear_func(names, clear_compact_name);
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

void pair_cut_names(Stages *stages) {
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

void pair_without_modules(Stages *stages) {
    if (!g_hash_table_contains(stages->modules->names, ""))
        return;
    for (guint unit = 0; unit < stages->units->ids.count; unit++)
        if (!stages->settled[unit] && !stage_symbol(stages, unit)->nameless)
            candidates_add(stages->candidates, stage_symbol(stages, unit)->source_hash, unit);
    groups_merge_buckets(stages->units->groups, stages->candidates, one_lacks_module, stages, REASON_BARE);
}
