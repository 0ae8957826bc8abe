#include "analysis/compare/answer.h"

#include "analysis/compare/crowd.h"
#include "analysis/compare/selection.h"
#include "analysis/compare/setup.h"
#include "analysis/insight/wording.h"
#include "analysis/limits/change.h"

enum {
    NAMED_EACH_WAY = 3,
    TWO_LINES = 250, /* characters, in a window of 1280 pixels */
};

/* A row is named if its change is this much of the run, and of the largest change. */
#define LEAST_SHARE_OF_RUN 0.005
#define LEAST_SHARE_OF_LARGEST 0.15
/* Two runs of one program seldom differ by as much as this. */
#define PLAIN_RATIO 1.5
#define MOST_OF_A_CHANGE 0.8
/* The wall time is told where its change is this far from the profiled time's: of the baseline, and of that
 * change. */
#define WALL_GAP_OF_RUN 0.05
#define WALL_GAP_OF_CHANGE 0.5
#define NEARLY_ALL 0.9 /* of a change: its caller needs no "mostly" */

typedef struct {
    const Comparison *comparison;
    const Column *baseline, *focus;
    GPtrArray *labels; /* of the movers, like every `slot` below */
    guint outlier;     /* the slot of the row that changes far more on the longest thread, or NO_INDEX */
    double outlier_delta;
    Sentence *sentence;
} Telling;

static guint mover(const Telling *telling, guint slot) {
    return g_array_index(telling->comparison->movers, guint, slot);
}

static guint slot_of(const Telling *telling, guint row) {
    guint slot = 0;
    while (mover(telling, slot) != row)
        slot++;
    return slot;
}

static SentencePart column_part(const Telling *telling, const Column *column) {
    return RUN_PART(column->name, comparison_run(telling->comparison, column->first)->id);
}

static void say_named_row(const Telling *telling, const char *pattern, guint row, const char *label) {
    const PairedRow *paired = &telling->comparison->pairing->rows[row];
    char key[PAIRED_KEY_SIZE];
    paired_key_write(paired->key, key);
    sentence_say(telling->sentence, pattern, {PART_ROW, label, .key = key, .title = paired->name});
}

static void say_row(const Telling *telling, const char *pattern, guint slot) {
    say_named_row(telling, pattern, mover(telling, slot), telling->labels->pdata[slot]);
}

/* Only bytes are short enough to follow every figure. */
static Phrase size_phrase(const Comparison *comparison, double size, gboolean with_unit) {
    return comparison->in_seconds
               ? seconds_phrase(size)
               : amount_phrase(size,
                               with_unit || g_str_equal(comparison->unit, "bytes") ? comparison->unit : NULL);
}

static void say_delta(const Telling *telling, const char *pattern, double delta) {
    const char *sign = delta < 0 ? "−" : "+";
    g_autofree char *figure =
        comparison_has_totals(telling->comparison)
            ? g_strconcat(sign, size_phrase(telling->comparison, fabs(delta), FALSE).text, NULL)
            : g_strdup_printf("%s%.3g points", sign, fabs(delta));
    sentence_say(telling->sentence, pattern, CHANGE_PART(figure, delta));
}

static void say_total(const Telling *telling, const char *pattern, const Measure *total, gboolean with_unit) {
    sentence_say(telling->sentence, pattern,
                 FIGURE_PART(size_phrase(telling->comparison, total->mean, with_unit).text));
}

/* Names the fastest and the slowest of many, and opens the sentence about the focus, which may be one of
 * them. */
static void say_opening(const Telling *telling) {
    const Comparison *comparison = telling->comparison;
    const Column *focus = telling->focus, *extremes[] = {focus, focus};
    static const char *const WORDS[] = {"fastest", "slowest"};
    for (guint i = 0; comparison->columns->len > 2 && i < comparison->columns->len; i++) {
        const Column *column = comparison_column(comparison, i);
        extremes[0] = column->total.mean < extremes[0]->total.mean ? column : extremes[0];
        extremes[1] = column->total.mean > extremes[1]->total.mean ? column : extremes[1];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(extremes); i++)
        if (extremes[i] != focus && extremes[i] != telling->baseline) {
            sentence_say(telling->sentence, "{} is {}", column_part(telling, extremes[i]),
                         TEXT_PART(WORDS[i]));
            say_total(telling, ", at {}. ", &extremes[i]->total, FALSE);
        }
    sentence_say(telling->sentence, "{}", column_part(telling, focus));
    if ((extremes[0] == focus) != (extremes[1] == focus))
        sentence_printf(telling->sentence, " is %s: it", WORDS[extremes[1] == focus]);
}

