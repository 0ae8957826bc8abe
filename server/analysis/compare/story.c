#include "analysis/compare/story.h"
#include "analysis/compare/selection.h"
#include "analysis/insight/wording.h"

enum {
    NAMED_EACH_WAY = 3,
};

/* A row is named if its change is this much of the run, and of the largest change. */
#define LEAST_SHARE_OF_RUN 0.005
#define LEAST_SHARE_OF_LARGEST 0.15
#define POORLY_PAIRED_PERCENT 80

static Phrase delta_phrase(const Comparison *comparison, double delta) {
    Phrase phrase;
    if (comparison->in_seconds)
        g_snprintf(phrase.text, sizeof phrase.text, "%s%.50s", delta < 0 ? "−" : "+",
                   seconds_phrase(fabs(delta)).text);
    else
        g_snprintf(phrase.text, sizeof phrase.text, "%s%.3g points", delta < 0 ? "−" : "+", fabs(delta));
    return phrase;
}

static void append_ratio(GString *text, double time, double reference) {
    double ratio = ratio_of(time, reference);
    if (!is_known(ratio))
        g_string_append(text, "longer than");
    else if (ratio >= 2)
        g_string_append_printf(text, "%.*f times as long as", ratio < 10 ? 2 : 0, ratio);
    else
        g_string_append_printf(text, "%s %s than", percent_phrase(100 * fabs(ratio - 1)).text,
                               ratio > 1 ? "longer" : "less");
}

/* Names the fastest and the slowest of many, and opens the sentence about the focus, which may be one of
 * them. */
static void append_opening(GString *text, const Comparison *comparison, const Column *focus) {
    const Column *extremes[] = {focus, focus};
    static const char *const WORDS[] = {"fastest", "slowest"};
    for (guint i = 0; comparison->columns->len > 2 && i < comparison->columns->len; i++) {
        const Column *column = comparison_column(comparison, i);
        extremes[0] = column->total.mean < extremes[0]->total.mean ? column : extremes[0];
        extremes[1] = column->total.mean > extremes[1]->total.mean ? column : extremes[1];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(extremes); i++)
        if (extremes[i] != focus)
            g_string_append_printf(text, "%s is %s, at %s. ", extremes[i]->name, WORDS[i],
                                   seconds_phrase(extremes[i]->total.mean).text);
    if ((extremes[0] == focus) != (extremes[1] == focus))
        g_string_append_printf(text, "%s is %s: it", focus->name, WORDS[extremes[1] == focus]);
    else
        g_string_append(text, focus->name);
}

static void append_totals(GString *text, const Comparison *comparison, const Column *baseline,
                          const Column *focus) {
    append_opening(text, comparison, focus);
    g_string_append_printf(text, " takes %s, ", seconds_phrase(focus->total.mean).text);
    if (focus->change.delta == 0)
        g_string_append(text, "as long as");
    else
        append_ratio(text, focus->total.mean, baseline->total.mean);
    g_string_append_printf(text, " %s (%s)", baseline->name, seconds_phrase(baseline->total.mean).text);
    if (focus->change.delta != 0 && focus->change.verdict == VERDICT_SAME)
        g_string_append_printf(text, ": the same, within the %g%% that matters",
                               comparison->options.margin_percent);
    else if (focus->change.p_value > FALSE_ALARM_RATE)
        g_string_append(text, ", which may be noise");
    g_string_append_c(text, '.');
}

/* Returns "a (+1 s), b (+0.5 s) and c (+0.2 s)" for the rows that changed in the direction of `sign`, or
 * NULL. */
