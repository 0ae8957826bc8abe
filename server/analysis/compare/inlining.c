#include "analysis/compare/inlining.h"

enum {
    WEIGHED_ROWS = 6,
    APART_LINES = 20, /* the caller must also have code of its own, this far away */
};

static guint weighed_count(const Comparison *comparison) {
    return MIN(comparison->movers->len, WEIGHED_ROWS);
}

/* Returns the entry of the row's largest member in a run, or NO_INDEX. */
static guint largest_member(const Comparison *comparison, guint row, guint position) {
    const Digest *digest = comparison_digest(comparison, position);
    guint largest = NO_INDEX;
    for (guint i = 0; i < digest->count; i++)
        if (comparison->pairing->row_of[position][i] == row &&
            (largest == NO_INDEX || digest->amounts[i] > digest->amounts[largest]))
            largest = i;
    return largest;
}

static Place member_place(const Comparison *comparison, guint position, guint entry) {
    return entry == NO_INDEX ? (Place){0} : comparison_digest(comparison, position)->places[entry];
}

static gboolean holds_lines(const Row *caller, Place callee) {
    gint64 shared = 0;
    gboolean has_own = FALSE;
    for (guint i = 0; i < row_region_count(caller); i++) {
        Place region = place_of_region(row_region(caller, i));
        gint64 overlap =
            (gint64)MIN(region.last_line, callee.last_line) - MAX(region.first_line, callee.first_line) + 1;
        shared += region.file == callee.file ? MAX(overlap, 0) : 0;
        has_own |= region.file != callee.file || overlap < -APART_LINES;
    }
    return has_own && 2 * shared > callee.last_line - callee.first_line + 1;
}

/* Whether most of one change cancels the other. */
static gboolean changes_cancel(const Comparison *comparison, guint a, guint b) {
    double first = comparison_delta(comparison, a, comparison->options.focus);
    double second = comparison_delta(comparison, b, comparison->options.focus);
    return fabs(first + second) < MIN(fabs(first), fabs(second));
}

static gboolean try_callee(Comparison *comparison, guint callee, RowSource source, gpointer data,
                           GError **error) {
    const Column *with = comparison_column(comparison, comparison->options.baseline);
    const Column *without = comparison_column(comparison, comparison->options.focus);
    if (is_known(with->values[callee]) == is_known(without->values[callee]))
        return TRUE;
    guint own_run = is_known(with->values[callee]) ? with->first : without->first;
    guint position = own_run == with->first ? without->first : with->first;
    Place place = member_place(comparison, own_run, largest_member(comparison, callee, own_run));
    for (guint i = 0; place.file && i < weighed_count(comparison); i++) {
        guint caller = g_array_index(comparison->movers, guint, i);
        guint entry = changes_cancel(comparison, callee, caller)
                          ? largest_member(comparison, caller, position)
                          : NO_INDEX;
        if (member_place(comparison, position, entry).file != place.file)
            continue;
        g_autoptr(Selection) selection = selection_new(comparison, &caller, 1);
        g_autoptr(Run) run = source(selection, data, position, error);
        if (!run)
            return FALSE;
        if (run_function(run, entry) && holds_lines(run_function(run, entry), place)) {
            comparison->inlined = callee;
            comparison->inliner = caller;
            break;
        }
    }
    return TRUE;
}

gboolean comparison_find_inlining(Comparison *comparison, RowSource source, gpointer data, GError **error) {
    if (comparison->options.by != COMPARE_FUNCTIONS || comparison->options.exact ||
        comparison->options.functions == FUNCTIONS_SOURCE)
        return TRUE;
    for (guint i = 0; i < weighed_count(comparison) && comparison->inlined == NO_INDEX; i++)
        if (!try_callee(comparison, g_array_index(comparison->movers, guint, i), source, data, error))
            return FALSE;
    return TRUE;
}