static void say_ratio(const Telling *telling, double ratio) {
    const char *much = telling->comparison->in_seconds ? "long" : "many",
               *more = telling->comparison->in_seconds ? "longer" : "more";
    if (!is_known(ratio))
        sentence_printf(telling->sentence, "%s than", more);
    else if (ratio == 1)
        sentence_printf(telling->sentence, "as %s as", much);
    else if (ratio >= 2)
        sentence_printf(telling->sentence, "%.*f times as %s as", ratio < 10 ? 2 : 0, ratio, much);
    else
        sentence_printf(telling->sentence, "%s %s than", percent_phrase(100 * fabs(ratio - 1)).text,
                        ratio > 1                         ? more
                        : telling->comparison->in_seconds ? "less"
                                                          : "fewer");
}

static void say_confidence(const Telling *telling, const Measure *before, const Measure *after,
                           const Change *change) {
    Sentence *sentence = telling->sentence;
    double ratio = ratio_of(after->mean, before->mean), margin = telling->comparison->options.margin_percent;
    guint repeats = 100 * fabs(ratio - 1) > margin ? repeats_to_settle(before, after) : 0;
    if (change->delta != 0 && change->verdict == VERDICT_SAME)
        sentence_printf(sentence, ": the same, within the %g%% that matters", margin);
    else if (change->real_but_small)
        sentence_printf(sentence, ": real, but small");
    else if (repeats)
        sentence_printf(sentence, ", which is inconclusive: %u repeats of each would settle it", repeats);
    else if (change->p_value > FALSE_ALARM_RATE)
        sentence_printf(sentence, ", which may be noise");
    else if (is_known(change->p_value) && telling->focus->noise == NOISE_SAMPLING &&
             MAX(ratio, 1 / ratio) < PLAIN_RATIO)
        sentence_printf(sentence, ": more than sampling error, but these are single runs");
}

/* Time in which a program waits is not sampled, and so is in no row. */
static gboolean wall_tells_more(const Telling *telling) {
    const Change *wall = &telling->focus->wall_change;
    double delta = telling->focus->change.delta, gap = fabs(wall->delta - delta);
    double relative_gap =
        fabs(wall->delta / telling->baseline->wall.mean - delta / telling->baseline->total.mean);
    return relative_gap > WALL_GAP_OF_RUN && gap > WALL_GAP_OF_RUN * telling->baseline->wall.mean &&
           gap > WALL_GAP_OF_CHANGE * fabs(delta) && gap > known_or(wall->high - wall->delta, 0);
}

static void say_kernel_time(const Telling *telling) {
    const Comparison *comparison = telling->comparison;
    KernelUse before = column_kernel_use(comparison, telling->baseline),
              after = column_kernel_use(comparison, telling->focus);
    say_delta(telling, " Its time in the kernel, which was not sampled, changes by {}",
              after.unsampled_s - before.unsampled_s);
    if (page_faults_differ(comparison, telling->focus))
        sentence_printf(telling->sentence, ", with %s page faults in place of %s",
                        amount_phrase(after.page_faults, NULL).text,
                        amount_phrase(before.page_faults, NULL).text);
    sentence_printf(telling->sentence, ".");
}

/* The rows that follow add up to the profiled time, which may have moved the other way. */
static void say_waiting(const Telling *telling) {
    const Column *focus = telling->focus;
    say_delta(telling, " Waiting, and other time that is not sampled, changes by {}",
              focus->wall_change.delta - focus->change.delta);
    if (!focus->change.within_noise)
        say_delta(telling, ", and the profiled time by {}", focus->change.delta);
    sentence_printf(telling->sentence, ".");
}

static void say_totals(const Telling *telling) {
    const Column *baseline = telling->baseline, *focus = telling->focus;
    gboolean by_wall = telling->comparison->columns->len == 2 && wall_tells_more(telling) &&
                       fabs(focus->wall_change.delta) > fabs(focus->change.delta);
    const Measure *before = by_wall ? &baseline->wall : &baseline->total,
                  *after = by_wall ? &focus->wall : &focus->total;
    say_opening(telling);
    say_total(telling, by_wall ? " takes {} of wall time, " : " takes {}, ", after, TRUE);
    say_ratio(telling, after->mean == before->mean ? 1 : ratio_of(after->mean, before->mean));
    sentence_say(telling->sentence, " {}", column_part(telling, baseline));
    say_total(telling, " ({})", before, FALSE);
    say_confidence(telling, before, after, by_wall ? &focus->wall_change : &focus->change);
    sentence_printf(telling->sentence, ".");
    if (kernel_time_differs(telling->comparison, focus))
        say_kernel_time(telling);
    else if (by_wall)
        say_waiting(telling);
    else if (wall_tells_more(telling))
        say_delta(telling, " Its wall time changes by {}.", focus->wall_change.delta);
}

