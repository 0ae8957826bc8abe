#include "analysis/compare/ranking.h"

#include "analysis/browse/filter.h"
#include "base/id_map.h"
#include "base/sort.h"

const char *const ONLY_NAMES[] = {"slower", "faster", "unpaired", "all", NULL};

/* Returns a flag by row: whether one of its loops is in that function. */
static guint8 *rows_of_function(const Comparison *comparison, const char *function) {
    const Pairing *pairing = comparison->pairing;
    guint8 *flags = g_new0(guint8, pairing->row_count + 1);
    guint64 key = paired_key_read(function);
    for (guint run = 0; run < pairing->run_count; run++)
        for (guint i = 0; pairing->function_of[run] && i < comparison_digest(comparison, run)->count; i++)
            if (paired_key_is(pairing->function_of[run][i], key))
                flags[pairing->row_of[run][i]] = TRUE;
    return flags;
}

static gboolean passes_only(const Comparison *comparison, guint row, Only only) {
    if (only == ONLY_ALL || only == ONLY_UNPAIRED)
        return only == ONLY_ALL || !comparison->paired[row];
    double delta = comparison_delta(comparison, row, comparison->options.focus);
    return only == ONLY_SLOWER ? delta > 0 : delta < 0;
}

static void search_loops(const Comparison *comparison, const Search *search, guint run, guint8 *flags) {
    for (guint i = 0; i < comparison_digest(comparison, run)->count; i++) {
        guint row = comparison->pairing->row_of[run][i];
        const Row *loop = run_loop(comparison_run(comparison, run), i);
        const Region *shown = &comparison->pairing->places[row];
        if (!flags[row])
            flags[row] = (guint8)search_is_met(
                search, search_in_row(search, loop) |
                            search_in_loop_place(search, shown->file, shown->first_line, shown->last_line) |
                            search_in_text(search, loop->name) |
                            search_in_text(search, comparison->pairing->rows[row].name));
    }
}

/* Runs share most symbols, so `seen` numbers those whose words are in `words` already. */
static void search_functions(const Comparison *comparison, const Search *search, guint run, IdMap *seen,
                             GArray *words, guint8 *flags) {
    const Digest *digest = comparison_digest(comparison, run);
    for (guint i = 0; i < digest->count; i++) {
        guint row = comparison->pairing->row_of[run][i], index = id_map_add(seen, digest->symbol_ids[i]);
        if (index == words->len) {
            const Symbol *symbol = NULL;
            symbol_table_find(comparison->symbols, &digest->symbol_ids[i], 1, &symbol);
            SearchWords found = symbol ? search_in_text(search, symbol->name) : 0;
            g_array_append_val(words, found);
        }
        SearchWords found = g_array_index(words, SearchWords, index);
        if (found && !flags[row])
            flags[row] = (guint8)search_is_met(
                search, found | search_in_text(search, comparison->pairing->rows[row].name));
    }
}

/* Returns a flag by row: whether the search finds it, or one of its members in any run. A symbol that was
 * pasted from another run's page finds its source function. */
static guint8 *rows_found(const Comparison *comparison, const CompareFilter *filter) {
    const char *typed = filter->search;
    const Pairing *pairing = comparison->pairing;
    g_autofree char *source_name = symbol_source_name(typed);
    g_autoptr(Search) search = search_new(typed);
    g_autoptr(Search) source = g_str_equal(source_name, typed) ? NULL : search_new(source_name);
    guint8 *flags = g_new0(guint8, pairing->row_count + 1);
    for (guint row = 0; row < pairing->row_count; row++)
        flags[row] = search_finds(search, pairing->rows[row].name) ||
                     (source && search_finds(source, pairing->rows[row].name));
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(SearchWords));
    g_auto(IdMap) seen;
    id_map_init(&seen, 0);
    for (guint i = 0; filter->by_place && i < filter->by_place->list->len; i++)
        if (id_map_add(&seen, g_array_index(filter->by_place->list, Hit, i).symbol_id) == words->len)
            g_array_append_vals(words, &(SearchWords){ALL_WORDS}, 1);
    for (guint run = 0; run < pairing->run_count; run++)
        if (comparison->options.by == COMPARE_LOOPS)
            search_loops(comparison, search, run, flags);
        else if (comparison->options.by == COMPARE_FUNCTIONS)
            search_functions(comparison, search, run, &seen, words, flags);
    return flags;
}

GArray *comparison_filter(const Comparison *comparison, const CompareFilter *filter) {
    const Pairing *pairing = comparison->pairing;
    g_autofree guint8 *in_function = filter->function ? rows_of_function(comparison, filter->function) : NULL;
    const char *module = filter->module && pairing->module_names
                             ? g_hash_table_lookup(pairing->module_names, filter->module)
                             : NULL;
    module = module ? module : filter->module;
    g_autofree guint8 *found = filter->search ? rows_found(comparison, filter) : NULL;
    GArray *list = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint)), pairing->row_count);
    guint *rows = (guint *)list->data, count = 0;
    for (guint row = 0; row < pairing->row_count; row++)
        if ((!in_function || in_function[row]) && passes_only(comparison, row, filter->only) &&
            (!module || g_str_equal(pairing->rows[row].module, module)) && (!found || found[row]))
            rows[count++] = row;
    return g_array_set_size(list, count);
}

static inline int compare_rows(const Ranking *ranking, guint a, guint b) {
    const PairedRow *left = &ranking->comparison->pairing->rows[a],
                    *right = &ranking->comparison->pairing->rows[b];
    int order;
    if (ranking->figures) {
        double x = ranking->figures[a], y = ranking->figures[b];
        if (is_known(x) != is_known(y))
            return is_known(x) ? -1 : 1;
        order = COMPARE(x, y);
    } else {
        order = ranking->module_first ? g_ascii_strcasecmp(left->module, right->module) : 0;
        order = order ? order : g_ascii_strcasecmp(left->name, right->name);
    }
    if (order)
        return ranking->descending ? -order : order;
    return COMPARE(left->key, right->key);
}

static int in_ranking(gconstpointer a, gconstpointer b, gpointer ranking) {
    return compare_rows(ranking, *(const guint *)a, *(const guint *)b);
}

void ranking_sort(const Ranking *ranking, GArray *rows, guint count) {
    sort_first((guint *)rows->data, rows->len, count, in_ranking, (gpointer)ranking);
}

guint ranking_locate(const Ranking *ranking, const GArray *rows, guint row) {
    guint before = 0;
    gboolean found = FALSE;
    for (guint i = 0; row != NO_INDEX && i < rows->len; i++) {
        found |= g_array_index(rows, guint, i) == row;
        if (compare_rows(ranking, g_array_index(rows, guint, i), row) < 0)
            before++;
    }
    return found ? before : NO_INDEX;
}
