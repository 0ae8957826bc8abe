#include "analysis/series/scaling.h"

#include "analysis/compare/comparison.h"
#include "analysis/compare/setup.h"
#include "analysis/insight/wording.h"
#include "base/sort.h"

/* Wall time is worth a note if it exceeds the profiled time by this factor. */
#define NOTABLE_WALL_RATIO 1.15
/* Times within this factor of the best are as good. */
#define NEAR_BEST 1.05

const char *const SCALING_MODE_NAMES[] = {"strong", "weak", NULL};

static void clear_point(gpointer point) {
    g_ptr_array_unref(((ScalingPoint *)point)->runs);
}

Scaling *scaling_new(ScalingMode mode) {
    Scaling *scaling = g_new(Scaling, 1);
    *scaling = (Scaling){.mode = mode,
                         .points = g_array_new(FALSE, FALSE, sizeof(ScalingPoint)),
                         .left_out = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref)};
    g_array_set_clear_func(scaling->points, clear_point);
    return scaling;
}

void scaling_free(Scaling *scaling) {
    g_array_unref(scaling->points);
    g_ptr_array_unref(scaling->left_out);
    g_free(scaling);
}

static double count_threads(Scaling *scaling, const Run *run) {
    if (!is_known(run->threads)) {
        scaling->counted_processes |= is_known(run->processes);
        return run->processes;
    }
    /* A report that lists only some of its threads says nothing of the others. */
    guint listed = run->thread_list->len;
    guint helpers = run_longest_thread(run) == NO_NUMBER ? 0 : listed - (guint)costs_of_run(run).workers;
    if (listed != run->threads)
        return run->threads;
    scaling->helpers = MAX(scaling->helpers, helpers);
    return listed - helpers;
}

void scaling_add_run(Scaling *scaling, Run *run, double threads) {
    threads = is_known(threads) ? threads : count_threads(scaling, run);
    if (!(threads >= 1 && run->profiled_s > 0)) {
        g_ptr_array_add(scaling->left_out, run_ref(run));
        return;
    }
    for (guint i = 0; i < scaling->points->len; i++) {
        ScalingPoint *point = scaling_point(scaling, i);
        if (point->threads == threads && runs_are_alike(point_run(point), run)) {
            g_ptr_array_add(point->runs, run_ref(run));
            return;
        }
    }
    ScalingPoint point = {g_ptr_array_new_with_free_func((GDestroyNotify)run_unref), threads};
    g_ptr_array_add(point.runs, run_ref(run));
    g_array_append_val(scaling->points, point);
}

static void average_repeats(ScalingPoint *point) {
    point->least_s = point->most_s = MISSING;
    for (guint i = 0; i < point->runs->len; i++) {
        const Run *run = g_ptr_array_index(point->runs, i);
        point->time_s += run->profiled_s / point->runs->len;
        point->wall_s += run->wall_s / point->runs->len;
        point->least_s = fmin(point->least_s, run->profiled_s);
        point->most_s = fmax(point->most_s, run->profiled_s);
    }
}

static void measure(ScalingPoint *point, const ScalingPoint *base, ScalingMode mode) {
    double growth = point->threads / base->threads, work = mode == SCALING_WEAK ? growth : 1;
    point->ideal_speedup = growth;
    point->ideal_s = base->time_s * work / growth;
    point->speedup = work * base->time_s / point->time_s;
    point->wall_speedup = ratio_of(work * base->wall_s, point->wall_s);
    point->efficiency = 100 * point->ideal_s / point->time_s;
    double serial = ratio_of(1 / point->speedup - 1 / growth, 1 - 1 / growth);
    point->serial_percent = mode == SCALING_STRONG && serial >= 0 && serial <= 1 ? 100 * serial : MISSING;
}

DEFINE_RISING_ORDER(by_threads, ScalingPoint, threads)

void scaling_compute(Scaling *scaling) {
    g_array_sort(scaling->points, by_threads);
    for (guint i = 0; i < scaling->points->len; i++) {
        average_repeats(scaling_point(scaling, i));
        measure(scaling_point(scaling, i), scaling_point(scaling, 0), scaling->mode);
    }
}

guint scaling_widest_point(const Scaling *scaling) {
    guint widest = 0;
    for (guint i = 1; i < scaling->points->len; i++)
        if (scaling_point(scaling, i)->threads > scaling_point(scaling, widest)->threads)
            widest = i;
    return widest;
}

/* Points that share their count of threads with an earlier one are off the line. */
static gboolean is_on_line(const Scaling *scaling, guint index) {
    return !index || scaling_point(scaling, index)->threads > scaling_point(scaling, index - 1)->threads;
}

