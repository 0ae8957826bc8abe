/* Gathering the runs of a comparison, and choosing how to pair them. */
#include "analysis/compare/comparison.h"

#include <string.h>

#include "analysis/compare/ranking.h"
#include "base/error.h"

enum {
    MOVERS = 20
};

const char *const BY_NAMES[] = {"function", "loop", "module", "category", NULL};
const char *const BASIS_NAMES[] = {"share", "longest", "auto", NULL};
const char *const PAIRING_NAMES[] = {"source", "exact", NULL};

static void clear_column(gpointer data) {
    Column *column = data;
    g_free(column->name);
    g_free(column->values);
    g_free(column->variances);
}

Comparison *comparison_new(const CompareOptions *options) {
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.options = *options,
                               .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref),
                               .digests = g_ptr_array_new_with_free_func((GDestroyNotify)digest_unref),
                               .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
                               .inlined = NO_INDEX,
                               .inliner = NO_INDEX,
                               .in_seconds = TRUE,
                               .has_thread_times = TRUE};
    g_array_set_clear_func(comparison->columns, clear_column);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    g_clear_pointer(&comparison->pairing, pairing_free);
    g_clear_pointer(&comparison->joins, g_ptr_array_unref);
    g_ptr_array_unref(comparison->runs);
    g_ptr_array_unref(comparison->digests);
    g_array_unref(comparison->columns);
    g_clear_pointer(&comparison->symbols, symbol_table_unref);
    g_free(comparison->paired);
    g_free(comparison->row_sums);
    g_free(comparison->largest_changes);
    g_clear_pointer(&comparison->movers, g_array_unref);
    g_free(comparison);
}

gboolean comparison_needs_rows(const CompareOptions *options) {
    return options->by == COMPARE_LOOPS ||
           (options->by == COMPARE_CATEGORIES && options->basis != BASIS_SHARE);
}

gboolean comparison_has_room(const Comparison *comparison, GError **error) {
    return comparison->runs->len < LIMIT_RUNS_PER_COMPARISON ||
           fail(error, ERROR_LIMIT, "The limit on runs per comparison is %d.", LIMIT_RUNS_PER_COMPARISON);
}

void comparison_add_run(Comparison *comparison, Run *run, Digest *digest, gboolean is_repeat) {
    if (!is_repeat)
        g_array_append_vals(comparison->columns, &(Column){.first = comparison->runs->len}, 1);
    comparison_column(comparison, comparison->columns->len - 1)->count++;
    RowKind kind = comparison->options.by == COMPARE_LOOPS ? ROW_LOOP : ROW_FUNCTION;
    digest = digest ? digest_ref(digest) : digest_of_rows(run, kind);
    g_ptr_array_add(comparison->runs, run_ref(run));
    g_ptr_array_add(comparison->digests, digest);
    comparison->in_seconds &= is_known(run->profiled_s);
    comparison->has_thread_times &= digest->header->has_thread_times;
}

static Basis decide_basis(const Comparison *comparison) {
    if (!comparison->in_seconds)
        return BASIS_SHARE;
    if (comparison->options.basis != BASIS_AUTO)
        return comparison->options.basis;
    for (guint run = 0; comparison->has_thread_times && run < comparison->runs->len; run++)
        if (known_or(comparison_run(comparison, run)->threads, 2) > 1)
            return BASIS_LONGEST;
    return BASIS_SHARE;
}

/* The categories that the report gives for the basis: the run's, or its longest thread's. */
static const Categories *stated_categories(const Run *run, Basis basis) {
    if (basis == BASIS_SHARE)
        return run->categories;
    int longest = run_longest_thread(run);
    return longest == NO_NUMBER ? NULL : run_thread(run, (guint)longest)->categories;
}

static guint category_row(Pairing *pairing, IdMap *keys, const char *name) {
    guint row = id_map_add(keys, hash_text(name));
    pairing->rows[row] = (PairedRow){hash_text(name), name, ""};
    pairing->row_count = keys->count;
    return row;
}

/* Replaces a run's digest by one with an entry for each category, of the longest thread and of the run. */
static void digest_categories(Comparison *comparison, guint position, IdMap *keys) {
    const Run *run = comparison_run(comparison, position);
    const Categories *shown = stated_categories(run, comparison->options.basis);
    const Categories *lists[] = {shown, shown == run->categories ? NULL : run->categories};
    g_autoptr(Digest) functions = comparison_digest(comparison, position);
    Digest *digest = comparison->digests->pdata[position] =
        digest_new(shown->len + (lists[1] ? lists[1]->len : 0));
    *digest->header = *functions->header;
    digest->header->count = digest->count;
    digest->header->has_longest = comparison->options.basis == BASIS_LONGEST;
    guint32 *row_of = comparison->pairing->row_of[position] = g_new(guint32, digest->count);
    guint entry = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++)
        for (guint i = 0; i < lists[list]->len; i++, entry++) {
            const CategoryShare *share = &g_array_index(lists[list], CategoryShare, i);
            double amount = share->percent * known_or(run->profiled_s, 100) / 100;
            row_of[entry] = category_row(comparison->pairing, keys, share->name);
            digest->longest[entry] = list == 0 ? amount : 0;
            digest->amounts[entry] = lists[list] == run->categories ? amount : 0;
        }
}

