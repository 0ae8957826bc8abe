#include "query/compare/load.h"

#include <string.h>

#include "analysis/compare/by_source.h"
#include "analysis/compare/crowd.h"
#include "analysis/compare/culprit.h"
#include "analysis/compare/inlining.h"
#include "base/cache.h"
#include "model/footprint.h"
#include "store/digests.h"
#include "store/joins.h"

#define RECENT_BYTES (48U << 20)

gboolean comparison_add_stored(Comparison *comparison, Store *store, gint64 id, gboolean is_repeat,
                               GError **error) {
    if (!comparison_has_room(comparison, error))
        return FALSE;
    gboolean needs_rows = comparison_needs_rows(&comparison->options);
    g_autoptr(Run) run = store_load_run(store, id, needs_rows ? LOAD_ROWS : LOAD_SUMMARY, error);
    if (!run)
        return FALSE;
    if (run->deleted_at)
        return fail(error, ERROR_NOT_FOUND,
                    "Run %" G_GINT64_FORMAT " is in the trash. Restore it to compare it.", id);
    g_autoptr(Digest) digest = needs_rows ? NULL : store_load_digest(store, run, error);
    if (!needs_rows && !digest)
        return FALSE;
    comparison_add_run(comparison, run, digest, is_repeat);
    return TRUE;
}

/* The same run twice would pass for a repeat that agrees perfectly. */
static gboolean check_not_repeated(const Comparison *comparison, gint64 id, GError **error) {
    const Column *column = comparison_column(comparison, comparison->columns->len - 1);
    for (guint run = column->first; run < comparison->runs->len; run++)
        if (comparison_run(comparison, run)->id == id)
            return fail(error, ERROR_INVALID, "Run %" G_GINT64_FORMAT " cannot be a repeat of itself.", id);
    return TRUE;
}

gboolean comparison_add_list(Comparison *comparison, Store *store, const char *list, GError **error) {
    gboolean is_repeat = FALSE;
    for (const char *at = list ? list : "";; at++) {
        g_autofree char *text = g_strstrip(g_strndup(at, strcspn(at, ",:")));
        gint64 id;
        if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &id, NULL))
            return fail(error, ERROR_INVALID,
                        "runs must be run ids, with commas between columns and colons between repeats: 1,2 "
                        "or 1:2,3:4.");
        if ((is_repeat && !check_not_repeated(comparison, id, error)) ||
            !comparison_add_stored(comparison, store, id, is_repeat, error))
            return FALSE;
        at += strcspn(at, ",:");
        if (!*at)
            return TRUE;
        is_repeat = *at == ':';
    }
}

GPtrArray *load_joins_of_runs(Store *store, const GPtrArray *runs, GError **error) {
    g_autoptr(GPtrArray) projects = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = g_ptr_array_index(runs, i);
        if (run->id && !g_ptr_array_find_with_equal_func(projects, run->project, g_str_equal, NULL))
            g_ptr_array_add(projects, (gpointer)run->project);
    }
    g_ptr_array_add(projects, NULL);
    return store_list_joins(store, (const char *const *)projects->pdata, error);
}

static void add_symbol(guint64 id, const char *module, const char *name, gpointer table) {
    symbol_table_add(table, id, module, name);
}

static gboolean load_symbols(const GArray *ids, SymbolTable *table, gpointer store, GError **error) {
    return store_visit_symbols(store, ids, add_symbol, table, error);
}

static Run *load_members(const Selection *selection, gpointer store, guint position, GError **error) {
    return selection_load_run(selection, store, position, error);
}

static Run *load_view(const Run *run, SourceFigures figures, gpointer store, GError **error) {
    return store_load_source_view(store, run->id, figures, error);
}

gboolean comparison_compute_stored(Comparison *comparison, Store *store, GError **error) {
    if (store && !comparison->joins &&
        !(comparison->joins = load_joins_of_runs(store, comparison->runs, error)))
        return FALSE;
    return comparison_choose_functions(comparison, load_view, store, error) &&
           comparison_compute(comparison, store ? load_symbols : NULL, store, error);
}

