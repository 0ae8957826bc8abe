/* What a comparison's reply says beside its rows. */
#include <string.h>

#include "analysis/compare/story.h"
#include "model/join.h"
#include "query/compare/page.h"

/* A run that was read from a file has no id. */
static double run_id(const Run *run) {
    return run->id ? (double)run->id : MISSING;
}

static void add_column(cJSON *object, const Comparison *comparison, const Column *column) {
    const Run *first = comparison_run(comparison, column->first);
    json_add_number(object, "id", run_id(first));
    json_add_text(object, "name", column->name);
    json_add_text(object, "project", first->project);
    cJSON *ids = cJSON_AddArrayToObject(object, "ids"),
          *repeats = cJSON_AddArrayToObject(object, "repeats_s");
    for (guint run = column->first; run < column->first + column->count; run++) {
        cJSON_AddItemToArray(ids, json_number(run_id(comparison_run(comparison, run))));
        cJSON_AddItemToArray(repeats, json_number(comparison_run(comparison, run)->profiled_s));
    }
    double seconds = comparison->in_seconds ? 1 : MISSING;
    double baseline = comparison_column(comparison, comparison->options.baseline)->total.mean;
    json_add_number(object, "profiled_s", column->total.mean * seconds);
    json_add_number(object, "remainder_s", column->remainder * seconds);
    json_add_number(object, "paired_percent", column->paired_percent);
    json_add_number(object, "speedup", ratio_of(baseline, column->total.mean) * seconds);
    json_add_number(object, "delta_s", column->change.delta * seconds);
    json_add_number(object, "change_percent", ratio_of(100 * column->change.delta, baseline) * seconds);
    json_add_number(object, "low_s", column->change.low);
    json_add_number(object, "high_s", column->change.high);
    json_add_number(object, "p_value", column->change.p_value);
    json_add_text(object, "verdict", VERDICT_NAMES[column->change.verdict]);
    json_add_text(object, "noise", NOISE_NAMES[column->noise]);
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
    json_add_text(summary, "basis", BASIS_NAMES[options->basis]);
    json_add_number(summary, "margin", options->margin_percent);
    json_add_number(summary, "baseline", options->baseline);
    json_add_number(summary, "focus", options->focus);
    json_add_text(summary, "unit", comparison->in_seconds ? "s" : "%");
    cJSON_AddBoolToObject(summary, "adds_up", comparison_adds_up(comparison));
    cJSON_AddBoolToObject(summary, "has_thread_times", comparison->has_thread_times);
    json_add_text(summary, "noise", NOISE_NAMES[comparison_column(comparison, options->focus)->noise]);
}

cJSON *compare_summary_to_json(const Comparison *comparison) {
    cJSON *summary = cJSON_CreateObject();
    add_settings(summary, comparison);
    g_autofree char *sentence = comparison_sentence(comparison);
    json_add_text(summary, "sentence", sentence);
    g_autoptr(GPtrArray) notes = comparison_notes(comparison);
    cJSON *texts = cJSON_AddArrayToObject(summary, "notes"), *runs = cJSON_AddArrayToObject(summary, "runs");
    for (guint i = 0; i < notes->len; i++)
        cJSON_AddItemToArray(texts, cJSON_CreateString(notes->pdata[i]));
    for (guint i = 0; i < comparison->columns->len; i++)
        add_column(json_append_object(runs), comparison, comparison_column(comparison, i));
    cJSON_AddItemToObject(summary, "differences", comparison_differences(comparison));
    cJSON_AddItemToObject(summary, "waterfall", comparison_waterfall(comparison));
    cJSON_AddItemToObject(summary, "stack", comparison_stack(comparison));
    cJSON_AddItemToObject(summary, "modules",
                          comparison->options.by == COMPARE_CATEGORIES ? cJSON_CreateArray()
                                                                       : module_names(comparison->pairing));
    json_add_number(summary, "join_count", count_joins(comparison));
    return summary;
}
