#include "analysis/series/matches.h"

#include "base/id_map.h"
#include "base/sort.h"

typedef struct {
    guint64 key;
    const char *name;
} Source;

typedef struct {
    SymbolTable *table;
    IdMap symbol_ids;
    GArray *sources; /* Source, by symbol */
} Sources;

/* Pairing folds a parallel runtime into one row, but whoever searches wants its functions. */
static const Source *source_of(Sources *sources, const Hit *hit) {
    guint index = id_map_add(&sources->symbol_ids, hit->symbol_id);
    if (index == sources->sources->len) {
        const Symbol *symbol = NULL;
        symbol_table_add(sources->table, hit->symbol_id, hit->module, hit->name);
        symbol_table_find(sources->table, &hit->symbol_id, 1, &symbol);
        Source source = {runtime_name(symbol->kind) ? symbol->source_hash
                                                    : symbol_pairing_key(hit->module, hit->name),
                         symbol->source};
        g_array_append_val(sources->sources, source);
    }
    return &g_array_index(sources->sources, Source, index);
}

static void add_hit(Match *match, const Hit *hit, const char *name) {
    if (match->hottest->run != hit->run)
        return;
    match->coverage += hit->coverage;
    match->time_s += hit->time_s;
    if (hit->coverage > match->hottest->coverage) {
        match->hottest = hit;
        match->name = name;
    }
}

static int largest_first(gconstpointer a, gconstpointer b) {
    double left = known_or(((const Match *)a)->coverage, -1),
           right = known_or(((const Match *)b)->coverage, -1);
    return COMPARE(right, left);
}

Matches *matches_new(const Hits *hits, gboolean per_run) {
    Matches *matches = g_new(Matches, 1);
    *matches = (Matches){g_array_new(FALSE, FALSE, sizeof(Match)), symbol_table_shared(0)};
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(Source));
    Sources sources = {.table = matches->symbols, .sources = known};
    g_auto(IdMap) places;
    id_map_init(&places, 0);
    id_map_init(&sources.symbol_ids, 0);
    for (guint i = 0; i < hits->list->len; i++) {
        const Hit *hit = &g_array_index(hits->list, Hit, i);
        const Source *source = source_of(&sources, hit);
        guint64 function = hash_mix(source->key, hash_text(hit->run->project));
        guint place = id_map_add(&places, hash_mix(function, per_run ? (guint64)hit->run->id : 0));
        if (place == matches->list->len)
            g_array_append_vals(matches->list, &(Match){function, source->name, hit}, 1);
        Match *match = &g_array_index(matches->list, Match, place);
        match->runs += match->oldest != hit->run;
        match->oldest = hit->run;
        add_hit(match, hit, source->name);
    }
    id_map_clear(&sources.symbol_ids);
    if (!per_run)
        g_array_sort(matches->list, largest_first);
    return matches;
}

void matches_free(Matches *matches) {
    g_array_unref(matches->list);
    symbol_table_unref(matches->symbols);
    g_free(matches);
}
