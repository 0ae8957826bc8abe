#include "model/validate.h"

#include <float.h>
#include <string.h>

#include "base/error.h"
#include "model/stated_limits.h"

static gboolean check_length(const char *text, size_t limit, const char *what, GError **error) {
    if (!text || strnlen(text, limit + 1) <= limit)
        return TRUE;
    return fail(error, ERROR_LIMIT, "A %s is longer than the name length limit of %zu bytes.", what, limit);
}

gboolean run_validate_labels(const Run *run, GError **error) {
    if (run->tags->len > LIMIT_TAGS)
        return fail(error, ERROR_LIMIT, "A run has more tags than the limit of %d.", LIMIT_TAGS);
    for (guint i = 0; i < run->tags->len; i++)
        if (!check_length(g_ptr_array_index(run->tags, i), LIMIT_LABEL_BYTES, "tag", error))
            return FALSE;
    if (run->notes && strlen(run->notes) > LIMIT_NOTES_BYTES)
        return fail(error, ERROR_LIMIT, "The notes are longer than the limit of %d bytes.",
                    LIMIT_NOTES_BYTES);
    return check_length(run->name, LIMIT_LABEL_BYTES, "run's name", error) &&
           check_length(run->project, LIMIT_LABEL_BYTES, "project's name", error) &&
           check_length(run->commit_id, LIMIT_LABEL_BYTES, "commit", error) &&
           check_length(run->branch, LIMIT_LABEL_BYTES, "branch", error);
}

/* Rows share a text in memory, but not in the database or in a reply, so `total` counts each use. */
static gboolean count_text(const char *text, const char *what, guint64 *total, GError **error) {
    if (!check_length(text, LIMIT_NAME_BYTES, what, error))
        return FALSE;
    *total += text ? strlen(text) : 0;
    return *total <= LIMIT_RUN_TEXT_BYTES ||
           fail(error, ERROR_LIMIT, "The run's names and paths are past the limit on text per run, %llu MiB.",
                LIMIT_RUN_TEXT_BYTES >> 20);
}

static gboolean count_categories(const Categories *categories, guint64 *total, GError **error) {
    for (guint i = 0; categories && i < categories->len; i++)
        if (!count_text(category_at(categories, i)->name, "category's name", total, error))
            return FALSE;
    return TRUE;
}

static gboolean count_row_texts(const Row *row, guint64 *total, GError **error) {
    for (guint i = 0; i < row_region_count(row); i++)
        if (!count_text(row_region(row, i)->file, "source file's name", total, error))
            return FALSE;
    gboolean has_own_name = !row->function || row->name != row->function->name;
    return count_text(has_own_name ? row->name : NULL, "function's name", total, error) &&
           count_text(row->module, "module's name", total, error) &&
           count_text(row->place.file, "source file's name", total, error) &&
           count_text(row->link_name, "linker's name", total, error) &&
           count_text(row->compile_options, "list of compile options", total, error) &&
           count_text(row->bottlenecks, "list of bottlenecks", total, error) &&
           count_categories(row->categories, total, error);
}

static gboolean check_run_texts(const Run *run, GError **error) {
    guint64 total = 0;
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        const char *text = field->is_text ? RUN_TEXT(run, field) : NULL;
        gsize limit = text == run->command || text == run->notes ? LIMIT_LONG_TEXT_BYTES : LIMIT_NAME_BYTES;
        if (text && strlen(text) > limit)
            return fail(error, ERROR_LIMIT, "The run's %s is longer than the text length limit of %zu bytes.",
                        field->key, limit);
    }
    for (guint i = 0; i < run->warnings->len; i++)
        if ((total += strlen(g_ptr_array_index(run->warnings, i))) > LIMIT_LONG_TEXT_BYTES)
            return fail(error, ERROR_LIMIT,
                        "The run's warnings are longer than the text length limit of %d bytes.",
                        LIMIT_LONG_TEXT_BYTES);
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        if (!count_text(thread->node, "node's name", &total, error) ||
            !count_text(thread->process, "process's name", &total, error) ||
            !count_text(thread->name, "thread's name", &total, error) ||
            !count_categories(thread->categories, &total, error))
            return FALSE;
    }
    for (guint i = 0; i < run_row_count(run); i++)
        if (!count_row_texts(run_row(run, i), &total, error))
            return FALSE;
    return count_categories(run->categories, &total, error);
}

static gboolean check_row(const Run *run, const Row *row, GError **error) {
    for (guint i = 0; row->thread_times && i < row->thread_times->len; i++)
        if (g_array_index(row->thread_times, ThreadTime, i).thread >= run->thread_list->len)
            return fail(error, ERROR_MALFORMED, "A row has time on a thread that the run does not list.");
    guint depth = 0;
    for (const Row *loop = row; loop->parent; loop = loop->parent) {
        if (loop->parent == row)
            return fail(error, ERROR_MALFORMED, "Loop %" G_GINT64_FORMAT " is nested in itself.",
                        row->number);
        if (++depth >= LIMIT_NESTING)
            return fail(error, ERROR_LIMIT, "Loops are nested deeper than the nesting limit of %d.",
                        LIMIT_NESTING);
    }
    return TRUE;
}

gboolean run_validate(const Run *run, GError **error) {
    if (run_row_count(run) == 0)
        return fail(error, ERROR_MALFORMED, "The run has no functions and no loops: nothing was sampled.");
    if (run_row_count(run) > LIMIT_ROWS_PER_RUN)
        return fail(error, ERROR_LIMIT, "The run has %u rows, past the rows per run limit of %d.",
                    run_row_count(run), LIMIT_ROWS_PER_RUN);
    if (run->thread_list->len > LIMIT_THREADS_PER_RUN)
        return fail(error, ERROR_LIMIT, "The run has %u threads, past the threads per run limit of %d.",
                    run->thread_list->len, LIMIT_THREADS_PER_RUN);
    for (guint i = 0; i < run_row_count(run); i++)
        if (!check_row(run, run_row(run, i), error))
            return FALSE;
    return run_validate_labels(run, error) && check_run_texts(run, error);
}

/* No figure of a profile comes near this, and below it sums and squares stay finite. */
#define LARGEST_FIGURE 1e18

void run_drop_figures_out_of_range(Run *run) {
    gboolean dropped[METRIC_COUNT] = {FALSE};
    double least[METRIC_COUNT], most[METRIC_COUNT];
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++) {
        least[metric] = METRICS[metric].unit[0] == 'x' ? DBL_TRUE_MIN : 0;
        /* Sums of rounded shares overshoot a little. */
        most[metric] = METRICS[metric].unit[0] == '%' ? 101 : LARGEST_FIGURE;
    }
    for (guint i = 0; i < run_row_count(run); i++) {
        Row *row = run_row(run, i);
        for (MetricId metric = 0, count = row_metric_count(row->kind); metric < count; metric++) {
            if (row->metrics[metric] < least[metric] || row->metrics[metric] > most[metric]) {
                row->metrics[metric] = MISSING;
                dropped[metric] = TRUE;
            }
        }
    }
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        if (dropped[metric])
            run_warn(run, "Some \"%s\" figures were negative or too large to be true, and were left out.",
                     METRICS[metric].label);
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        if (!field->is_text && !(RUN_NUMBER(run, field) > 0 && RUN_NUMBER(run, field) <= LARGEST_FIGURE))
            RUN_NUMBER(run, field) = MISSING;
}