static void say_where_gains_end(Sentence *sentence, const Scaling *scaling, guint focus) {
    guint widest = scaling_widest_point(scaling), enough = 0;
    const ScalingPoint *best = scaling_point(scaling, 0), *last = scaling_point(scaling, widest);
    for (guint i = 1; i <= widest; i++)
        if (is_on_line(scaling, i) && scaling_point(scaling, i)->time_s < best->time_s)
            best = scaling_point(scaling, i);
    while (!is_on_line(scaling, enough) || scaling_point(scaling, enough)->time_s > best->time_s * NEAR_BEST)
        enough++;
    if (last->time_s <= best->time_s * NEAR_BEST) {
        if (enough < widest)
            sentence_say(sentence, " More than {} gain almost nothing.",
                         FIGURE_PART(count_phrase(scaling_point(scaling, enough)->threads, "thread").text));
    } else if (best == scaling_point(scaling, 0) && focus == widest) {
        sentence_printf(sentence, " More threads only slow it down.");
    } else {
        sentence_say(sentence, " It is fastest on {}; on {} it takes {} as long.",
                     FIGURE_PART(count_phrase(best->threads, "thread").text),
                     TEXT_PART(count_phrase(last->threads, "thread").text),
                     CHANGE_PART(ratio_phrase(last->time_s / best->time_s).text, 1));
    }
}

Sentence *scaling_sentence(const Scaling *scaling, guint focus) {
    const ScalingPoint *base = scaling_point(scaling, 0), *point = scaling_point(scaling, focus);
    Sentence *sentence = sentence_new();
    sentence_printf(sentence, "On %s the run ", count_phrase(point->threads, "thread").text);
    if (scaling->mode == SCALING_WEAK)
        sentence_say(sentence, "takes {} against {}", FIGURE_PART(seconds_phrase(point->time_s).text),
                     FIGURE_PART(seconds_phrase(base->time_s).text));
    else if (point->speedup < 1)
        sentence_say(sentence, "takes {} as long as", CHANGE_PART(ratio_phrase(1 / point->speedup).text, 1));
    else
        sentence_say(sentence, "is {} as fast as", FIGURE_PART(ratio_phrase(point->speedup).text));
    sentence_printf(sentence, " on %.0f", base->threads);
    sentence_say(sentence, ", an efficiency of {}.", FIGURE_PART(percent_phrase(point->efficiency).text));
    if (scaling->mode == SCALING_STRONG)
        say_where_gains_end(sentence, scaling, focus);
    return sentence;
}

static char *note_on_setups(const Scaling *scaling) {
    for (guint i = 1; i < scaling->points->len; i++) {
        const Run *base = point_run(scaling_point(scaling, 0)), *run = point_run(scaling_point(scaling, i));
        g_autofree char *differences =
            setup_differences(base, run, SETUP_BUILD | SETUP_MACHINE | SETUP_COMMIT);
        if (differences)
            return g_strdup_printf("%s differs from %s in more than threads: %s.", run->name, base->name,
                                   differences);
    }
    return NULL;
}

static char *note_on_equal_counts(const Scaling *scaling) {
    for (guint i = 1; i < scaling->points->len; i++)
        if (scaling_point(scaling, i)->threads == scaling_point(scaling, i - 1)->threads)
            return g_strdup("Some runs have as many threads as another, but are not known to repeat it. They "
                            "are separate points, and the line follows the first of them.");
    return NULL;
}

static char *note_on_wall_time(const Scaling *scaling) {
    for (guint i = scaling->points->len; i-- > 0;) {
        const ScalingPoint *point = scaling_point(scaling, i);
        if (point->wall_s > NOTABLE_WALL_RATIO * point->time_s)
            return g_strdup_printf(
                "%s lasts %.1f s, of which only %.1f s were profiled. The rest, such as sleep or waiting "
                "for files or a core, is in no function, and counts only in the speedup by wall time.",
                point_run(point)->name, point->wall_s, point->time_s);
    }
    return NULL;
}

static char *note_on_helpers(const Scaling *scaling) {
    return scaling->helpers
               ? g_strdup_printf("Nearly idle helper threads are not counted: up to %u in a run.",
                                 scaling->helpers)
               : NULL;
}

static char *note_on_processes(const Scaling *scaling) {
    return scaling->counted_processes
               ? g_strdup("Where a report gives no count of threads, each process counts as one.")
               : NULL;
}

GPtrArray *scaling_notes(const Scaling *scaling) {
    static char *(*const NOTES[])(const Scaling *) = {note_on_setups, note_on_equal_counts, note_on_wall_time,
                                                      note_on_helpers, note_on_processes};
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(NOTES); i++) {
        char *note = NOTES[i](scaling);
        if (note)
            g_ptr_array_add(notes, note);
    }
    return notes;
}
