#include "analysis/compare/comparison.h"

#include <float.h>
#include <string.h>

#include "analysis/compare/source_rows.h"
#include "analysis/names/label.h"
#include "base/containers.h"
#include "base/error.h"

#define ROUNDING 1e-5 /* reports hold shares as floats: a remainder this small is none */

const char *const BY_NAMES[] = {"function", "loop", "module", "category", NULL};
const char *const BASIS_NAMES[] = {"share", "longest", "auto", NULL};
const char *const PAIRING_NAMES[] = {"source", "exact", NULL};
const char *const FUNCTIONS_NAMES[] = {"symbol", "source", "auto", NULL};
const char *const TIME_NAMES[] = {"own", "total", NULL};

static void clear_column(gpointer data) {
    Column *column = data;
    g_free(column->name);
    g_free(column->values);
    g_free(column->variances);
}

Comparison *comparison_new(const CompareOptions *options) {
    Comparison *comparison = g_atomic_rc_box_new(Comparison);
    *comparison = (Comparison){.options = *options,
                               .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref),
                               .digests = g_ptr_array_new_with_free_func((GDestroyNotify)digest_unref),
                               .columns = array_new_with_clear(sizeof(Column), clear_column),
                               .inlined = NO_INDEX,
                               .inliner = NO_INDEX,
                               .in_seconds = TRUE,
                               .has_thread_times = TRUE};
    return comparison;
}

static void clear_comparison(gpointer data) {
    Comparison *comparison = data;
    g_clear_pointer(&comparison->pairing, pairing_free);
    g_clear_pointer(&comparison->joins, g_ptr_array_unref);
    g_ptr_array_unref(comparison->runs);
    g_ptr_array_unref(comparison->digests);
    g_array_unref(comparison->columns);
    g_clear_pointer(&comparison->symbols, symbol_table_unref);
    g_free(comparison->culprit.label);
    g_free(comparison->crowd.label);
    g_free(comparison->crowd.has_row);
    g_free(comparison->paired);
    g_free(comparison->unsampled);
    g_free(comparison->lacks_maximum);
    g_free(comparison->row_sums);
    g_free(comparison->largest_changes);
    g_clear_pointer(&comparison->movers, g_array_unref);
}

Comparison *comparison_ref(Comparison *comparison) {
    return g_atomic_rc_box_acquire(comparison);
}

void comparison_unref(Comparison *comparison) {
    g_atomic_rc_box_release_full(comparison, clear_comparison);
}

gboolean comparison_needs_rows(const CompareOptions *options) {
    return options->by == COMPARE_LOOPS || options->functions == FUNCTIONS_SOURCE ||
           (options->by == COMPARE_CATEGORIES && options->basis != BASIS_SHARE);
}

gboolean comparison_has_room(const Comparison *comparison, GError **error) {
    return comparison->runs->len < LIMIT_RUNS_PER_COMPARISON ||
           fail(error, ERROR_LIMIT, "The limit on runs per comparison is %d.", LIMIT_RUNS_PER_COMPARISON);
}

static Digest *new_digest(const CompareOptions *options, const Run *run) {
    return options->nested ? digest_of_nests(run)
                           : digest_of_rows(run, options->by == COMPARE_LOOPS ? ROW_LOOP : ROW_FUNCTION);
}

void comparison_add_run(Comparison *comparison, Run *run, Digest *digest, gboolean is_repeat) {
    if (!is_repeat)
        g_array_append_vals(comparison->columns, &(Column){.first = comparison->runs->len}, 1);
    comparison_column(comparison, comparison->columns->len - 1)->count++;
    digest = digest ? digest_ref(digest) : new_digest(&comparison->options, run);
    g_ptr_array_add(comparison->runs, run_ref(run));
    g_ptr_array_add(comparison->digests, digest);
    comparison->in_seconds &= is_known(run->profiled_s);
    comparison->has_thread_times &= digest->header->has_thread_times;
}

void comparison_replace_run(Comparison *comparison, guint position, Run *run) {
    run_unref(comparison_run(comparison, position));
    digest_unref(comparison_digest(comparison, position));
    comparison->runs->pdata[position] = run_ref(run);
    comparison->digests->pdata[position] = new_digest(&comparison->options, run);
    comparison->has_thread_times = TRUE;
    for (guint i = 0; i < comparison->runs->len; i++)
        comparison->has_thread_times &= comparison_digest(comparison, i)->header->has_thread_times;
}

