/* What a comparison's reply says beside its rows. */
#include <string.h>

#include "analysis/compare/answer.h"
#include "analysis/compare/by_source.h"
#include "analysis/compare/charts.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/setup.h"
#include "model/join.h"
#include "query/compare/page.h"

/* A run that was read from a file has no id. */
static double run_id(const Run *run) {
    return run->id ? (double)run->id : MISSING;
}

/* Counts must not pass for seconds. */
static void add_figure(cJSON *object, const Comparison *comparison, const char *key, const char *counted_key,
                       double figure) {
    json_add_number(object, key, comparison->in_seconds ? figure : MISSING);
    if (comparison->in_counts)
        json_add_number(object, counted_key, figure);
}

static void add_judgement(cJSON *object, const Measure *before, const Measure *after, const Change *change) {
    guint repeats = change->verdict == VERDICT_UNSURE ? repeats_to_settle(before, after) : 0;
    json_add_number(object, "p_value", change->p_value);
    json_add_text(object, "verdict", VERDICT_NAMES[change->verdict]);
    cJSON_AddBoolToObject(object, "real_but_small", change->real_but_small);
    cJSON_AddBoolToObject(object, "within_noise", change->within_noise);
    json_add_number(object, "repeats_to_settle", repeats ? repeats : MISSING);
}

static cJSON *wall_to_json(const Column *baseline, const Column *column) {
    if (!is_known(column->wall.mean))
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "time_s", column->wall.mean);
    json_add_number(object, "delta_s", column->wall_change.delta);
    json_add_number(object, "change_percent", ratio_of(100 * column->wall_change.delta, baseline->wall.mean));
    json_add_number(object, "low_s", column->wall_change.low);
    json_add_number(object, "high_s", column->wall_change.high);
    add_judgement(object, &baseline->wall, &column->wall, &column->wall_change);
    return object;
}

static void add_column(cJSON *object, const Comparison *comparison, const Column *column) {
    const Run *first = comparison_run(comparison, column->first);
    json_add_number(object, "id", run_id(first));
    json_add_text(object, "name", column->name);
    json_add_text(object, "project", first->project);
    cJSON *ids = cJSON_AddArrayToObject(object, "ids"),
          *repeats = cJSON_AddArrayToObject(object, "repeats_s"),
          *amounts = comparison->in_counts ? cJSON_AddArrayToObject(object, "repeats_amount") : NULL;
    for (guint run = column->first; run < column->first + column->count; run++) {
        cJSON_AddItemToArray(ids, json_number(run_id(comparison_run(comparison, run))));
        cJSON_AddItemToArray(repeats, json_number(comparison_run(comparison, run)->profiled_s));
        if (amounts)
            cJSON_AddItemToArray(amounts, json_number(comparison_run(comparison, run)->amount));
    }
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    double whole = comparison_has_totals(comparison) ? baseline->total.mean : MISSING;
    add_figure(object, comparison, "profiled_s", "amount", column->total.mean);
    add_figure(object, comparison, "remainder_s", "remainder_amount", column->remainder);
    json_add_number(object, "paired_percent", column->paired_percent);
    json_add_number(object, "speedup", ratio_of(whole, column->total.mean));
    add_figure(object, comparison, "delta_s", "delta_amount", column->change.delta);
    json_add_number(object, "change_percent", ratio_of(100 * column->change.delta, whole));
    add_figure(object, comparison, "low_s", "low_amount", column->change.low);
    add_figure(object, comparison, "high_s", "high_amount", column->change.high);
    add_judgement(object, &baseline->total, &column->total, &column->change);
    json_add_text(object, "noise", NOISE_NAMES[column->noise]);
    json_add_number(object, "thread_samples", round(column->thread_samples));
    cJSON_AddItemToObject(object, "wall", wall_to_json(baseline, column));
}

static void add_flag_lists(cJSON *object, const char *key, const GPtrArray *lists) {
    cJSON *array = lists ? cJSON_AddArrayToObject(object, key) : NULL;
    for (guint i = 0; lists && i < lists->len; i++)
        cJSON_AddItemToArray(array, json_texts(lists->pdata[i]));
}

static void add_differences(cJSON *summary, const Comparison *comparison) {
    g_autoptr(GArray) differences = comparison_differences(comparison);
    cJSON *list = cJSON_AddArrayToObject(summary, "differences");
    for (guint i = 0; i < differences->len; i++) {
        const SetupDifference *difference = &g_array_index(differences, SetupDifference, i);
        cJSON *object = json_append_object(list);
        json_add_text(object, "key", difference->key);
        json_add_text(object, "label", difference->label);
        json_add_texts(object, "values", difference->values);
        add_flag_lists(object, "added", difference->added);
        add_flag_lists(object, "removed", difference->removed);
    }
}

static cJSON *append_bar(cJSON *list, const Comparison *comparison, const ChartBar *bar) {
    const PairedRow *row = bar->row == NO_INDEX ? NULL : &comparison->pairing->rows[bar->row];
    char key[PAIRED_KEY_SIZE];
    if (row)
        paired_key_write(row->key, key);
    cJSON *object = json_append_object(list);
    json_add_text(object, "kind", bar->kind);
    json_add_text(object, "key", row ? key : NULL);
    json_add_text(object, "name", row ? row->name : bar->label);
    json_add_text(object, "label", bar->label);
    return object;
}

