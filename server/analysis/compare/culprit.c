#include "analysis/compare/culprit.h"

#include "analysis/calls/compared.h"
#include "analysis/compare/by_source.h"
#include "analysis/compare/crowd.h"
#include "model/code_kind.h"

#define MOSTLY 0.6
/* A symbol's change is its source function's only if the two agree this well. */
#define MOST_DISAGREEMENT 0.1

static double callee_delta(const Comparison *comparison) {
    guint callee = comparison->culprit.callee;
    return callee == NO_INDEX ? comparison->crowd.delta
                              : comparison_delta(comparison, callee, comparison->options.focus);
}

gboolean comparison_find_callee(Comparison *comparison) {
    const CompareOptions *options = &comparison->options;
    comparison->culprit.callee = NO_INDEX;
    if (options->by != COMPARE_FUNCTIONS || options->total || options->focus == options->baseline ||
        !comparison_has_callers(comparison))
        return FALSE;
    for (guint i = 0; i < comparison->movers->len; i++) {
        guint row = g_array_index(comparison->movers, guint, i);
        const PairedRow *paired = &comparison->pairing->rows[row];
        Change change = comparison_change(comparison, row, options->focus);
        gboolean is_foreign =
            paired->reasons & REASON_RUNTIME || code_kind(paired->module, paired->name) != CODE_PROGRAM;
        if (is_foreign && !change.within_noise && !row_is_in_crowd(comparison, row) &&
            fabs(change.delta) > fabs(callee_delta(comparison)))
            comparison->culprit.callee = row;
    }
    return callee_delta(comparison) != 0;
}

/* Returns, by row of `sources`, whether it is the callee or of the crowd. The caller frees the array. */
static guint8 *callee_rows(const Comparison *comparison, const Comparison *sources) {
    g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint callee = comparison->culprit.callee;
    for (guint row = 0; row < comparison->pairing->row_count; row++)
        if (callee == NO_INDEX ? row_is_in_crowd(comparison, row) : row == callee)
            g_hash_table_add(keys, &comparison->pairing->rows[row].key);
    guint8 *is_wanted = g_new0(guint8, sources->pairing->row_count + 1);
    for (guint row = 0; row < sources->pairing->row_count; row++)
        is_wanted[row] = (guint8)g_hash_table_contains(keys, &sources->pairing->rows[row].key);
    return is_wanted;
}

void comparison_find_culprit(Comparison *comparison, const Comparison *sources) {
    g_autofree guint8 *is_wanted = callee_rows(comparison, sources);
    g_autoptr(GArray) list = compared_callers(sources, is_wanted);
    const ComparedCaller *callers = (const ComparedCaller *)(void *)list->data;
    double delta = callee_delta(comparison), traced = 0;
    for (guint i = 0; i < list->len; i++)
        traced += callers[i].values[1] - callers[i].values[0];
    if (!list->len || callers->row == NO_INDEX || fabs(traced / delta - 1) > MOST_DISAGREEMENT)
        return;
    Culprit *culprit = &comparison->culprit;
    culprit->share = (callers->values[1] - callers->values[0]) / delta;
    if (culprit->share < MOSTLY)
        return;
    g_autoptr(GArray) rows = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint)), callers->row);
    g_autoptr(GPtrArray) labels = comparison_labels(sources, rows);
    char key[PAIRED_KEY_SIZE];
    paired_key_write(sources->pairing->rows[callers->row].key, key);
    culprit->label = g_strdup(labels->pdata[0]);
    culprit->row = pairing_find(comparison->pairing, key);
}