/* The categories that the report gives for the basis: the run's, or its longest thread's. */
static const Categories *stated_categories(const Run *run, Basis basis) {
    if (basis == BASIS_SHARE)
        return run->categories;
    int longest = run_longest_thread(run);
    return longest == NO_NUMBER ? NULL : run_thread(run, (guint)longest)->categories;
}

static gboolean all_state_categories(const Comparison *comparison) {
    for (guint position = 0; position < comparison->runs->len; position++) {
        const Run *run = comparison_run(comparison, position);
        if (!run->categories || !stated_categories(run, comparison->options.basis))
            return FALSE;
    }
    return comparison->options.by == COMPARE_CATEGORIES;
}

gboolean run_counts_exactly(const Run *run) {
    return run->unit && run->tool &&
           g_strv_contains((const char *const[]){"callgrind", "cachegrind", NULL}, run->tool);
}

static void decide_unit(Comparison *comparison) {
    const char *unit = comparison_run(comparison, 0)->unit;
    comparison->in_counts = comparison->is_exact = !comparison->in_seconds && unit;
    for (guint position = 0; position < comparison->runs->len; position++) {
        const Run *run = comparison_run(comparison, position);
        comparison->in_counts &= g_strcmp0(run->unit, unit) == 0 && is_known(run->amount);
        comparison->is_exact &= comparison->in_counts && run_counts_exactly(run);
    }
    comparison->unit = comparison->in_seconds ? "s" : comparison->in_counts ? unit : "%";
}

static Basis decide_basis(Comparison *comparison) {
    if (!comparison->in_seconds)
        return BASIS_SHARE;
    comparison->refused_maxima = comparison->options.by >= COMPARE_MODULES &&
                                 comparison_shows_maxima(comparison) && !all_state_categories(comparison);
    if (comparison->refused_maxima)
        return BASIS_SHARE;
    if (comparison->options.basis != BASIS_AUTO)
        return comparison->options.basis;
    for (guint run = 0; comparison->has_thread_times && run < comparison->runs->len; run++)
        if (known_or(comparison_run(comparison, run)->threads, 2) > 1)
            return BASIS_LONGEST;
    return BASIS_SHARE;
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
    digest->header->has_thread_times = digest->header->has_longest;
    guint32 *row_of = comparison->pairing->row_of[position] = g_new(guint32, digest->count);
    guint entry = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++)
        for (guint i = 0; i < lists[list]->len; i++, entry++) {
            const CategoryShare *share = category_at(lists[list], i);
            double amount = share->percent * known_or(run->profiled_s, 100) / 100;
            row_of[entry] = category_row(comparison->pairing, keys, share->name);
            digest->longest[entry] = list == 0 ? amount : 0;
            digest->amounts[entry] = lists[list] == run->categories ? amount : 0;
        }
}

static void pair_stated_categories(Comparison *comparison) {
    guint most_rows = 0;
    for (guint position = 0; position < comparison->runs->len; position++) {
        const Run *run = comparison_run(comparison, position);
        most_rows += stated_categories(run, comparison->options.basis)->len + run->categories->len;
    }
    comparison->pairing = pairing_new(comparison->runs->len, most_rows);
    g_auto(IdMap) keys;
    id_map_init(&keys, 0);
    for (guint position = 0; position < comparison->runs->len; position++)
        digest_categories(comparison, position, &keys);
    comparison->has_thread_times |= comparison->options.basis == BASIS_LONGEST;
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
           fail(error, ERROR_CHANGED, "A run changed while it was being compared. Try again.");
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
    PairingInput input = {comparison->runs, comparison->options.exact, comparison->joins,
                          comparison->options.functions == FUNCTIONS_SOURCE};
    if (by == COMPARE_LOOPS)
        comparison->pairing = pair_loops(comparison->symbols, &input);
    else if (all_state_categories(comparison))
        pair_stated_categories(comparison);
    if (comparison->pairing)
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
        count_up(uses, g_strdup(column->name));
    }
    for (guint i = 0; i < comparison->columns->len; i++) {
        Column *column = comparison_column(comparison, i);
        if (count_of(uses, column->name) == 1)
            continue;
        g_autofree char *shared = column->name;
        column->name = g_strdup_printf("%s [%u]", shared, i + 1);
    }
}

