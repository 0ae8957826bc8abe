#include "analysis/compare/selection.h"

#define DOMINANT_SHARE 0.95
#define LEAST_GAP_OF_RUN 0.02 /* two deltas disagree if they are this far apart ... */
#define LEAST_FACTOR 2        /* and one is this many times the other, or of the other sign */

Selection *selection_new(const Comparison *comparison, const guint *rows, guint count) {
    const Pairing *pairing = comparison->pairing;
    Selection *selection = g_new(Selection, 1);
    *selection = (Selection){comparison, rows, count, g_array_new(FALSE, FALSE, sizeof(Member)),
                             g_new0(guint, pairing->run_count + 1)};
    g_autofree guint *slots = g_new0(guint, pairing->row_count); /* plus one */
    for (guint slot = 0; slot < count; slot++)
        slots[rows[slot]] = slot + 1;
    for (guint run = 0; run < pairing->run_count; run++) {
        const guint32 *row_of = pairing->row_of[run];
        for (guint i = 0, entries = comparison_digest(comparison, run)->count; i < entries; i++)
            if (slots[row_of[i]])
                g_array_append_vals(selection->members, &(Member){slots[row_of[i]] - 1, i}, 1);
        selection->starts[run + 1] = selection->members->len;
    }
    return selection;
}

void selection_free(Selection *selection) {
    g_array_unref(selection->members);
    g_free(selection->starts);
    g_free(selection);
}

double *selection_new_table(const Selection *selection) {
    gsize size = (gsize)selection->count * selection->comparison->columns->len;
    double *table = g_new0(double, size);
    for (gsize i = 0; i < size; i++)
        table[i] = MISSING;
    return table;
}

static guint column_of_run(const Comparison *comparison, guint position) {
    guint column = 0;
    while (comparison_column(comparison, column)->first + comparison_column(comparison, column)->count <=
           position)
        column++;
    return column;
}

/* Adds `figures` (by entry) of the run's members, times `scale`, to its column's mean. */
static void add_run(const Selection *selection, guint position, const double *figures, double scale,
                    double *table) {
    const Comparison *comparison = selection->comparison;
    guint column = column_of_run(comparison, position);
    scale /= comparison_column(comparison, column)->count;
    for (guint i = selection->starts[position]; i < selection->starts[position + 1]; i++) {
        const Member *member = &g_array_index(selection->members, Member, i);
        double *cell = &table[(gsize)member->slot * comparison->columns->len + column];
        *cell = known_or(*cell, 0) + figures[member->entry] * scale;
    }
}

double *selection_coverage(const Selection *selection) {
    const Comparison *comparison = selection->comparison;
    double *table = selection_new_table(selection);
    for (guint run = 0; run < comparison->runs->len; run++)
        add_run(selection, run, comparison_digest(comparison, run)->amounts,
                known_or(ratio_of(100, comparison_run(comparison, run)->profiled_s), 1), table);
    return table;
}

/* The same for a run that has only maxima. A row whose maximum is not known gets an infinity. */
static void add_maxima(const Selection *selection, guint position, double *table) {
    const Comparison *comparison = selection->comparison;
    g_autofree Maxima *maxima = g_new0(Maxima, selection->count);
    for (guint i = selection->starts[position]; i < selection->starts[position + 1]; i++) {
        const Member *member = &g_array_index(selection->members, Member, i);
        maxima_add(&maxima[member->slot], comparison_digest(comparison, position)->longest[member->entry]);
    }
    guint column = column_of_run(comparison, position);
    for (gsize slot = 0; slot < selection->count; slot++) {
        double *cell = &table[slot * comparison->columns->len + column];
        *cell = known_or(*cell, 0) + known_or(maxima_result(&maxima[slot]), INFINITY) /
                                         comparison_column(comparison, column)->count;
    }
}

static gboolean column_has_longest(const Comparison *comparison, guint index) {
    const Column *column = comparison_column(comparison, index);
    for (guint run = column->first; run < column->first + column->count; run++)
        if (!comparison_digest(comparison, run)->header->has_longest)
            return FALSE;
    return TRUE;
}

static gboolean deltas_disagree(double delta, double other, double total) {
    return isfinite(other) && fabs(other - delta) > LEAST_GAP_OF_RUN * total &&
           fabs(other - delta) * LEAST_FACTOR > MAX(fabs(delta), fabs(other));
}

