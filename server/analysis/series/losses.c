#include "analysis/series/losses.h"

#include "analysis/compare/selection.h"
#include "analysis/insight/wording.h"
#include "base/sort.h"

#define NEAR_IDEAL_PERCENT 95
#define NOTABLE_SHARE 0.05 /* of the run */

static Loss *loss_of_entry(const Comparison *comparison, guint position, guint entry, GArray *losses) {
    return &g_array_index(losses, Loss, comparison->pairing->row_of[position][entry]);
}

/* Rows that an earlier call gave a run keep it. */
static void find_hottest(const Comparison *comparison, guint position, GArray *losses) {
    const Digest *digest = comparison_digest(comparison, position);
    for (guint entry = 0; entry < digest->count; entry++) {
        Loss *loss = loss_of_entry(comparison, position, entry, losses);
        if (loss->position == NO_INDEX ||
            (loss->position == position && digest->amounts[entry] > digest->amounts[loss->entry])) {
            loss->position = position;
            loss->entry = entry;
        }
    }
}

GArray *scaling_losses(const Scaling *scaling, const Comparison *comparison, guint focus) {
    double ideal_ratio = scaling_point(scaling, focus)->ideal_s / scaling_point(scaling, 0)->time_s;
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        double ideal = comparison_value(comparison, row, 0) * ideal_ratio;
        double time = comparison_value(comparison, row, focus);
        Loss loss = {row,
                     known_or(ideal, 0),
                     known_or(time, 0) - known_or(ideal, 0),
                     ideal > 0 ? ratio_of(100 * ideal, time) : MISSING,
                     MISSING,
                     MISSING,
                     NO_INDEX};
        g_array_append_val(losses, loss);
    }
    find_hottest(comparison, comparison_column(comparison, focus)->first, losses);
    for (guint position = 0; position < comparison->runs->len; position++)
        find_hottest(comparison, position, losses);
    return losses;
}

void losses_add_uneven_times(GArray *losses, const Comparison *comparison, guint focus, guint position,
                             const Run *run) {
    guint repeats = comparison_column(comparison, focus)->count;
    Costs costs = costs_of_run(run);
    for (guint entry = 0; entry < comparison_digest(comparison, position)->count; entry++) {
        const Row *row = comparison_entry_row(comparison, run, entry);
        double threads = row_get(row, METRIC_THREADS);
        double serial = threads == 1 ? cost_on_busiest_thread(&costs, row) : threads > 1 ? 0 : MISSING;
        double uneven = saving_if_shared(&costs, row);
        if ((!is_known(serial) && !is_known(uneven)) || row_runtime(row))
            continue;
        Loss *loss = loss_of_entry(comparison, position, entry, losses);
        add_known(&loss->serial_s, serial / repeats);
        add_known(&loss->imbalance_s, uneven / repeats);
    }
}

DEFINE_FALLING_ORDER(largest_first, Loss, lost_s)

void losses_sort(GArray *losses) {
    g_array_sort(losses, largest_first);
}

const char *loss_cause(const Loss *loss) {
    if (!(loss->imbalance_s > 0) || loss->imbalance_s < loss->lost_s / 2)
        return NULL;
    return loss->serial_s > loss->imbalance_s / 2 ? "serial" : "uneven";
}

guint losses_find_hidden(const GArray *losses, const ScalingPoint *point) {
    guint found = NO_INDEX;
    double most = NOTABLE_SHARE * point->time_s;
    for (guint i = 0; i < losses->len; i++) {
        const Loss *loss = &g_array_index(losses, Loss, i);
        if (loss->imbalance_s > most && loss->imbalance_s >= 2 * loss->lost_s) {
            most = loss->imbalance_s;
            found = i;
        }
    }
    return found;
}

void say_largest_loss(Sentence *sentence, const Loss *loss, SentencePart name, const ScalingPoint *point) {
    if (point->efficiency >= NEAR_IDEAL_PERCENT || loss->lost_s <= 0)
        return;
    sentence_say(sentence, " {} loses the most: {} over its ideal time.", name,
                 FIGURE_PART(seconds_phrase(loss->lost_s).text));
    if (loss_cause(loss))
        sentence_printf(sentence, " Its work is %s.", loss_cause(loss));
}

void say_hidden_loss(Sentence *sentence, const Loss *loss, SentencePart name) {
    sentence_say(sentence,
                 "{} has {} work, which costs up to {}. The losses below put that time under waiting, or "
                 "spread it.",
                 name, TEXT_PART(loss_cause(loss)), FIGURE_PART(seconds_phrase(loss->imbalance_s).text));
}