double comparison_run_total(const Comparison *comparison, guint position) {
    const Run *run = comparison_run(comparison, position);
    return comparison->in_seconds ? run->profiled_s : comparison->in_counts ? run->amount : 100;
}

/* From the unit of a run's digest to the comparison's. */
static double run_scale(const Comparison *comparison, guint position) {
    double whole = known_or(comparison_run(comparison, position)->profiled_s, 100);
    return known_or(ratio_of(comparison_run_total(comparison, position), whole), 1);
}

double comparison_entry_value(const Comparison *comparison, guint position, guint entry) {
    const Digest *digest = comparison_digest(comparison, position);
    gboolean is_share = comparison->options.basis == BASIS_SHARE ||
                        comparison_lacks_maximum(comparison, comparison->pairing->row_of[position][entry]);
    return (is_share ? digest->amounts : digest->longest)[entry] * run_scale(comparison, position);
}

gboolean comparison_holds_twice(const Comparison *comparison, guint position, guint entry) {
    const guint32 *row_of = comparison->pairing->row_of[position];
    const Row *outer =
        comparison->options.nested ? run_loop(comparison_run(comparison, position), entry)->parent : NULL;
    while (outer && row_of[outer->id - 1] != row_of[entry])
        outer = outer->parent;
    return outer != NULL;
}

static void count_nests_once(Comparison *comparison) {
    for (guint position = 0; position < comparison->runs->len; position++) {
        Digest *digest = comparison_digest(comparison, position);
        for (guint entry = 0; entry < digest->count; entry++)
            if (comparison_holds_twice(comparison, position, entry))
                digest->amounts[entry] = digest->longest[entry] = 0;
    }
}

gboolean comparison_shows_maxima(const Comparison *comparison) {
    for (guint run = 0; comparison->options.basis == BASIS_LONGEST && run < comparison->runs->len; run++)
        if (digest_has_only_maxima(comparison_digest(comparison, run)))
            return TRUE;
    return FALSE;
}

gboolean comparison_adds_up(const Comparison *comparison) {
    return !comparison->options.total && !comparison_shows_maxima(comparison);
}

/* A row shows shares in every column if one lacks its maximum, so that like is compared with like. */
static void find_rows_without_maximum(Comparison *comparison) {
    guint row_count = comparison->pairing->row_count;
    comparison->lacks_maximum = g_new0(guint8, row_count);
    for (guint position = 0; position < comparison->runs->len; position++) {
        const Digest *digest = comparison_digest(comparison, position);
        if (!digest_has_only_maxima(digest))
            continue;
        g_autofree Maxima *maxima = g_new0(Maxima, row_count);
        for (guint i = 0; i < digest->count; i++)
            maxima_add(&maxima[comparison->pairing->row_of[position][i]], digest->longest[i]);
        for (guint row = 0; row < row_count; row++)
            comparison->lacks_maximum[row] |= !is_known(maxima_result(&maxima[row]));
    }
}

/* Returns the run's figure for each row, MISSING where it has none. */
static double *run_values(const Comparison *comparison, guint position) {
    const Digest *digest = comparison_digest(comparison, position);
    guint row_count = comparison->pairing->row_count, entry_count = digest->count;
    double *values = g_new0(double, row_count);
    const guint8 *unsampled =
        comparison->unsampled ? comparison->unsampled + (gsize)position * row_count : NULL;
    for (guint row = 0; row < row_count; row++)
        values[row] = unsampled && unsampled[row] ? 0 : MISSING;
    const double *entries = comparison->options.basis == BASIS_LONGEST ? digest->longest : digest->amounts;
    const guint32 *row_of = comparison->pairing->row_of[position];
    double scale = run_scale(comparison, position);
    for (guint i = 0; !comparison->lacks_maximum && i < entry_count; i++)
        values[row_of[i]] = known_or(values[row_of[i]], 0) + entries[i] * scale;
    for (guint i = 0; comparison->lacks_maximum && i < entry_count; i++) {
        double value = comparison_entry_value(comparison, position, i),
               so_far = known_or(values[row_of[i]], 0);
        gboolean is_maximum = digest_has_only_maxima(digest) && !comparison->lacks_maximum[row_of[i]];
        values[row_of[i]] = is_maximum ? MAX(so_far, value) : so_far + value;
    }
    /* Counts come back from their shares with a rounding error, which would pass for a change. */
    for (guint row = 0; comparison->is_exact && row < row_count; row++)
        values[row] = round(values[row]);
    return values;
}