/* Returns FALSE, and changes nothing, unless every run's report gives categories. */
static gboolean pair_stated_categories(Comparison *comparison) {
    guint most_rows = 0;
    for (guint position = 0; position < comparison->runs->len; position++) {
        const Run *run = comparison_run(comparison, position);
        const Categories *shown = stated_categories(run, comparison->options.basis);
        if (!shown || !run->categories)
            return FALSE;
        most_rows += shown->len + run->categories->len;
    }
    comparison->pairing = pairing_new(comparison->runs->len, most_rows);
    g_auto(IdMap) keys;
    id_map_init(&keys, 0);
    for (guint position = 0; position < comparison->runs->len; position++)
        digest_categories(comparison, position, &keys);
    return TRUE;
}

static gboolean resolve_symbols(Comparison *comparison, Units *units, SymbolSource source, gpointer data,
                                GError **error) {
    g_autoptr(GArray) missing = units_resolve(units, comparison->symbols);
    if (!missing->len)
        return TRUE;
    if (source && !source(missing, comparison->symbols, data, error))
        return FALSE;
    g_autoptr(GArray) still_missing = units_resolve(units, comparison->symbols);
    return !still_missing->len ||
           fail(error, ERROR_BUSY, "A run changed while it was being compared. Try again.");
}

/* A run that came with its digest has no rows here: resolve_symbols fetches its names. */
static void take_symbol_table(Comparison *comparison) {
    guint most_rows = 0;
    for (guint i = 0; i < comparison->runs->len; i++)
        most_rows = MAX(most_rows, comparison_digest(comparison, i)->count);
    comparison->symbols = symbol_table_shared(most_rows);
    for (guint i = 0; i < comparison->runs->len; i++)
        symbol_table_add_run(comparison->symbols, comparison_run(comparison, i));
}

static gboolean pair_rows(Comparison *comparison, SymbolSource source, gpointer data, GError **error) {
    CompareBy by = comparison->options.by;
    PairingInput input = {comparison->runs, comparison->options.exact, comparison->joins};
    if (by == COMPARE_LOOPS)
        comparison->pairing = pair_loops(comparison->symbols, &input);
    if (by == COMPARE_LOOPS || (by == COMPARE_CATEGORIES && pair_stated_categories(comparison)))
        return TRUE;
    g_autoptr(Units) units = units_collect((Digest **)comparison->digests->pdata, comparison->digests->len);
    if (!resolve_symbols(comparison, units, source, data, error))
        return FALSE;
    comparison->guessed_categories = by == COMPARE_CATEGORIES;
    comparison->pairing = by == COMPARE_FUNCTIONS ? pair_functions(units, &input)
                          : by == COMPARE_MODULES ? pair_modules(units, &input)
                                                  : pair_module_kinds(units, &input);
    return TRUE;
}

/* Repeats are named by what their names have in common. */
static char *column_name(const Comparison *comparison, const Column *column) {
    const char *first = comparison_run(comparison, column->first)->name;
    first = first ? first : "run";
    if (column->count == 1)
        return g_strdup(first);
    size_t common = strlen(first);
    for (guint i = 1; i < column->count; i++)
        while (common &&
               strncmp(first, comparison_run(comparison, column->first + i)->name ?: "", common) != 0)
            common--;
    while (common && first[common] && !strchr(" _-#/:.(", first[common]))
        common--;
    g_autofree char *stem = g_strchomp(g_strndup(first, common ? common : strlen(first)));
    static const char *const COUNTERS[] = {" run", "_run", " repeat"};
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++)
        if (g_str_has_suffix(stem, COUNTERS[i]))
            stem[strlen(stem) - strlen(COUNTERS[i])] = '\0';
    return g_strdup_printf("%s (%u runs)", stem, column->count);
}

static void name_columns(Comparison *comparison) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < comparison->columns->len; i++) {
        Column *column = comparison_column(comparison, i);
        column->name = column_name(comparison, column);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, column->name));
        g_hash_table_insert(uses, g_strdup(column->name), GUINT_TO_POINTER(count + 1));
    }
    for (guint i = 0; i < comparison->columns->len; i++) {
        Column *column = comparison_column(comparison, i);
        if (GPOINTER_TO_UINT(g_hash_table_lookup(uses, column->name)) == 1)
            continue;
        g_autofree char *shared = column->name;
        column->name = g_strdup_printf("%s [%u]", shared, i + 1);
    }
}

gboolean comparison_compute(Comparison *comparison, SymbolSource source, gpointer data, GError **error) {
    comparison->options.basis = decide_basis(comparison);
    take_symbol_table(comparison);
    if (!pair_rows(comparison, source, data, error))
        return FALSE;
    name_columns(comparison);
    comparison_measure(comparison);
    g_autofree double *sizes = comparison_change_sizes(comparison, comparison->options.focus);
    comparison->movers = comparison_top(comparison, sizes, MOVERS);
    return TRUE;
}
