/* The fields of compared rows. */
#include "analysis/limits/change.h"
#include "model/limit.h"
#include "query/compare/metric_tables.h"
#include "query/compare/page.h"

#define COLUMNS LIMIT_RUNS_PER_COMPARISON

typedef struct {
    const Comparison *comparison;
    Writer *writer;
    guint count; /* of columns */
    const char *const *labels;
} Output;

struct ComparedRows {
    Selection *selection;
    GArray *metrics;
    GPtrArray *tables; /* by metric */
    double *coverage;
    double *longest_deltas;
    const Row **loops; /* each row's main one in each column; may be NULL */
    const char *labels[COLUMNS];
};

static void add_numbers(const Output *output, const char *key, const double *numbers) {
    write_numbers(output->writer, key, numbers, output->labels, output->count);
}

/* Counts and points of coverage must not pass for seconds. */
static void add_seconds(const Output *output, const char *key, const char *counted_key, double *numbers) {
    if (output->comparison->in_counts)
        add_numbers(output, counted_key, numbers);
    for (guint i = 0; !output->comparison->in_seconds && i < output->count; i++)
        numbers[i] = MISSING;
    add_numbers(output, key, numbers);
}

static void add_identity(const Output *output, guint row) {
    const Pairing *pairing = output->comparison->pairing;
    write_text(output->writer, "name", pairing->rows[row].name);
    write_text(output->writer, "module", pairing->rows[row].module);
    if (output->comparison->options.by == COMPARE_LOOPS) {
        const Region *place = &pairing->places[row];
        write_text(output->writer, "file", place->file);
        write_number(output->writer, "first_line", place->file ? place->first_line : MISSING);
        write_number(output->writer, "last_line", place->file ? place->last_line : MISSING);
    }
    write_flag(output->writer, "paired", output->comparison->paired[row]);
    g_autofree char *reason = reason_labels(pairing->rows[row].reasons);
    write_text(output->writer, "reason", reason);
}

static void add_times(const Output *output, guint row) {
    const Comparison *comparison = output->comparison;
    double before = comparison_value(comparison, row, comparison->options.baseline);
    double times[COLUMNS], deltas[COLUMNS], ratios[COLUMNS], lows[COLUMNS], highs[COLUMNS];
    const char *verdicts[COLUMNS] = {NULL}, *statuses[COLUMNS] = {NULL};
    gboolean greys[COLUMNS] = {FALSE};
    for (guint i = 0; i < output->count; i++) {
        Change change = comparison_change(comparison, row, i);
        times[i] = comparison_value(comparison, row, i);
        deltas[i] = change.delta;
        ratios[i] = ratio_of(times[i], before);
        lows[i] = change.low;
        highs[i] = change.high;
        verdicts[i] = VERDICT_NAMES[change.verdict];
        if (is_known(times[i]) != is_known(before) && rows_are_comparable(comparison, i))
            statuses[i] = is_known(before) ? "gone" : "new";
        greys[i] = change.within_noise;
    }
    add_seconds(output, "time_s", "amount", times);
    add_seconds(output, "delta_s", "delta_amount", deltas);
    add_numbers(output, "ratio", ratios);
    add_seconds(output, "low_s", "low_amount", lows);
    add_seconds(output, "high_s", "high_amount", highs);
    write_texts(output->writer, "verdict", verdicts, output->labels, output->count);
    write_texts(output->writer, "status", statuses, output->labels, output->count);
    write_flags(output->writer, "within_noise", greys, output->labels, output->count);
}

static void add_coverage(const Output *output, const double *coverage) {
    double deltas[COLUMNS];
    for (guint i = 0; i < output->count; i++)
        deltas[i] = known_or(coverage[i], 0) - known_or(coverage[output->comparison->options.baseline], 0);
    add_numbers(output, "coverage", coverage);
    add_numbers(output, "delta_coverage", deltas);
}

static void add_metric(const Output *output, MetricId metric, const double *values) {
    double before = values[output->comparison->options.baseline], deltas[COLUMNS], ratios[COLUMNS];
    for (guint i = 0; i < output->count; i++) {
        deltas[i] = values[i] - before;
        ratios[i] = ratio_of(values[i], before);
    }
    g_autofree char *delta_key = g_strconcat(METRICS[metric].key, "_delta", NULL);
    g_autofree char *ratio_key = g_strconcat(METRICS[metric].key, "_ratio", NULL);
    if (metric != METRIC_AMOUNT || !output->comparison->in_counts)
        add_numbers(output, METRICS[metric].key, values);
    add_numbers(output, delta_key, deltas);
    add_numbers(output, ratio_key, ratios);
}