/* Welford's update, with `seen` values already in the mean. `squares` sums the squared deviations. */
static inline void add_repeat(double *mean, double *squares, guint seen, double value) {
    double deviation = value - *mean;
    *mean += deviation / (seen + 1);
    *squares += deviation * (value - *mean);
}

static void measure_rows(const Comparison *comparison, Column *column) {
    guint row_count = comparison->pairing->row_count;
    column->values = run_values(comparison, column->first);
    if (column->count > 1)
        column->variances = g_new0(double, row_count);
    for (guint seen = 1; seen < column->count; seen++) {
        g_autofree double *values = run_values(comparison, column->first + seen);
        for (guint row = 0; row < row_count; row++)
            if (is_known(values[row]) || is_known(column->values[row])) {
                column->values[row] = known_or(column->values[row], 0);
                add_repeat(&column->values[row], &column->variances[row], seen, known_or(values[row], 0));
            }
    }
    for (guint row = 0; column->count > 1 && row < row_count; row++)
        column->variances[row] /= column->count - 1;
}

static void measure_total(const Comparison *comparison, Column *column) {
    Measure *total = &column->total, *wall = &column->wall;
    *total = *wall = (Measure){.count = column->count, .sampling_variance = MISSING};
    double samples = 0;
    for (guint seen = 0; seen < column->count; seen++) {
        guint position = column->first + seen;
        const DigestHeader *header = comparison_digest(comparison, position)->header;
        double wall_s = comparison_run(comparison, position)->wall_s;
        add_repeat(&total->mean, &total->variance, seen, comparison_run_total(comparison, position));
        add_repeat(&wall->mean, &wall->variance, seen,
                   comparison->in_seconds && wall_s > 0 ? wall_s : MISSING);
        samples += header->samples / column->count;
        column->sample += header->thread_sample_s / column->count;
    }
    total->variance /= MAX(column->count - 1, 1);
    wall->variance /= MAX(column->count - 1, 1);
    /* A total time is one thread's, which the samples of the others do not make any surer. */
    column->thread_samples = comparison->in_seconds ? MIN(ratio_of(total->mean, column->sample), samples)
                             : comparison->in_counts && !comparison->is_exact ? samples
                                                                              : MISSING;
    if (column->count == 1)
        total->sampling_variance = total->mean * total->mean / column->thread_samples;
    if (comparison->options.basis == BASIS_SHARE)
        column->sample = total->mean / samples;
    if (comparison->is_exact)
        column->sample = total->sampling_variance = 0;
}

/* Takes all that is needed of a column's values while the processor's cache still holds them. The baseline
 * comes first. */
static void measure_column(Comparison *comparison, Column *column) {
    measure_rows(comparison, column);
    measure_total(comparison, column);
    const double *values = column->values,
                 *baseline = comparison_column(comparison, comparison->options.baseline)->values;
    double *sums = comparison->row_sums, *largest = comparison->largest_changes, all = 0;
    guint8 *paired = comparison->paired;
    for (guint row = 0, row_count = comparison->pairing->row_count; row < row_count; row++) {
        double value = known_or(values[row], 0), size = fabs(value - known_or(baseline[row], 0));
        if (!is_known(values[row]))
            paired[row] = FALSE;
        all += value;
        sums[row] += value;
        largest[row] = MAX(largest[row], size);
    }
    column->in_rows = all;
    column->remainder = fabs(column->total.mean - all) < ROUNDING * all ? 0 : column->total.mean - all;
    if (comparison->options.total)
        column->remainder = MISSING;
}

