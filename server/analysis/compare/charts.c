#include "analysis/compare/charts.h"

#include "analysis/compare/crowd.h"
#include "base/containers.h"

enum {
    WATERFALL_ROWS = 6, /* more would push the table out of sight */
    STACK_ROWS = 8,
};

/* A smaller step would not be seen. */
#define LEAST_SHARE_OF_LARGEST_STEP 0.01
#define LEAST_SHARE_OF_RUN 0.001

static void clear_bar(gpointer bar) {
    g_free(((ChartBar *)bar)->label);
}

static ChartBar rest_bar(const char *kind, const char *label) {
    return (ChartBar){kind, NO_INDEX, g_strdup(label)};
}

static ChartBar remainder_bar(const Comparison *comparison) {
    return rest_bar("remainder", comparison_shows_maxima(comparison)       ? "Overlap of maxima"
                                 : comparison->options.by == COMPARE_LOOPS ? "Outside loops"
                                                                           : "In no row");
}

static void append_rest_step(GArray *steps, const Comparison *comparison, ChartBar bar, double delta) {
    double total = comparison_column(comparison, comparison->options.baseline)->total.mean;
    WaterfallStep step = {bar, delta, fabs(delta) <= comparison->options.margin_percent / 100 * total,
                          fabs(delta) <= LEAST_SHARE_OF_RUN * total};
    g_array_append_val(steps, step);
}

/* `has_step` is by row. */
static void append_other_steps(GArray *steps, const Comparison *comparison, const guint8 *has_step) {
    const Column *focus = comparison_column(comparison, comparison->options.focus);
    double slower = 0, faster = 0;
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        double delta = has_step[row] || row_is_in_crowd(comparison, row)
                           ? 0
                           : comparison_delta(comparison, row, comparison->options.focus);
        slower += (delta + fabs(delta)) / 2;
        faster += (delta - fabs(delta)) / 2;
    }
    double remainder =
        focus->remainder - comparison_column(comparison, comparison->options.baseline)->remainder;
    if (slower > 0)
        append_rest_step(steps, comparison, rest_bar("other_slower", "Others, slower"), slower);
    if (faster < 0)
        append_rest_step(steps, comparison, rest_bar("other_faster", "Others, faster"), faster);
    if (fabs(remainder) > 1e-9 * focus->total.mean)
        append_rest_step(steps, comparison, remainder_bar(comparison), remainder);
}

GArray *comparison_waterfall(const Comparison *comparison) {
    guint focus = comparison->options.focus;
    if (focus == comparison->options.baseline || !rows_are_comparable(comparison, focus) ||
        comparison->options.total)
        return NULL;
    GArray *steps = array_new_with_clear(sizeof(WaterfallStep), clear_bar);
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, comparison->movers);
    g_autofree guint8 *has_step = g_new0(guint8, comparison->pairing->row_count);
    const Crowd *crowd = &comparison->crowd;
    if (crowd->has_row) {
        WaterfallStep step = {rest_bar(crowd->delta > 0 ? "other_slower" : "other_faster", crowd->label),
                              crowd->delta};
        g_array_append_val(steps, step);
    }
    double least = LEAST_SHARE_OF_LARGEST_STEP * fabs(crowd->delta);
    for (guint i = 0; i < comparison->movers->len && steps->len < WATERFALL_ROWS; i++) {
        guint row = g_array_index(comparison->movers, guint, i);
        if (row_is_in_crowd(comparison, row))
            continue;
        Change change = comparison_change(comparison, row, focus);
        least = MAX(least, LEAST_SHARE_OF_LARGEST_STEP * fabs(change.delta));
        if (fabs(change.delta) < least)
            break;
        WaterfallStep step = {{"row", row, g_strdup(labels->pdata[i])}, change.delta, change.within_noise};
        g_array_append_val(steps, step);
        has_step[row] = TRUE;
    }
    append_other_steps(steps, comparison, has_step);
    return steps;
}

GArray *comparison_stack(const Comparison *comparison) {
    GArray *stack = array_new_with_clear(sizeof(StackLayer), clear_bar);
    if (comparison->options.total)
        return stack;
    StackLayer others, remainder;
    gboolean has_remainder = FALSE;
    for (guint i = 0; i < comparison->columns->len; i++) {
        remainder.values[i] = comparison_column(comparison, i)->remainder;
        others.values[i] = comparison_column(comparison, i)->total.mean - remainder.values[i];
        has_remainder |= remainder.values[i] != 0;
    }
    g_autoptr(GArray) top = comparison_top(comparison, comparison->row_sums, STACK_ROWS);
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, top);
    for (guint rank = 0; rank < top->len; rank++) {
        StackLayer layer = {{"row", g_array_index(top, guint, rank), g_strdup(labels->pdata[rank])}};
        for (guint i = 0; i < comparison->columns->len; i++) {
            layer.values[i] = known_or(comparison_value(comparison, layer.bar.row, i), 0);
            others.values[i] = MAX(others.values[i] - layer.values[i], 0);
        }
        g_array_append_val(stack, layer);
    }
    if (comparison->pairing->row_count > top->len) {
        others.bar = rest_bar("other", "Others");
        g_array_append_val(stack, others);
    }
    if (has_remainder) {
        remainder.bar = remainder_bar(comparison);
        g_array_append_val(stack, remainder);
    }
    return stack;
}