static char *list_movers(const Comparison *comparison, int sign) {
    const GArray *top = comparison->movers;
    guint focus = comparison->options.focus;
    double least =
        LEAST_SHARE_OF_RUN * comparison_column(comparison, comparison->options.baseline)->total.mean;
    g_autoptr(GPtrArray) movers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, top);
    for (guint i = 0; i < top->len && movers->len < NAMED_EACH_WAY; i++) {
        guint row = g_array_index(top, guint, i);
        Change change = comparison_change(comparison, row, focus);
        if (change.within_noise || row == comparison->inlined || row == comparison->inliner)
            continue;
        least = MAX(least, LEAST_SHARE_OF_LARGEST * fabs(change.delta));
        if (change.delta * sign < least)
            continue;
        const char *status = !is_known(comparison_value(comparison, row, comparison->options.baseline))
                                 ? "new, "
                             : !is_known(comparison_value(comparison, row, focus)) ? "gone, "
                                                                                   : "";
        g_ptr_array_add(movers, g_strdup_printf("%s (%s%s)", (char *)labels->pdata[i], status,
                                                delta_phrase(comparison, change.delta).text));
    }
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < movers->len; i++)
        g_string_append_printf(list, "%s%s",
                               i == 0                ? ""
                               : i + 1 < movers->len ? ", "
                                                     : " and ",
                               (char *)movers->pdata[i]);
    return g_string_free(list, !movers->len);
}

static void append_movers(GString *text, const Comparison *comparison) {
    int sign = comparison_column(comparison, comparison->options.focus)->change.delta < 0 ? -1 : 1;
    g_autofree char *along = list_movers(comparison, sign);
    g_autofree char *against = list_movers(comparison, -sign);
    const char *more = comparison->in_seconds ? "loses time" : "spends more";
    const char *less = comparison->in_seconds ? "saves time" : "spends less";
    if (along)
        g_string_append_printf(text, " It %s in %s", sign > 0 ? more : less, along);
    if (against)
        g_string_append_printf(text, "%s %s in %s", along ? ", and" : " It", sign > 0 ? less : more, against);
    if (along || against)
        g_string_append_c(text, '.');
    else if (comparison->pairing->row_count && comparison->inlined == NO_INDEX)
        g_string_append_printf(text, " No %s %s.", BY_NAMES[comparison->options.by],
                               comparison->movers->len ? "stands out" : "changed");
}

static void append_inlining(GString *text, const Comparison *comparison) {
    if (comparison->inlined == NO_INDEX)
        return;
    guint focus = comparison->options.focus;
    guint host = is_known(comparison_value(comparison, comparison->inlined, focus))
                     ? comparison->options.baseline
                     : focus;
    g_autofree char *callee = comparison_row_label(comparison, comparison->inlined);
    g_autofree char *caller = comparison_row_label(comparison, comparison->inliner);
    double delta = comparison_delta(comparison, comparison->inlined, focus) +
                   comparison_delta(comparison, comparison->inliner, focus);
    g_string_append_printf(text, " In %s, %s seems inlined into %s; together they change by %s.",
                           comparison_column(comparison, host)->name, callee, caller,
                           delta_phrase(comparison, delta).text);
}

static void append_other_story(GString *text, const Comparison *comparison) {
    const GArray *top = comparison->movers;
    g_autoptr(Selection) selection = selection_new(comparison, (const guint *)top->data, top->len);
    g_autofree double *stories = selection_other_story(selection);
    guint row = NO_INDEX;
    double largest = 0;
    for (guint slot = 0; slot < top->len; slot++) {
        double delta = stories[slot * comparison->columns->len + comparison->options.focus];
        if (fabs(delta) > fabs(largest)) {
            largest = delta;
            row = selection->rows[slot];
        }
    }
    if (row == NO_INDEX || fabs(largest) < fabs(comparison_delta(comparison, row, comparison->options.focus)))
        return;
    g_autofree char *label = comparison_row_label(comparison, row);
    g_string_append_printf(text, " But %s, %s changes by %s.",
                           comparison->has_thread_times ? "on the longest thread"
                                                        : "at its maximum over threads",
                           label, delta_phrase(comparison, largest).text);
}