void preload_newest_run(Store *store) {
    const guint most_functions = 50000; /* which delay the start by some 50 ms */
    g_autoptr(GPtrArray) runs = store_list_runs(store, &(RunFilter){.limit = 1}, NULL, NULL);
    const Run *newest = runs && runs->len ? runs->pdata[0] : NULL;
    if (!newest || newest->function_count > most_functions)
        return;
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.functions = FUNCTIONS_SYMBOLS;
    g_autoptr(Comparison) alone = comparison_new(&options);
    if (comparison_add_stored(alone, store, newest->id, FALSE, NULL))
        comparison_compute_stored(alone, store, NULL);
    g_autoptr(Run) cached G_GNUC_UNUSED = store_load_run(store, newest->id, LOAD_ROWS, NULL);
}

/* Returns the baseline and the focus column by source function. */
static Comparison *sources_of(Comparison *comparison, Store *store, GError **error) {
    CompareOptions options = comparison->options;
    if (options.functions == FUNCTIONS_SOURCE)
        return comparison_ref(comparison);
    const guint columns[] = {options.baseline, options.focus};
    options.functions = FUNCTIONS_SOURCE;
    options.baseline = 0;
    options.focus = 1;
    g_autoptr(Comparison) sources = comparison_new(&options);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        const Column *column = comparison_column(comparison, columns[i]);
        for (guint run = column->first; run < column->first + column->count; run++)
            comparison_add_run(sources, comparison_run(comparison, run), comparison_digest(comparison, run),
                               run > column->first);
    }
    return comparison_compute_stored(sources, store, error) ? g_steal_pointer(&sources) : NULL;
}

gboolean comparison_explain(Comparison *comparison, Store *store, GError **error) {
    comparison_find_crowd(comparison);
    if (comparison_find_callee(comparison)) {
        g_autoptr(Comparison) sources = sources_of(comparison, store, error);
        if (!sources)
            return FALSE;
        comparison_find_culprit(comparison, sources);
    }
    return comparison_find_inlining(comparison, load_members, store, error);
}

/* `symbol_ids` names the functions that are needed, or is NULL for all rows. */
static Run *load_compared_run(const Comparison *comparison, Store *store, guint position,
                              const GArray *symbol_ids, GError **error) {
    Run *compared = comparison_run(comparison, position);
    if (!compared->id || comparison_needs_rows(&comparison->options))
        return run_ref(compared);
    g_autoptr(Run) run = symbol_ids ? store_load_some_functions(store, compared->id, symbol_ids, error)
                                    : store_load_run(store, compared->id, LOAD_ROWS, error);
    if (run && run->revision != compared->revision) {
        fail(error, ERROR_CHANGED, "Run %" G_GINT64_FORMAT " changed while it was being compared. Try again.",
             run->id);
        return NULL;
    }
    return g_steal_pointer(&run);
}

Run *comparison_load_run(const Comparison *comparison, Store *store, guint position, GError **error) {
    return load_compared_run(comparison, store, position, NULL, error);
}

/* Looking rows up one by one pays while they are few. */
Run *selection_load_run(const Selection *selection, Store *store, guint position, GError **error) {
    enum {
        FEW_IN = 8
    };
    const Digest *digest = comparison_digest(selection->comparison, position);
    guint first = selection->starts[position], end = selection->starts[position + 1];
    g_autoptr(GArray) ids =
        end - first <= digest->count / FEW_IN ? g_array_new(FALSE, FALSE, sizeof(guint64)) : NULL;
    for (guint i = first; ids && i < end; i++)
        g_array_append_val(ids, digest->symbol_ids[g_array_index(selection->members, Member, i).entry]);
    return load_compared_run(selection->comparison, store, position, ids, error);
}

gboolean comparison_find_column(const Comparison *comparison, const char *name, const char *text,
                                guint except, guint *column, GError **error) {
    gint64 id = 0;
    guint found = NO_INDEX;
    g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &id, NULL);
    for (guint i = 0; id && i < comparison->columns->len; i++) {
        const Column *candidate = comparison_column(comparison, i);
        for (guint run = candidate->first; run < candidate->first + candidate->count; run++)
            if (comparison_run(comparison, run)->id == id && (found == NO_INDEX || found == except))
                found = i;
    }
    if (found == NO_INDEX)
        return fail(error, ERROR_INVALID, "%s must be the id of one of the compared runs.", name);
    *column = found;
    return TRUE;
}

