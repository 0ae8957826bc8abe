/* The fields of compared rows. */
#include "query/compare/metric_tables.h"
#include "query/compare/page.h"

#define COLUMNS LIMIT_RUNS_PER_COMPARISON

typedef struct {
    const Comparison *comparison;
    ListWriter *writer;
    guint count; /* of columns */
    const char *labels[COLUMNS];
} Output;

static void add_numbers(const Output *output, const char *key, const double *numbers) {
    list_add_numbers(output->writer, key, numbers, output->labels, output->count);
}

/* Figures in points of coverage must not pass for seconds. */
static void add_seconds(const Output *output, const char *key, double *numbers) {
    for (guint i = 0; !output->comparison->in_seconds && i < output->count; i++)
        numbers[i] = MISSING;
    add_numbers(output, key, numbers);
}

/* `words` need no escaping, and are written between `quote`s; NULL is null. */
static void add_words(const Output *output, const char *key, const char *const *words, const char *quote) {
    if (list_writer_is_csv(output->writer)) {
        for (guint i = 0; i < output->count; i++) {
            g_autofree char *title = g_strjoin(" ", key, output->labels[i], NULL);
            list_add_text(output->writer, title, words[i]);
        }
        return;
    }
    char text[COLUMNS * sizeof "\"slower\"," + sizeof "[]"], *end = text;
    for (guint i = 0; i < output->count; i++) {
        *end++ = i ? ',' : '[';
        end = words[i] ? g_stpcpy(g_stpcpy(g_stpcpy(end, quote), words[i]), quote) : g_stpcpy(end, "null");
    }
    g_stpcpy(end, "]");
    list_add_json(output->writer, key, cJSON_CreateRaw(text));
}

static void add_identity(const Output *output, guint row) {
    const Pairing *pairing = output->comparison->pairing;
    char key[PAIRED_KEY_SIZE];
    paired_key_write(pairing->rows[row].key, key);
    list_add_text(output->writer, "key", key);
    list_add_text(output->writer, "name", pairing->rows[row].name);
    list_add_text(output->writer, "module", pairing->rows[row].module);
    if (output->comparison->options.by == COMPARE_LOOPS) {
        const Region *place = &pairing->places[row];
        list_add_text(output->writer, "file", place->file);
        list_add_number(output->writer, "first_line", place->file ? place->first_line : MISSING);
        list_add_number(output->writer, "last_line", place->file ? place->last_line : MISSING);
    }
    list_add_flag(output->writer, "paired", output->comparison->paired[row]);
    g_autofree char *reason = reason_labels(pairing->rows[row].reasons);
    list_add_text(output->writer, "reason", reason);
}

static void add_times(const Output *output, guint row) {
    const Comparison *comparison = output->comparison;
    double before = comparison_value(comparison, row, comparison->options.baseline);
    double times[COLUMNS], deltas[COLUMNS], ratios[COLUMNS], lows[COLUMNS], highs[COLUMNS];
    const char *verdicts[COLUMNS] = {NULL}, *statuses[COLUMNS] = {NULL}, *greys[COLUMNS] = {NULL};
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
        greys[i] = change.within_noise ? "true" : "false";
    }
    add_seconds(output, "time_s", times);
    add_seconds(output, "delta_s", deltas);
    add_numbers(output, "ratio", ratios);
    add_seconds(output, "low_s", lows);
    add_seconds(output, "high_s", highs);
    add_words(output, "verdict", verdicts, "\"");
    add_words(output, "status", statuses, "\"");
    add_words(output, "within_noise", greys, "");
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
    add_numbers(output, METRICS[metric].key, values);
    add_numbers(output, delta_key, deltas);
    add_numbers(output, ratio_key, ratios);
}

ListWriter *compare_write_rows(const PageQuery *query, const GArray *rows, GError **error) {
    const Comparison *comparison = query->comparison;
    g_autoptr(Selection) selection = selection_new(comparison, (const guint *)rows->data, rows->len);
    g_autoptr(GArray) metrics = parse_metric_keys(query->metrics, error);
    g_autoptr(GPtrArray) tables =
        metrics ? load_metric_tables(selection, query->store, metrics, NO_INDEX, error) : NULL;
    if (!tables)
        return NULL;
    g_autofree double *coverage = selection_coverage(selection);
    g_autofree double *stories = selection_other_story(selection);
    Output output = {comparison, list_writer_new(&query->list), comparison->columns->len};
    for (guint i = 0; i < output.count; i++)
        output.labels[i] = comparison_column(comparison, i)->name;
    for (gsize slot = 0; slot < rows->len; slot++) {
        list_begin_row(output.writer);
        add_identity(&output, selection->rows[slot]);
        add_times(&output, selection->rows[slot]);
        add_coverage(&output, coverage + slot * output.count);
        add_numbers(&output, "longest_delta_s", stories + slot * output.count);
        for (guint i = 0; i < metrics->len; i++)
            add_metric(&output, g_array_index(metrics, MetricId, i),
                       (double *)tables->pdata[i] + slot * output.count);
    }
    return output.writer;
}
