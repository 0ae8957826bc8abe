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

G_STATIC_ASSERT(MOVERS <= 32);

static void absorb(Comparison *comparison, guint inner, guint outer) {
    for (guint slot = 0; slot < comparison->movers->len; slot++) {
        guint row = g_array_index(comparison->movers, guint, slot);
        comparison->absorbed |= (guint32)(row == inner || row == outer) << slot;
    }
    if (comparison->inlined == NO_INDEX) {
        comparison->inlined = inner;
        comparison->inliner = outer;
    }
}

/* Returns the first run of the baseline or the focus, if only that one has the row; else NO_INDEX. */
static guint only_run_with(const Comparison *comparison, guint row) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline),
                 *focus = comparison_column(comparison, comparison->options.focus);
    if (is_known(baseline->values[row]) == is_known(focus->values[row]))
        return NO_INDEX;
    return is_known(baseline->values[row]) ? baseline->first : focus->first;
}

static void try_loop(Comparison *comparison, guint inner) {
    guint position = only_run_with(comparison, inner), focus = comparison->options.focus;
    const Row *loop = NULL;
    for (guint i = 0; position != NO_INDEX && i < comparison_run(comparison, position)->loops->len; i++)
        if (comparison->pairing->row_of[position][i] == inner)
            loop = run_loop(comparison_run(comparison, position), i);
    if (!loop || !loop->parent)
        return;
    guint outer = comparison->pairing->row_of[position][loop->parent->id - 1];
    gboolean takes_half =
        comparison_delta(comparison, outer, focus) / comparison_delta(comparison, inner, focus) <= -0.5;
    for (guint slot = 0; takes_half && slot < comparison->movers->len; slot++)
        if (g_array_index(comparison->movers, guint, slot) == outer &&
            only_run_with(comparison, outer) == NO_INDEX)
            absorb(comparison, inner, outer);
}

static gboolean try_callee(Comparison *comparison, guint callee, RowSource source, gpointer data,
                           GError **error) {
    const Column *with = comparison_column(comparison, comparison->options.baseline);
    const Column *without = comparison_column(comparison, comparison->options.focus);
    guint own_run = only_run_with(comparison, callee);
    if (own_run == NO_INDEX)
        return TRUE;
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
            absorb(comparison, callee, caller);
            break;
        }
    }
    return TRUE;
}

gboolean comparison_find_inlining(Comparison *comparison, RowSource source, gpointer data, GError **error) {
    gboolean by_own_loop_time =
        comparison->options.by == COMPARE_LOOPS && !comparison->options.nested && !comparison->options.total;
    for (guint i = 0; by_own_loop_time && i < weighed_count(comparison); i++)
        try_loop(comparison, g_array_index(comparison->movers, guint, i));
    if (comparison->options.by != COMPARE_FUNCTIONS || comparison->options.exact ||
        comparison->options.functions == FUNCTIONS_SOURCE)
        return TRUE;
    for (guint i = 0; i < weighed_count(comparison) && comparison->inlined == NO_INDEX; i++)
        if (!try_callee(comparison, g_array_index(comparison->movers, guint, i), source, data, error))
            return FALSE;
    return TRUE;
}