double *selection_longest_deltas(const Selection *selection) {
    const Comparison *comparison = selection->comparison;
    guint columns = comparison->columns->len, baseline = comparison->options.baseline;
    double *table = selection_new_table(selection);
    if (comparison->options.basis != BASIS_SHARE || !comparison->in_seconds ||
        !column_has_longest(comparison, baseline))
        return table;
    g_autofree double *longest = selection_new_table(selection);
    for (guint run = 0; run < comparison->runs->len; run++)
        if (digest_has_only_maxima(comparison_digest(comparison, run)))
            add_maxima(selection, run, longest);
        else
            add_run(selection, run, comparison_digest(comparison, run)->longest, 1, longest);
    double total = comparison_column(comparison, baseline)->total.mean;
    for (guint column = 0; column < columns; column++)
        for (gsize slot = 0, slots = column_has_longest(comparison, column) ? selection->count : 0;
             slot < slots; slot++) {
            double delta = known_or(longest[slot * columns + column], 0) -
                           known_or(longest[slot * columns + baseline], 0);
            if (deltas_disagree(comparison_delta(comparison, selection->rows[slot], column), delta, total))
                table[slot * columns + column] = delta;
        }
    return table;
}

const Row *comparison_entry_row(const Comparison *comparison, const Run *run, guint entry) {
    if (comparison->options.by == COMPARE_CATEGORIES && !comparison->guessed_categories)
        return NULL;
    return comparison->options.by == COMPARE_LOOPS ? run_loop(run, entry) : run_function(run, entry);
}

/* What one run's members of a row come to. */
typedef struct {
    guint count;
    gboolean disagree;
    double sum;
    double amount, largest_amount;
    double of_largest;
    Maxima maxima;
} Tally;

static void tally_add(Tally *tally, double value, double amount) {
    tally->disagree |= tally->count && value != tally->of_largest;
    if (!tally->count++ || amount > tally->largest_amount) {
        tally->largest_amount = amount;
        tally->of_largest = value;
    }
    maxima_add(&tally->maxima, value);
    tally->sum += value;
    tally->amount += amount;
}

static double tally_value(const Tally *tally, MetricId metric) {
    if (METRICS[metric].adds == ADDS_UP)
        return tally->sum;
    if (metric == METRIC_MAX_TIME || metric == METRIC_SELF_MAX_TIME)
        return maxima_result(&tally->maxima);
    /* Members that each take 9 s do not take 9 s together. */
    gboolean agree = !tally->disagree && !g_str_equal(METRICS[metric].unit, "s");
    return agree || tally->largest_amount >= DOMINANT_SHARE * tally->amount ? tally->of_largest : MISSING;
}

void selection_add_metric(const Selection *selection, guint position, const Run *run, MetricId metric,
                          double *table) {
    const Comparison *comparison = selection->comparison;
    g_autofree Tally *tallies = g_new0(Tally, selection->count);
    for (guint i = selection->starts[position]; i < selection->starts[position + 1]; i++) {
        const Member *member = &g_array_index(selection->members, Member, i);
        const Row *row = comparison_entry_row(comparison, run, member->entry);
        if (row && !comparison_holds_twice(comparison, position, member->entry))
            tally_add(&tallies[member->slot],
                      row_get(row, row->kind == ROW_LOOP && !comparison->options.nested ? metric_own(metric)
                                                                                        : metric),
                      comparison_digest(comparison, position)->amounts[member->entry]);
    }
    guint index = column_of_run(comparison, position);
    const Column *column = comparison_column(comparison, index);
    for (gsize slot = 0; slot < selection->count; slot++) {
        /* A repeat that lacks the row adds nothing to a sum, and leaves any other mean unknown. */
        gboolean counts_as_zero = METRICS[metric].adds == ADDS_UP &&
                                  is_known(column->values[selection->rows[slot]]) && column->count > 1;
        double value = tallies[slot].count ? tally_value(&tallies[slot], metric)
                       : counts_as_zero    ? 0
                                           : MISSING;
        double *cell = &table[slot * comparison->columns->len + index];
        *cell = (position == column->first ? 0 : *cell) + value / column->count;
    }
}
