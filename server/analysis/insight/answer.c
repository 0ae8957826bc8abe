#include "analysis/insight/answer.h"

#include <string.h>

#include "analysis/insight/wording.h"
#include "analysis/limits/cause.h"
#include "analysis/names/label.h"

/* A smaller finding is listed, but is not worth opening with. */
#define LEAST_LEADING_PERCENT 3
/* A row is named beside it if it takes this much of the run, and this many times the finding's saving. */
#define LEAST_HOTTER_PERCENT 10
#define HOTTER_RATIO 1.5
#define MOSTLY 0.8

gboolean findings_have_lead(const GArray *findings) {
    return findings->len && g_array_index(findings, Finding, 0).saving_percent >= LEAST_LEADING_PERCENT;
}

static void say_row(Sentence *sentence, const Costs *costs, const Row *row) {
    g_autofree char *label = row_label(row_in_source(costs, row));
    sentence_say(sentence, "{}",
                 {PART_ROW, label, .run = costs->run->id, .key = row->key, .title = row->name});
}

static void say_subject(Sentence *sentence, const Costs *costs, const Finding *finding) {
    if (!finding->subject) {
        say_row(sentence, costs, finding->row);
        return;
    }
    g_autofree char *module = finding->module ? g_uri_escape_string(finding->module, NULL, FALSE) : NULL;
    g_autofree char *href =
        module ? g_strdup_printf("?view=functions&run=%" G_GINT64_FORMAT "&module=%s", costs->run->id, module)
               : NULL;
    sentence_say(sentence, "{}", {PART_LINK, finding->subject, .href = href});
}

static void say_of_whole(Sentence *sentence, const Run *run) {
    sentence_printf(sentence, " of the %s.",
                    run->profiled_s > 0 ? seconds_phrase(run->profiled_s).text : "run");
}

typedef struct {
    const Costs *costs;
    const Finding *finding;
} Lead;

/* Whether a merged finding's loops have half of the function's time. */
static gboolean is_among_places(const Row *function, const Lead *lead) {
    double covered = 0;
    for (guint i = 0; lead->finding->places && i < lead->finding->places->len; i++) {
        const Row *loop =
            row_in_source(lead->costs, g_array_index(lead->finding->places, FindingPlace, i).row);
        covered += loop == function || loop->function == function ? row_coverage(loop) : 0;
    }
    return 2 * covered >= row_coverage(function);
}

static gboolean is_unmentioned(const Row *function, gconstpointer data) {
    const Finding *lead = ((const Lead *)data)->finding;
    if (lead->subject)
        return lead->whole_time ? row_may_be_own(function)
                                : function != lead->row || 3 * lead->saving_percent < row_coverage(function);
    return function != lead->row && function != lead->function && !is_among_places(function, data);
}

static gboolean is_loop_of(const Row *loop, gconstpointer function) {
    return loop->function == function;
}

/* The best fix may be a small one, while most of the time goes where no rule sees much to gain. */
static void say_hotter(Sentence *sentence, const Costs *costs, const Finding *lead) {
    const Run *run = run_as_written(costs);
    const Row *hottest =
        hottest_row(run->functions->len ? run->functions : run->loops, is_unmentioned, &(Lead){costs, lead});
    if (!hottest || row_coverage(hottest) < fmax(LEAST_HOTTER_PERCENT, HOTTER_RATIO * lead->saving_percent))
        return;
    const Row *loop = hottest_row(run->loops, is_loop_of, hottest);
    if (loop && loop->limit != LIMIT_UNKNOWN && row_coverage(loop) >= MOSTLY * row_coverage(hottest))
        hottest = loop;
    sentence_say(sentence, costs->run->profiled_s > 0 ? " More time, {}, goes to " : " More, {}, goes to ",
                 FIGURE_PART(share_phrase(run, row_coverage(hottest)).text));
    say_row(sentence, costs, hottest);
    if (hottest->limit != LIMIT_UNKNOWN)
        sentence_printf(sentence, ", which %s", limit_phrase(hottest->limit));
    sentence_printf(sentence, ".");
}

/* The seconds go beside the share that they are, ahead of the part that one line causes. */
static void say_what_it_takes(Sentence *sentence, const Run *run, const Finding *finding) {
    int length = (int)(finding->origin_at ? finding->origin_at : strlen(finding->statement));
    sentence_printf(sentence, " %.*s", length, finding->statement);
    if (run->profiled_s > 0)
        sentence_say(sentence, " ({} of the {})",
                     FIGURE_PART(share_phrase(run, finding->saving_percent).text),
                     TEXT_PART(seconds_phrase(run->profiled_s).text));
    sentence_printf(sentence, "%s.", finding->statement + length);
}

static void say_what_is_to_gain(Sentence *sentence, const Run *run, const Finding *finding) {
    sentence_printf(sentence, " %s.", finding->statement);
    const char *form = finding->whole_time ? finding->places ? " They take {}" : " It takes {}"
                       : finding->places   ? " Fixing them could save up to {}"
                                           : " Fixing that could save up to {}";
    sentence_say(sentence, form, FIGURE_PART(share_phrase(run, finding->saving_percent).text));
    if (finding->is_unprofiled)
        sentence_printf(sentence, " on top of the %s profiled.", seconds_phrase(run->profiled_s).text);
    else
        say_of_whole(sentence, run);
}

static void say_start(Sentence *sentence, const Costs *costs, const Finding *finding) {
    sentence_printf(sentence, "Start here: ");
    say_subject(sentence, costs, finding);
    if (finding->whole_time && g_str_has_prefix(finding->statement, "takes "))
        say_what_it_takes(sentence, costs->run, finding);
    else
        say_what_is_to_gain(sentence, costs->run, finding);
    say_hotter(sentence, costs, finding);
}

static void say_hottest(Sentence *sentence, const Costs *costs, const Finding *first) {
    const Row *hottest = hottest_row(run_as_written(costs)->functions, NULL, NULL);
    if (!hottest && !(hottest = hottest_row(costs->run->loops, NULL, NULL))) {
        sentence_printf(sentence, "This run has no function or loop with any time. Profile a longer run.");
        return;
    }
    say_row(sentence, costs, hottest);
    sentence_say(sentence, " takes the most {}: {}", TEXT_PART(costs->run->unit ? costs->run->unit : "time"),
                 FIGURE_PART(percent_phrase(row_coverage(hottest)).text));
    say_of_whole(sentence, costs->run);
    if (first && is_known(first->saving_percent))
        sentence_printf(sentence, " No finding with an estimate would save more than %s.",
                        share_phrase(costs->run, first->saving_percent).text);
}

Sentence *run_answer(const Costs *costs, const GArray *findings) {
    Sentence *sentence = sentence_new();
    const Finding *first = findings->len ? &g_array_index(findings, Finding, 0) : NULL;
    if (first && findings_have_lead(findings))
        say_start(sentence, costs, first);
    else
        say_hottest(sentence, costs, first);
    return sentence;
}