static cJSON *waterfall_to_json(const Comparison *comparison) {
    g_autoptr(GArray) steps = comparison_waterfall(comparison);
    if (!steps)
        return cJSON_CreateNull();
    cJSON *waterfall = cJSON_CreateObject();
    json_add_number(waterfall, "from",
                    comparison_column(comparison, comparison->options.baseline)->total.mean);
    json_add_number(waterfall, "to", comparison_column(comparison, comparison->options.focus)->total.mean);
    cJSON *list = cJSON_AddArrayToObject(waterfall, "steps");
    for (guint i = 0; i < steps->len; i++) {
        const WaterfallStep *step = &g_array_index(steps, WaterfallStep, i);
        cJSON *object = append_bar(list, comparison, &step->bar);
        json_add_number(object, "delta", step->delta);
        cJSON_AddBoolToObject(object, "within_noise", step->within_noise);
        cJSON_AddBoolToObject(object, "negligible", step->negligible);
    }
    return waterfall;
}

static void add_stack(cJSON *summary, const Comparison *comparison) {
    g_autoptr(GArray) layers = comparison_stack(comparison);
    cJSON *list = cJSON_AddArrayToObject(summary, "stack");
    for (guint i = 0; i < layers->len; i++) {
        const StackLayer *layer = &g_array_index(layers, StackLayer, i);
        cJSON *values = cJSON_AddArrayToObject(append_bar(list, comparison, &layer->bar), "values");
        for (guint column = 0; column < comparison->columns->len; column++)
            cJSON_AddItemToArray(values, json_number(layer->values[column]));
    }
}

static cJSON *module_names(const Pairing *pairing) {
    cJSON *list = cJSON_CreateArray();
    g_autoptr(GList) names = pairing->module_names ? g_hash_table_get_values(pairing->module_names) : NULL;
    names = g_list_sort(names, (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        if (*(const char *)name->data && (!name->prev || !g_str_equal(name->prev->data, name->data)))
            cJSON_AddItemToArray(list, cJSON_CreateString(name->data));
    return list;
}

static guint count_joins(const Comparison *comparison) {
    RowKind kind = comparison->options.by == COMPARE_LOOPS ? ROW_LOOP : ROW_FUNCTION;
    guint count = 0;
    for (guint i = 0;
         comparison->joins && comparison->options.by <= COMPARE_LOOPS && i < comparison->joins->len; i++)
        count += ((const Join *)comparison->joins->pdata[i])->kind == kind;
    return count;
}

static void add_settings(cJSON *summary, const Comparison *comparison) {
    const CompareOptions *options = &comparison->options;
    json_add_text(summary, "by", BY_NAMES[options->by]);
    json_add_text(summary, "pairing", PAIRING_NAMES[options->exact]);
    json_add_text(summary, "functions", FUNCTIONS_NAMES[options->functions]);
    json_add_text(summary, "time", TIME_NAMES[options->total]);
    cJSON_AddBoolToObject(summary, "has_inlining", comparison_has_inlining(comparison));
    cJSON_AddBoolToObject(summary, "has_call_paths", comparison_has_call_paths(comparison));
    cJSON_AddBoolToObject(summary, "has_callers", comparison_has_callers(comparison));
    json_add_text(summary, "basis", BASIS_NAMES[options->basis]);
    json_add_number(summary, "margin", options->margin_percent);
    json_add_number(summary, "baseline", options->baseline);
    json_add_number(summary, "focus", options->focus);
    json_add_text(summary, "unit", comparison->unit);
    cJSON_AddBoolToObject(summary, "adds_up", comparison_adds_up(comparison));
    cJSON_AddBoolToObject(summary, "has_thread_times", comparison->has_thread_times);
    json_add_text(summary, "noise", NOISE_NAMES[comparison_column(comparison, options->focus)->noise]);
}

cJSON *compare_summary_to_json(const Comparison *comparison) {
    cJSON *summary = cJSON_CreateObject();
    add_settings(summary, comparison);
    g_autoptr(Sentence) sentence = comparison_sentence(comparison);
    json_add_sentence(summary, "sentence", sentence);
    g_autoptr(GPtrArray) notes = comparison_notes(comparison);
    json_add_texts(summary, "notes", notes);
    cJSON *runs = cJSON_AddArrayToObject(summary, "runs");
    for (guint i = 0; i < comparison->columns->len; i++)
        add_column(json_append_object(runs), comparison, comparison_column(comparison, i));
    add_differences(summary, comparison);
    cJSON_AddItemToObject(summary, "waterfall", waterfall_to_json(comparison));
    add_stack(summary, comparison);
    cJSON_AddItemToObject(summary, "modules",
                          comparison->options.by == COMPARE_CATEGORIES ? cJSON_CreateArray()
                                                                       : module_names(comparison->pairing));
    json_add_number(summary, "join_count", count_joins(comparison));
    return summary;
}