/* Fills `slots` with up to `most` of the movers that changed in the direction of `sign`. Returns their count.
 */
static guint pick_movers(const Telling *telling, int sign, guint most, guint *slots) {
    const Comparison *comparison = telling->comparison;
    double least = MAX(LEAST_SHARE_OF_RUN * telling->baseline->total.mean,
                       LEAST_SHARE_OF_LARGEST * fabs(comparison->crowd.delta));
    guint count = 0;
    for (guint slot = 0; slot < comparison->movers->len && count < most; slot++) {
        guint row = mover(telling, slot);
        Change change = comparison_change(comparison, row, comparison->options.focus);
        if (change.within_noise || (comparison->absorbed >> slot & 1) || row_is_in_crowd(comparison, row))
            continue;
        least = MAX(least, LEAST_SHARE_OF_LARGEST * fabs(change.delta));
        if (change.delta * sign >= least)
            slots[count++] = slot;
    }
    return count;
}

/* Every caller of a changed function changes with it. The smallest row that holds most of the largest change
 * is the one that tells where to look. */
static guint pick_narrowest(const Telling *telling, int sign, guint *slot) {
    const Comparison *comparison = telling->comparison;
    guint slots[MOVERS], count = pick_movers(telling, sign, MOVERS, slots), focus = comparison->options.focus;
    for (guint i = 0; i < count; i++) {
        guint row = mover(telling, slots[i]);
        if (fabs(comparison_delta(comparison, row, focus)) <
            MOST_OF_A_CHANGE * fabs(comparison_delta(comparison, mover(telling, slots[0]), focus)))
            break;
        if (i == 0 || comparison->row_sums[row] < comparison->row_sums[mover(telling, *slot)])
            *slot = slots[i];
    }
    return MIN(count, 1);
}

static char *why_loop_changed(const Comparison *comparison, guint row) {
    if (!comparison_needs_rows(&comparison->options))
        return NULL;
    g_autoptr(Selection) selection = selection_new(comparison, &row, 1);
    g_autofree const Row **loops = selection_main_loops(selection);
    return loops ? compared_loop_reason(comparison, row, comparison->options.focus, loops) : NULL;
}

/* Closes the bracket after a row, or with NO_INDEX after the crowd. */
static void close_cause(const Telling *telling, guint row) {
    const Culprit *culprit = &telling->comparison->culprit;
    const char *pattern = culprit->share < NEARLY_ALL ? ", mostly from {}" : ", from {}";
    if (culprit->label && culprit->callee == row && culprit->row != NO_INDEX)
        say_named_row(telling, pattern, culprit->row, culprit->label);
    else if (culprit->label && culprit->callee == row)
        sentence_say(telling->sentence, pattern, TEXT_PART(culprit->label));
    sentence_printf(telling->sentence, ")");
}

/* Says " It loses time in a (+1 s), b (+0.5 s) and c (+0.2 s)", and returns whether there were any to name.
 */
static gboolean say_movers(const Telling *telling, const char *opening, int sign, guint most) {
    const Comparison *comparison = telling->comparison;
    guint crowds = comparison->crowd.delta * sign > 0, slots[NAMED_EACH_WAY];
    guint count = comparison->options.total ? pick_narrowest(telling, sign, slots)
                                            : pick_movers(telling, sign, most - crowds, slots);
    const char *more = comparison->in_seconds ? "loses time" : "spends more";
    const char *less = comparison->in_seconds ? "saves time" : "spends less";
    if (crowds + count)
        sentence_printf(telling->sentence, "%s %s in ", opening, sign > 0 ? more : less);
    if (crowds) {
        sentence_printf(telling->sentence, "%s", comparison->crowd.label);
        say_delta(telling, " ({}", comparison->crowd.delta);
        close_cause(telling, NO_INDEX);
    }
    for (guint i = 0; i < count; i++) {
        guint row = mover(telling, slots[i]);
        say_row(telling, crowds + i == 0 ? "{}" : i + 1 < count ? ", {}" : " and {}", slots[i]);
        say_delta(telling,
                  !is_known(telling->baseline->values[row]) ? " (new, {}"
                  : !is_known(telling->focus->values[row])  ? " (gone, {}"
                                                            : " ({}",
                  comparison_delta(comparison, row, comparison->options.focus));
        g_autofree char *why = i == 0 ? why_loop_changed(comparison, row) : NULL;
        if (why)
            sentence_printf(telling->sentence, ": %s", why);
        close_cause(telling, row);
    }
    return crowds + count > 0;
}