static void measure_paired_shares(Comparison *comparison) {
    g_autofree guint *rows = g_new(guint, comparison->pairing->row_count);
    guint count = 0;
    for (guint row = 0; row < comparison->pairing->row_count; row++)
        if (comparison->paired[row])
            rows[count++] = row;
    for (guint i = 0; i < comparison->columns->len; i++) {
        Column *column = comparison_column(comparison, i);
        double common = 0;
        for (guint at = 0; at < count; at++)
            common += column->values[rows[at]];
        column->paired_percent = ratio_of(100 * common, column->in_rows);
    }
}

/* A count of samples varies as much as it is large. */
static inline Measure row_measure(const Column *column, guint row) {
    double mean = known_or(column->values[row], 0);
    return (Measure){mean, column->count, column->variances ? column->variances[row] : 0,
                     mean * column->sample};
}

static inline Difference row_difference(const Column *baseline, const Column *column, guint row) {
    Measure before = row_measure(baseline, row), after = row_measure(column, row);
    return measure_difference(&before, &after);
}

static double highest_real_p(const Comparison *comparison, const Column *baseline, const Column *column) {
    guint row_count = comparison->pairing->row_count, tests = 0;
    for (guint row = 0; row < row_count; row++)
        if (is_known(baseline->values[row]) || is_known(column->values[row]))
            tests++;
    Discoveries discoveries = discoveries_begin(tests);
    for (guint row = 0; row < row_count; row++) {
        Difference difference = row_difference(baseline, column, row);
        discoveries_add(&discoveries, &difference);
    }
    return discoveries_finish(&discoveries);
}

static Change no_change(void) {
    return (Change){0, MISSING, MISSING, MISSING, VERDICT_SAME, TRUE};
}

static Change judge_measures(const Comparison *comparison, const Measure *baseline, const Measure *other) {
    Difference difference = measure_difference(baseline, other);
    return judge_difference(&difference, comparison->options.margin_percent / 100 * baseline->mean,
                            FALSE_ALARM_RATE);
}

static void judge_column(const Comparison *comparison, Column *column) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    column->noise = baseline->count > 1 || column->count > 1      ? NOISE_REPEATS
                    : comparison->is_exact                        ? NOISE_NONE
                    : is_known(baseline->sample + column->sample) ? NOISE_SAMPLING
                                                                  : NOISE_UNKNOWN;
    column->change = column->wall_change = no_change();
    if (column == baseline)
        return;
    if (comparison_has_totals(comparison))
        column->change = judge_measures(comparison, &baseline->total, &column->total);
    else
        column->change.verdict = VERDICT_UNSURE;
    column->wall_change = judge_measures(comparison, &baseline->wall, &column->wall);
    if (column->noise != NOISE_UNKNOWN)
        column->highest_p = highest_real_p(comparison, baseline, column);
}

Change comparison_change(const Comparison *comparison, guint row, guint column) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    const Column *other = comparison_column(comparison, column);
    if (other == baseline)
        return no_change();
    Difference difference = row_difference(baseline, other, row);
    if (!rows_are_comparable(comparison, column))
        return (Change){difference.delta, MISSING, MISSING, MISSING, VERDICT_UNSURE, .within_noise = TRUE};
    double margin = comparison->options.margin_percent / 100 * known_or(baseline->values[row], 0);
    return judge_difference(&difference, margin, other->highest_p);
}

Change comparison_sum_change(const Comparison *comparison, const guint8 *has_row) {
    const guint columns[] = {comparison->options.baseline, comparison->options.focus};
    Measure measures[G_N_ELEMENTS(columns)];
    for (size_t side = 0; side < G_N_ELEMENTS(columns); side++) {
        const Column *column = comparison_column(comparison, columns[side]);
        Measure *sum = &measures[side];
        *sum = (Measure){.count = column->count};
        for (guint seen = 0; seen < column->count; seen++) {
            g_autofree double *values = run_values(comparison, column->first + seen);
            double value = 0;
            for (guint row = 0; row < comparison->pairing->row_count; row++)
                value += has_row[row] ? known_or(values[row], 0) : 0;
            add_repeat(&sum->mean, &sum->variance, seen, value);
        }
        sum->variance /= MAX(column->count - 1, 1);
        sum->sampling_variance = sum->mean * column->sample;
    }
    return judge_measures(comparison, &measures[0], &measures[1]);
}