static const char *row_basis(const Comparison *comparison, guint row) {
    if (comparison->options.basis == BASIS_SHARE || comparison_lacks_maximum(comparison, row))
        return "share";
    return comparison->has_thread_times ? "longest" : comparison->lacks_maximum ? "maximum" : "share";
}

static void add_qualifiers(const Output *output, guint row) {
    gboolean small[COLUMNS] = {FALSE};
    for (guint i = 0; i < output->count; i++)
        small[i] = comparison_column(output->comparison, i)->noise == NOISE_REPEATS &&
                   comparison_change(output->comparison, row, i).real_but_small;
    write_flags(output->writer, "real_but_small", small, output->labels, output->count);
    write_text(output->writer, "basis", row_basis(output->comparison, row));
    int number = output->comparison->pairing->rows[row].number;
    if (output->comparison->options.by == COMPARE_LOOPS)
        write_number(output->writer, "number", number_or_missing(number));
}

static void add_limits(const Output *output, guint row, const Row *const *loops) {
    const char *limits[COLUMNS] = {NULL}, *bases[COLUMNS] = {NULL};
    char *reasons[COLUMNS] = {NULL};
    for (guint i = 0; i < output->count; i++) {
        limits[i] = loops[i] ? LIMIT_NAMES[loops[i]->limit] : NULL;
        bases[i] = loops[i] ? limit_basis(loops[i]) : NULL;
        reasons[i] = compared_loop_reason(output->comparison, row, i, loops);
    }
    write_texts(output->writer, "limit", limits, output->labels, output->count);
    write_texts(output->writer, "limit_basis", bases, output->labels, output->count);
    write_texts(output->writer, "why", (const char **)reasons, output->labels, output->count);
    for (guint i = 0; i < output->count; i++)
        g_free(reasons[i]);
}

ComparedRows *compared_rows_new(const PageQuery *query, const GArray *rows, GError **error) {
    const Comparison *comparison = query->comparison;
    g_autoptr(ComparedRows) compared = g_new0(ComparedRows, 1);
    compared->selection = selection_new(comparison, (const guint *)rows->data, rows->len);

    if (!(compared->metrics = parse_metric_keys(query->metrics, error)) ||
        !(compared->tables =
              load_metric_tables(compared->selection, query->store, compared->metrics, NO_INDEX, error)))
        return NULL;
    compared->coverage = selection_coverage(compared->selection);
    compared->longest_deltas = selection_longest_deltas(compared->selection);
    compared->loops = selection_main_loops(compared->selection);
    for (guint i = 0; i < comparison->columns->len; i++)
        compared->labels[i] = comparison_column(comparison, i)->name;
    return g_steal_pointer(&compared);
}

void compared_rows_free(ComparedRows *compared) {
    selection_free(compared->selection);
    g_clear_pointer(&compared->metrics, g_array_unref);
    g_clear_pointer(&compared->tables, g_ptr_array_unref);
    g_free(compared->coverage);
    g_free(compared->longest_deltas);
    g_free(compared->loops);
    g_free(compared);
}

void write_compared_fields(Writer *writer, const ComparedRows *compared, gsize slot) {
    const Selection *selection = compared->selection;
    Output output = {selection->comparison, writer, selection->comparison->columns->len, compared->labels};

    add_identity(&output, selection->rows[slot]);
    add_times(&output, selection->rows[slot]);
    add_coverage(&output, compared->coverage + slot * output.count);
    add_numbers(&output, "longest_delta_s", compared->longest_deltas + slot * output.count);
    for (guint i = 0; i < compared->metrics->len; i++)
        add_metric(&output, g_array_index(compared->metrics, MetricId, i),
                   (double *)compared->tables->pdata[i] + slot * output.count);
    add_qualifiers(&output, selection->rows[slot]);
    if (compared->loops)
        add_limits(&output, selection->rows[slot], compared->loops + slot * output.count);
}

void write_compared_row(Writer *writer, const ComparedRows *compared, guint slot) {
    char key[PAIRED_KEY_SIZE];
    paired_key_write(compared->selection->comparison->pairing->rows[compared->selection->rows[slot]].key,
                     key);
    write_text(writer, "key", key);
    write_compared_fields(writer, compared, slot);
}
