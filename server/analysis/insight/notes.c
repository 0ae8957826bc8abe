#include "analysis/insight/notes.h"

#include "analysis/insight/wording.h"
#include "base/containers.h"

#define SHORTEST_TRUSTED_S 1.0
#define FEWEST_RUN_SAMPLES 500
#define FEWEST_ROW_SAMPLES 10
#define MOST_THIN_PERCENT 10     /* of the run, in rows with too few samples */
#define LEAST_PROFILED_SHARE 0.8 /* of the wall time */
#define LEAST_LISTED_PERCENT 80

static void note_clear(gpointer note) {
    g_free(((Note *)note)->text);
}

static void G_GNUC_PRINTF(3, 4) add_note(GArray *notes, const char *topic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_array_append_vals(notes, &(Note){topic, g_strdup_vprintf(format, arguments)}, 1);
    va_end(arguments);
}

static void check_length(const Run *run, GArray *cautions) {
    if (run->profiled_s < SHORTEST_TRUSTED_S)
        add_note(cautions, "short_run",
                 "The run lasts only %s, too short to trust: start-up and chance weigh heavily. Profile "
                 "one of at least several seconds.",
                 seconds_phrase(run->profiled_s).text);
    else if (run->samples < FEWEST_RUN_SAMPLES)
        add_note(cautions, "short_run",
                 "The profile has only %.0f samples, too few to trust. Profile a longer run, or sample "
                 "more often.",
                 run->samples);
    /* How the threads share the kernel's time is not known. */
    double system_s = known_or(run->unsampled_system_s, 0),
           busy_s = run->profiled_s + system_s / fmax(run->threads, 1);
    if (busy_s < run->wall_s * LEAST_PROFILED_SHARE && run->wall_s - busy_s >= SHORTEST_TRUSTED_S)
        add_note(cautions, "unprofiled_time",
                 "Only %s of the %s of wall time was profiled. The rest went to %ssleeping, input and "
                 "output, or waiting for a core, and is in no row.",
                 seconds_phrase(run->profiled_s).text, seconds_phrase(run->wall_s).text,
                 system_s > 0 ? "the kernel, " : "");
}

static void check_rows(const Run *run, GArray *cautions) {
    const GPtrArray *rows = run->functions->len ? run->functions : run->loops;
    const char *noun = run->functions->len ? "functions" : "loops";
    double listed = 0, thin = 0;
    guint thin_rows = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        listed += known_or(row_coverage(row), 0);
        if (row_get(row, METRIC_SAMPLES) < FEWEST_ROW_SAMPLES) {
            thin += known_or(row_coverage(row), 0);
            thin_rows++;
        }
    }
    if (thin >= MOST_THIN_PERCENT)
        add_note(cautions, "few_samples",
                 "%u of the %u %s, with %s of the time, rest on fewer than %d samples each. Their figures "
                 "and their order are mostly chance.",
                 thin_rows, rows->len, noun, percent_phrase(thin).text, FEWEST_ROW_SAMPLES);
    if (listed > 0 && listed < LEAST_LISTED_PERCENT)
        add_note(cautions, "partial_list",
                 "The listed %s cover %s of the run. Nothing is known here about the rest.", noun,
                 percent_phrase(listed).text);
}

GArray *cautions_of_run(const Run *run, const Row *about) {
    GArray *cautions = array_new_with_clear(sizeof(Note), note_clear);
    if (!about) {
        check_length(run, cautions);
        check_rows(run, cautions);
    } else if (row_get(about, METRIC_SAMPLES) < FEWEST_ROW_SAMPLES) {
        add_note(cautions, "few_samples",
                 "These figures rest on fewer than %d samples, so they are mostly chance.",
                 FEWEST_ROW_SAMPLES);
    }
    return cautions;
}

static gboolean has_options(const Row *row, G_GNUC_UNUSED gconstpointer unused) {
    return row->compile_options != NULL;
}

GArray *missing_from_run(const Run *run) {
    gboolean has_loops = run->loops->len > 0;
    const struct {
        gboolean is_missing;
        const char *what, *text;
    } inputs[] = {
        {!run->functions->len, "functions",
         "No functions, so time outside loops is unseen. Import the whole ONE View report, or its Functions "
         "page."},
        {!has_loops, "loops",
         "No loops. Import a single run's ONE View report or its Loops page, or make a profile with "
         "loopscope record."},
        {has_loops && !rows_have(run->loops, METRIC_SPEEDUP_FULLY_VECTORIZED), "speedups",
         "No what-if speedups. They come from MAQAO's loop analyser: import a ONE View experiment folder, or "
         "its Loops page."},
        {has_loops && !rows_have(run->loops, METRIC_STRIDE_1), "strides",
         "No memory strides. Import a ONE View experiment folder, or its Loops page."},
        {!run->thread_list->len && run->threads != 1, "threads",
         "No time per thread. Import the whole ONE View experiment folder, or make a profile with loopscope "
         "record."},
        {!run->categories, "categories",
         "No categories (MPI, OpenMP, system). Import the whole ONE View report, not one page's text."},
        {!run->flags && !hottest_row(run->functions, has_options, NULL), "flags",
         "No compile flags. Build with -g (with Clang, also -grecord-command-line) and import the whole "
         "report."},
    };
    GArray *missing = array_new_with_clear(sizeof(Note), note_clear);
    /* Only other profilers' files have a measure or a unit, and no further file of theirs would add these. */
    for (size_t i = 0; !run->measure && !run->unit && i < G_N_ELEMENTS(inputs); i++)
        if (inputs[i].is_missing)
            add_note(missing, inputs[i].what, "%s", inputs[i].text);
    return missing;
}