/* Names at most `named` rows, half of them each way. */
static void say_causes(const Telling *telling, guint named) {
    const Comparison *comparison = telling->comparison;
    int sign = telling->focus->change.delta < 0 ? -1 : 1;
    const char *opening = comparison->options.total ? " Counting callees, it" : " It";
    gboolean along = say_movers(telling, opening, sign, (named + 1) / 2);
    if (say_movers(telling, along ? ", and" : opening, -sign, named / 2) || along)
        sentence_printf(telling->sentence, ".");
    else if (comparison->pairing->row_count && comparison->inlined == NO_INDEX)
        sentence_printf(telling->sentence, " No %s %s.", BY_NAMES[comparison->options.by],
                        comparison->movers->len ? "stands out" : "changed");
}

static void say_inlining(const Telling *telling) {
    const Comparison *comparison = telling->comparison;
    guint focus = comparison->options.focus;
    const Column *host =
        is_known(telling->focus->values[comparison->inlined]) ? telling->baseline : telling->focus;
    sentence_say(telling->sentence, " In {}, ", column_part(telling, host));
    say_row(telling,
            comparison->options.by == COMPARE_LOOPS ? "{} seems unrolled into " : "{} seems inlined into ",
            slot_of(telling, comparison->inlined));
    say_row(telling, "{}; ", slot_of(telling, comparison->inliner));
    say_delta(telling, "together they change by {}.",
              comparison_delta(comparison, comparison->inlined, focus) +
                  comparison_delta(comparison, comparison->inliner, focus));
}

static void find_thread_outlier(Telling *telling) {
    const Comparison *comparison = telling->comparison;
    guint focus = comparison->options.focus, largest = NO_INDEX;
    g_autoptr(Selection) selection =
        selection_new(comparison, (const guint *)comparison->movers->data, comparison->movers->len);
    g_autofree double *longest_deltas = selection_longest_deltas(selection);
    for (guint slot = 0; slot < selection->count; slot++)
        if (fabs(longest_deltas[slot * comparison->columns->len + focus]) > fabs(telling->outlier_delta)) {
            telling->outlier_delta = longest_deltas[slot * comparison->columns->len + focus];
            largest = slot;
        }
    if (largest != NO_INDEX &&
        fabs(telling->outlier_delta) >= fabs(comparison_delta(comparison, mover(telling, largest), focus)))
        telling->outlier = largest;
}

static void tell(const Telling *telling, guint named) {
    const Comparison *comparison = telling->comparison;
    SentencePart baseline = column_part(telling, telling->baseline),
                 focus = column_part(telling, telling->focus);
    if (telling->focus == telling->baseline) {
        sentence_say(telling->sentence, "{} has nothing to be compared with yet.", baseline);
        return;
    }
    if (comparison_has_totals(comparison))
        say_totals(telling);
    else
        sentence_say(telling->sentence, "{} is compared with {} by shares alone.", focus, baseline);
    if (!rows_are_comparable(comparison, comparison->options.focus)) {
        sentence_say(telling->sentence, " {} lists no {} to compare.",
                     column_lists_rows(comparison, comparison->options.baseline) ? focus : baseline,
                     TEXT_PART(comparison->options.by == COMPARE_LOOPS ? "loops" : "functions"));
        return;
    }
    say_causes(telling, named);
    if (telling->outlier != NO_INDEX) {
        say_row(telling,
                comparison->has_thread_times ? " But on the longest thread, {}"
                                             : " But at its maximum over threads, {}",
                telling->outlier);
        say_delta(telling, " changes by {}.", telling->outlier_delta);
    }
    if (comparison->inlined != NO_INDEX)
        say_inlining(telling);
}

Sentence *comparison_sentence(const Comparison *comparison) {
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, comparison->movers);
    Telling telling = {comparison, comparison_column(comparison, comparison->options.baseline),
                       comparison_column(comparison, comparison->options.focus), labels, NO_INDEX};
    find_thread_outlier(&telling);
    for (guint named = 2 * NAMED_EACH_WAY;; named--) {
        telling.sentence = sentence_new();
        tell(&telling, named);
        if (named == 2 || g_utf8_strlen(telling.sentence->text->str, -1) <= TWO_LINES)
            return telling.sentence;
        sentence_free(telling.sentence);
    }
}