static guint decide_focus(const Comparison *comparison) {
    guint baseline = comparison->options.baseline, focus = baseline;
    for (guint i = 0; i < comparison->columns->len; i++)
        if (i != baseline &&
            (focus == baseline || fabs(comparison_column(comparison, i)->change.delta) >
                                      fabs(comparison_column(comparison, focus)->change.delta)))
            focus = i;
    return focus;
}

static void measure_columns(Comparison *comparison) {
    guint row_count = comparison->pairing->row_count, baseline = comparison->options.baseline;
    comparison->row_sums = g_new0(double, row_count);
    comparison->largest_changes = g_new0(double, row_count);
    comparison->paired = g_new(guint8, row_count);
    for (guint row = 0; row < row_count; row++)
        comparison->paired[row] = TRUE;
    measure_column(comparison, comparison_column(comparison, baseline));
    for (guint i = 0; i < comparison->columns->len; i++)
        if (i != baseline)
            measure_column(comparison, comparison_column(comparison, i));
    measure_paired_shares(comparison);
    for (guint i = 0; i < comparison->columns->len; i++)
        judge_column(comparison, comparison_column(comparison, i));
    if (comparison->options.focus == NO_INDEX || comparison->options.focus == comparison->options.baseline)
        comparison->options.focus = decide_focus(comparison);
}

double *comparison_change_sizes(const Comparison *comparison, guint column) {
    guint row_count = comparison->pairing->row_count;
    const double *baseline = comparison_column(comparison, comparison->options.baseline)->values;
    if (comparison->columns->len == 1)
        return g_memdup2(baseline, row_count * sizeof *baseline);
    if (column == NO_INDEX)
        return g_memdup2(comparison->largest_changes, row_count * sizeof(double));
    double *sizes = g_new(double, row_count);
    for (guint row = 0; row < row_count; row++)
        sizes[row] = fabs(comparison_delta(comparison, row, column));
    return sizes;
}

GArray *comparison_top(const Comparison *comparison, const double *figures, guint count) {
    const PairedRow *rows = comparison->pairing->rows;
    GArray *top = g_array_sized_new(FALSE, FALSE, sizeof(guint), count + 1);
    double least = DBL_MIN;
    for (guint row = 0, row_count = comparison->pairing->row_count; row < row_count; row++) {
        if (!(figures[row] >= least))
            continue;
        guint at = top->len;
        for (; at > 0; at--) {
            guint above = g_array_index(top, guint, at - 1);
            if (figures[above] == figures[row] ? rows[above].key < rows[row].key
                                               : figures[above] > figures[row])
                break;
        }
        g_array_insert_val(top, at, row);
        if (top->len >= count)
            least = figures[g_array_index(g_array_set_size(top, count), guint, count - 1)];
    }
    return top;
}

GPtrArray *comparison_labels(const Comparison *comparison, const GArray *rows) {
    const Pairing *pairing = comparison->pairing;
    g_autofree LabelSubject *subjects = g_new(LabelSubject, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        guint row = g_array_index(rows, guint, i);
        const PairedRow *paired = &pairing->rows[row];
        gboolean lacks_module = comparison->options.by == COMPARE_MODULES && !*paired->name;
        subjects[i] = (LabelSubject){lacks_module ? "no module" : paired->name,
                                     paired->module,
                                     pairing->places ? pairing->places[row] : (Region){NULL},
                                     paired->number,
                                     .is_loop = pairing->places != NULL,
                                     .is_source_name = TRUE};
    }
    return labels_of(subjects, rows->len);
}

gboolean comparison_compute(Comparison *comparison, SymbolSource source, gpointer data, GError **error) {
    decide_unit(comparison);
    comparison->options.basis = decide_basis(comparison);
    take_symbol_table(comparison);
    if (!pair_rows(comparison, source, data, error))
        return FALSE;
    name_columns(comparison);
    if (comparison->options.functions == FUNCTIONS_SOURCE && comparison->options.by == COMPARE_FUNCTIONS)
        comparison_settle_source_rows(comparison);
    if (comparison->options.nested)
        count_nests_once(comparison);
    if (comparison_shows_maxima(comparison))
        find_rows_without_maximum(comparison);
    measure_columns(comparison);
    g_autofree double *sizes = comparison_change_sizes(comparison, comparison->options.focus);
    comparison->movers = comparison_top(comparison, sizes, MOVERS);
    return TRUE;
}