static gboolean append_missing_rows(GString *text, const Comparison *comparison, guint column) {
    if (column_lists_rows(comparison, column))
        return FALSE;
    g_string_append_printf(text, " %s lists no %s to compare.", comparison_column(comparison, column)->name,
                           comparison->options.by == COMPARE_LOOPS ? "loops" : "functions");
    return TRUE;
}

char *comparison_sentence(const Comparison *comparison) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    const Column *focus = comparison_column(comparison, comparison->options.focus);
    if (focus == baseline)
        return g_strdup_printf("%s has nothing to be compared with yet.", baseline->name);
    GString *text = g_string_new(NULL);

    if (comparison->in_seconds)
        append_totals(text, comparison, baseline, focus);
    else
        g_string_append_printf(text, "%s is compared with %s by shares alone.", focus->name, baseline->name);
    if (append_missing_rows(text, comparison, comparison->options.baseline) ||
        append_missing_rows(text, comparison, comparison->options.focus))
        return g_string_free(text, FALSE);
    append_movers(text, comparison);
    append_other_story(text, comparison);
    append_inlining(text, comparison);
    return g_string_free(text, FALSE);
}

static const char *noise_note(const Column *baseline, const Column *focus) {
    if (focus->noise == NOISE_UNKNOWN)
        return "These are single runs, so run-to-run noise is unknown. Compare repeats to learn whether a "
               "change is real.";
    if (focus->noise == NOISE_SAMPLING)
        return "These are single runs: intervals show sampling error only, and run-to-run noise is unknown.";
    if (baseline->count == 1 || focus->count == 1)
        return "One side is a single run, which is taken to vary as much as the other side's repeats "
               "(Student's t, 95%).";
    return "Intervals are 95% by Welch's t-test on the repeats. Rows are judged together, by Benjamini and "
           "Hochberg's "
           "procedure.";
}

static const char *basis_note(const Comparison *comparison) {
    if (!comparison->in_seconds)
        return "A run has no times, so shares are compared: a share can grow while its time shrinks.";
    if (comparison->options.basis != BASIS_LONGEST || comparison->has_thread_times)
        return NULL;
    if (!comparison_adds_up(comparison))
        return "A run has no per-thread data, so its rows show their maximum over threads. Maxima do not add "
               "up to the run.";
    return "A run has neither per-thread data nor maxima, so its rows show their share of the time.";
}

static const char *rows_note(const Comparison *comparison) {
    double least = 100;
    for (guint i = 0; i < comparison->columns->len; i++) {
        if (!column_lists_rows(comparison, i))
            return comparison->options.by == COMPARE_LOOPS
                       ? "A run has no loops: compare by function."
                       : "A run lists loops but no functions: compare by loop.";
        least = MIN(least, known_or(comparison_column(comparison, i)->paired_percent, 100));
    }
    if (least >= POORLY_PAIRED_PERCENT)
        return NULL;
    return comparison->options.exact
               ? "Much of the time is in rows that some run lacks. Pairing by source may match them."
               : "Much of the time is in rows that some run lacks. Join those that are the same code.";
}

static const char *category_note(const Comparison *comparison) {
    return comparison->guessed_categories
               ? "A report gives no categories, so all are told from the modules' names."
               : NULL;
}

static const char *total_note(const Comparison *comparison) {
    for (guint run = 0; comparison->in_seconds && run < comparison->runs->len; run++)
        if (comparison_run(comparison, run)->profiled_inferred)
            return "A report states no total time, so that was worked out from its rows.";
    return NULL;
}

GPtrArray *comparison_notes(const Comparison *comparison) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    const Column *focus = comparison_column(comparison, comparison->options.focus);
    const char *notes[] = {focus == baseline ? NULL : noise_note(baseline, focus), basis_note(comparison),
                           rows_note(comparison), category_note(comparison), total_note(comparison)};
    GPtrArray *list = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            g_ptr_array_add(list, (gpointer)notes[i]);
    return list;
}
