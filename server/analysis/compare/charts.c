#include "analysis/compare/ranking.h"
#include "analysis/compare/story.h"

enum {
    WATERFALL_ROWS = 10,
    STACK_ROWS = 8,
};

#define LEAST_STEP_SHARE 0.01 /* of the largest step: anything less would not be seen */

static cJSON *append_item(cJSON *list, const char *kind, const char *key, const char *name) {
    cJSON *item = json_append_object(list);
    json_add_text(item, "kind", kind);
    json_add_text(item, "key", key);
    json_add_text(item, "name", name);
    return item;
}

static cJSON *append_row(cJSON *list, const Comparison *comparison, guint row, const char *label) {
    char key[PAIRED_KEY_SIZE];
    paired_key_write(comparison->pairing->rows[row].key, key);
    cJSON *item = append_item(list, "row", key, comparison->pairing->rows[row].name);
    json_add_text(item, "label", label);
    return item;
}

static cJSON *append_rest(cJSON *list, const char *kind, const char *name) {
    cJSON *item = append_item(list, kind, NULL, name);
    json_add_text(item, "label", name);
    return item;
}

static void set_step(cJSON *step, double delta, gboolean within_noise) {
    json_add_number(step, "delta", delta);
    cJSON_AddBoolToObject(step, "within_noise", within_noise);
}

static const char *remainder_name(const Comparison *comparison) {
    if (!comparison_adds_up(comparison))
        return "Overlap of maxima";
    return comparison->options.by == COMPARE_LOOPS ? "Outside loops" : "In no row";
}

/* `has_step` is by row. */
static void append_other_steps(cJSON *steps, const Comparison *comparison, const guint8 *has_step) {
    const Column *focus = comparison_column(comparison, comparison->options.focus);
    double slower = 0, faster = 0;
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        double delta = has_step[row] ? 0 : comparison_delta(comparison, row, comparison->options.focus);
        slower += (delta + fabs(delta)) / 2;
        faster += (delta - fabs(delta)) / 2;
    }
    double remainder =
        focus->remainder - comparison_column(comparison, comparison->options.baseline)->remainder;
    if (slower > 0)
        set_step(append_rest(steps, "other_slower", "Others, slower"), slower, FALSE);
    if (faster < 0)
        set_step(append_rest(steps, "other_faster", "Others, faster"), faster, FALSE);
    if (fabs(remainder) > 1e-9 * focus->total.mean)
        set_step(append_rest(steps, "remainder", remainder_name(comparison)), remainder, FALSE);
}

cJSON *comparison_waterfall(const Comparison *comparison) {
    guint focus = comparison->options.focus;
    if (focus == comparison->options.baseline || !rows_are_comparable(comparison, focus))
        return cJSON_CreateNull();
    cJSON *waterfall = cJSON_CreateObject();
    json_add_number(waterfall, "from",
                    comparison_column(comparison, comparison->options.baseline)->total.mean);
    json_add_number(waterfall, "to", comparison_column(comparison, focus)->total.mean);
    cJSON *steps = cJSON_AddArrayToObject(waterfall, "steps");
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, comparison->movers);
    g_autofree guint8 *has_step = g_new0(guint8, comparison->pairing->row_count);
    double least = 0;
    for (guint i = 0; i < MIN(comparison->movers->len, WATERFALL_ROWS); i++) {
        guint row = g_array_index(comparison->movers, guint, i);
        Change change = comparison_change(comparison, row, focus);
        least = MAX(least, LEAST_STEP_SHARE * fabs(change.delta));
        if (fabs(change.delta) < least)
            break;
        set_step(append_row(steps, comparison, row, labels->pdata[i]), change.delta, change.within_noise);
        has_step[row] = TRUE;
    }
    append_other_steps(steps, comparison, has_step);
    return waterfall;
}

static void set_layer(cJSON *layer, const double *values, guint count) {
    cJSON *list = cJSON_AddArrayToObject(layer, "values");
    for (guint i = 0; i < count; i++)
        cJSON_AddItemToArray(list, json_number(values[i]));
}

cJSON *comparison_stack(const Comparison *comparison) {
    guint row_count = comparison->pairing->row_count, columns = comparison->columns->len;
    double values[LIMIT_RUNS_PER_COMPARISON], others[LIMIT_RUNS_PER_COMPARISON];
    for (guint i = 0; i < columns; i++)
        others[i] =
            comparison_column(comparison, i)->total.mean - comparison_column(comparison, i)->remainder;
    cJSON *stack = cJSON_CreateArray();
    g_autoptr(GArray) top = comparison_top(comparison, comparison->row_sums, STACK_ROWS);
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, top);
    for (guint rank = 0; rank < top->len; rank++) {
        for (guint i = 0; i < columns; i++) {
            values[i] = known_or(comparison_value(comparison, g_array_index(top, guint, rank), i), 0);
            others[i] = MAX(others[i] - values[i], 0);
        }
        set_layer(append_row(stack, comparison, g_array_index(top, guint, rank), labels->pdata[rank]), values,
                  columns);
    }
    if (row_count > top->len)
        set_layer(append_rest(stack, "other", "Others"), others, columns);
    gboolean has_remainder = FALSE;
    for (guint i = 0; i < columns; i++)
        has_remainder |= (values[i] = comparison_column(comparison, i)->remainder) != 0;
    if (has_remainder)
        set_layer(append_rest(stack, "remainder", remainder_name(comparison)), values, columns);
    return stack;
}