gboolean parse_compare_options(const Request *request, CompareOptions *options, GError **error) {
    *options = DEFAULT_COMPARE_OPTIONS;
    guint by = COMPARE_FUNCTIONS, basis = BASIS_SHARE, exact = FALSE, functions = FUNCTIONS_AUTO,
          total = FALSE;
    if (!param_choice(request, "by", BY_NAMES, &by, error) ||
        !param_choice(request, "basis", BASIS_NAMES, &basis, error) ||
        !param_choice(request, "functions", FUNCTIONS_NAMES, &functions, error) ||
        !param_choice(request, "time", TIME_NAMES, &total, error) ||
        !param_choice(request, "pairing", PAIRING_NAMES, &exact, error))
        return FALSE;
    options->by = by;
    options->basis = basis;
    options->exact = exact != 0;
    options->functions = functions;
    options->total = total != 0;
    return param_number(request, "margin", 0, MOST_MARGIN_PERCENT, &options->margin_percent, error);
}

/* A hash of all that a comparison of stored runs is computed from. */
static gint64 identity_of(const Comparison *comparison, const Store *store) {
    const CompareOptions *options = &comparison->options;
    g_autofree char *chosen = g_strdup_printf("%s %d %d %d %d %a %u %u", store_folder(store), options->exact,
                                              options->basis, options->functions, options->total,
                                              options->margin_percent, options->baseline, options->focus);
    guint64 hash = hash_text(chosen);
    for (guint i = 0; i < comparison->columns->len; i++)
        hash = hash_mix(hash, comparison_column(comparison, i)->count);
    for (guint i = 0; i < comparison->runs->len; i++)
        hash = hash_mix(hash_mix(hash, (guint64)comparison_run(comparison, i)->id),
                        (guint64)comparison_run(comparison, i)->revision);
    for (guint i = 0; i < comparison->joins->len; i++)
        hash = hash_mix(hash, (guint64)((const Join *)comparison->joins->pdata[i])->id);
    return (gint64)hash;
}

/* With the runs and digests that it keeps from being freed. */
static gsize comparison_footprint(const Comparison *comparison) {
    gsize bytes = comparison->pairing->row_count *
                  (sizeof(PairedRow) + comparison->runs->len * (sizeof(double) + sizeof(guint32)));
    for (guint i = 0; i < comparison->runs->len; i++)
        bytes += run_footprint(comparison_run(comparison, i)) +
                 g_bytes_get_size(comparison_digest(comparison, i)->packed);
    return bytes;
}

static gpointer new_recent(gpointer unused G_GNUC_UNUSED) {
    return cache_new(RECENT_BYTES, (GBoxedCopyFunc)comparison_ref, (GDestroyNotify)comparison_unref);
}

/* Scrolling, sorting and searching ask for one comparison again and again, so the latest of each kind is
 * kept. Returns a reference to that one or to `comparison`. */
static Comparison *compute_unless_recent(Comparison *comparison, Store *store, GError **error) {
    static GOnce once = G_ONCE_INIT;
    Cache *recent = g_once(&once, new_recent, NULL);
    gint64 kind = 2 * (gint64)comparison->options.by + comparison->options.nested;
    gint64 identity = identity_of(comparison, store);
    Comparison *same = cache_get(recent, kind, identity);
    if (same || !comparison_compute_stored(comparison, store, error) ||
        !comparison_explain(comparison, store, error))
        return same;
    gsize bytes = comparison_footprint(comparison);
    if (bytes <= RECENT_BYTES)
        cache_put(recent, kind, identity, comparison, bytes);
    return comparison_ref(comparison);
}

Comparison *load_comparison(const Request *request, const CompareOptions *options, GError **error) {
    g_autoptr(Comparison) comparison = comparison_new(options);
    CompareOptions *chosen = &comparison->options;
    const char *baseline = request_param(request, "baseline"), *focus = request_param(request, "focus");
    gboolean done = comparison_add_list(comparison, request->store, request_param(request, "runs"), error) &&
                    (!baseline || comparison_find_column(comparison, "baseline", baseline, NO_INDEX,
                                                         &chosen->baseline, error)) &&
                    (!focus || comparison_find_column(comparison, "focus", focus, chosen->baseline,
                                                      &chosen->focus, error)) &&
                    (comparison->joins = load_joins_of_runs(request->store, comparison->runs, error));
    return done ? compute_unless_recent(comparison, request->store, error) : NULL;
}

Comparison *load_loop_comparison(const Request *request, const Comparison *functions, gboolean nested,
                                 GError **error) {
    CompareOptions options = functions->options;
    options.by = COMPARE_LOOPS;
    options.nested = nested;
    options.total = FALSE;
    return load_comparison(request, &options, error);
}
