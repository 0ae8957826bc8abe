#include "import/ranks/merge.h"

#include <string.h>

#include "base/containers.h"
#include "base/error.h"
#include "import/ranks/listing_sum.h"
#include "model/detail.h"
#include "model/evidence.h"
#include "model/keys.h"
#include "model/stacks.h"
#include "model/stated_limits.h"

enum {
    MOST_WARNINGS = 1000
};

static const DetailPart LISTINGS[] = {DETAIL_SOURCE, DETAIL_ASSEMBLY};

/* One row of the whole. */
typedef struct {
    Row *row;
    double seconds;         /* a loop's own */
    Categories *categories; /* in seconds times 100 */
    double lead_seconds;    /* those of the rank that describes it */
    ListingSum *listings[G_N_ELEMENTS(LISTINGS)];
} RowSum;

typedef struct {
    IdMap ids;
    GArray *sums; /* RowSum */
} RowSums;

/* Warnings that differ only in their figures. */
typedef struct {
    const char *text; /* the first */
    int rank;
    guint count;
    gboolean varies;
} WarningSum;

struct Merge {
    Run *run;
    RowSums functions, loops;
    IdMap warning_ids;
    GArray *warnings; /* WarningSum */
    guint ranks;
    double seconds; /* of all threads */
    gboolean has_rows, stacks_differ;
};

/* From one rank's indexes to those of the whole. */
typedef struct {
    const Run *part;
    double seconds;
    guint first_thread;
    Row **functions, **loops; /* by Row.id; the first is NULL */
} Translation;

static void clear_row_sum(gpointer data) {
    RowSum *sum = data;
    g_clear_pointer(&sum->categories, g_array_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(LISTINGS); i++)
        g_clear_pointer(&sum->listings[i], listing_sum_free);
}

static void row_sums_init(RowSums *rows) {
    id_map_init(&rows->ids, 0);
    rows->sums = array_new_with_clear(sizeof(RowSum), clear_row_sum);
}

Merge *merge_new(Run *run) {
    Merge *merge = g_new(Merge, 1);
    *merge = (Merge){run, .warnings = g_array_new(FALSE, FALSE, sizeof(WarningSum))};
    row_sums_init(&merge->functions);
    row_sums_init(&merge->loops);
    id_map_init(&merge->warning_ids, 0);
    return merge;
}

void merge_free(Merge *merge) {
    id_map_clear(&merge->functions.ids);
    id_map_clear(&merge->loops.ids);
    id_map_clear(&merge->warning_ids);
    g_array_unref(merge->functions.sums);
    g_array_unref(merge->loops.sums);
    g_array_unref(merge->warnings);
    g_free(merge);
}

static void add_fields(Run *run, const Run *part) {
    for (const RunField *field = RUN_FIELDS; run_row_count(part) > 0 && field->key; field++)
        if (field->is_text && !RUN_TEXT(run, field) && field->offset != offsetof(Run, stacks))
            RUN_TEXT(run, field) = run_text(run, RUN_TEXT(part, field));
    run->wall_s = fmax(run->wall_s, part->wall_s);
    add_known(&run->samples, part->samples);
    add_known(&run->unsampled_system_s, part->unsampled_system_s);
    add_known(&run->page_faults, part->page_faults);
    add_known(&run->processes, known_or(part->processes, 1));
}

static void add_warnings(Merge *merge, const Run *part, int rank) {
    for (guint i = 0; i < part->warnings->len && merge->warnings->len < MOST_WARNINGS; i++) {
        const char *text = g_ptr_array_index(part->warnings, i);
        guint64 id = 0;
        for (const char *at = text; *at; at++)
            id = g_ascii_isdigit(*at) ? id : hash_mix(id, (guchar)*at);
        guint index = id_map_add(&merge->warning_ids, id);
        if (index == merge->warnings->len)
            g_array_append_vals(merge->warnings, &(WarningSum){run_text(merge->run, text), rank}, 1);
        WarningSum *sum = &g_array_index(merge->warnings, WarningSum, index);
        sum->count++;
        sum->varies |= g_strcmp0(sum->text, text) != 0;
    }
}

/* Returns the seconds of them all. */
static double add_threads(Run *run, const Run *part, int rank) {
    double seconds = 0;
    for (guint i = 0; i < part->thread_list->len; i++) {
        const Thread *thread = run_thread(part, i);
        Thread *copy = run_add_thread(run, thread->node, thread->process, thread->name);
        copy->rank = rank;
        copy->time_s = thread->time_s;
        copy->categories = categories_copy(thread->categories);
        seconds += thread->time_s;
    }
    return seconds;
}

static void place_row(Run *run, Row *row, const Row *from) {
    row->number = from->number;
    row->nesting = from->nesting;
    row->level = from->level;
    row->link_name = run_text(run, from->link_name);
    row->compile_options = run_text(run, from->compile_options);
    row->categories = categories_copy(from->categories);
    run_copy_regions(run, row, from);
    row->place = (Region){run_text(run, from->place.file), from->place.first_line, from->place.last_line};
}

/* These rates are those of all a row's threads together. */
static const MetricId JOINT_RATES[] = {METRIC_GFLOPS, METRIC_BANDWIDTH};

static void scale_rates(Row *row, double factor) {
    for (size_t i = 0; i < G_N_ELEMENTS(JOINT_RATES); i++)
        row_set(row, JOINT_RATES[i], row_get(row, JOINT_RATES[i]) * factor);
}

static void describe_row(Run *run, Row *row, const Row *from) {
    row_set(row, METRIC_GFLOPS, row_get(from, METRIC_GFLOPS));
    for (MetricId metric = FUNCTION_METRIC_COUNT; metric < METRIC_COUNT; metric++)
        if (metric != METRIC_SPEEDUP_BALANCED)
            row_set(row, metric, row_get(from, metric));
    scale_rates(row, 1 / row_threads_at_once(from));
    row->bottlenecks = run_text(run, from->bottlenecks);
    g_clear_pointer(&row->evidence, evidence_unref);
    row->evidence = from->evidence ? evidence_ref(from->evidence) : NULL;
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        if (row_detail(from, part))
            row_set_detail_text(row, part, row_detail(from, part));
}

/* Functions of one name are told apart by their places, and a function's loops by their numbers. */
static RowSum *sum_for(Merge *merge, const Row *from, Row *function) {
    RowSums *rows = from->kind == ROW_LOOP ? &merge->loops : &merge->functions;
    guint64 id = hash_mix(from->symbol_id, (guint64)from->number);
    id = function ? hash_mix(id, function->id)
                  : hash_mix(hash_mix(id, symbol_id("", from->place.file)), (guint64)from->place.first_line);
    guint index = id_map_add(&rows->ids, id);
    if (index == rows->sums->len) {
        Row *row = from->kind == ROW_LOOP ? run_add_loop(merge->run, function, from->module, from->number)
                                          : run_add_function(merge->run, from->module, from->name);
        row->name = row->name ? row->name : run_text(merge->run, from->name);
        place_row(merge->run, row, from);
        g_array_append_vals(rows->sums, &(RowSum){row, .lead_seconds = -1}, 1);
    }
    return &g_array_index(rows->sums, RowSum, index);
}

static MetricId counted_coverage(const Row *row) {
    return row->kind == ROW_LOOP ? METRIC_SELF_COVERAGE : METRIC_COVERAGE;
}

static Row *add_row(Merge *merge, const Translation *translation, const Row *from) {
    RowSum *sum = sum_for(merge, from, translation->functions[from->function ? from->function->id : 0]);
    Row *row = sum->row;
    double seconds = known_or(row_get(from, counted_coverage(from)), 0) / 100 * translation->seconds;
    sum->seconds += seconds;
    categories_add_all(&sum->categories, from->categories, seconds);
    add_known(&row->metrics[METRIC_SAMPLES], row_get(from, METRIC_SAMPLES));
    for (guint i = 0; from->thread_times && i < from->thread_times->len; i++) {
        const ThreadTime *time = &g_array_index(from->thread_times, ThreadTime, i);
        row_add_thread_time(row, translation->first_thread + time->thread, time->time_s);
    }
    gboolean leads = !from->evidence == !row->evidence ? seconds > sum->lead_seconds : from->evidence != NULL;
    if (leads) {
        sum->lead_seconds = seconds;
        describe_row(merge->run, row, from);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(LISTINGS); i++) {
        if (!row_detail(from, LISTINGS[i]))
            continue;
        sum->listings[i] = sum->listings[i] ? sum->listings[i] : listing_sum_new(LISTINGS[i]);
        listing_sum_add(sum->listings[i], from, leads);
    }
    return row;
}

static void add_rows(Merge *merge, const Translation *translation) {
    const Run *part = translation->part;
    for (guint i = 0; i < part->functions->len; i++)
        translation->functions[i + 1] = add_row(merge, translation, run_function(part, i));
    for (guint i = 0; i < part->loops->len; i++)
        translation->loops[i + 1] = add_row(merge, translation, run_loop(part, i));
    for (guint i = 0; i < part->loops->len; i++)
        if (run_loop(part, i)->parent && !translation->loops[i + 1]->parent)
            translation->loops[i + 1]->parent = translation->loops[run_loop(part, i)->parent->id];
}

/* A rank keeps a function's text as far as its own samples went. */
static guint add_routine(Stacks *stacks, const Routine *routine) {
    guint index = stacks_routine(stacks, *routine);
    const char *kept = routine_at(stacks, index)->text;
    if (routine->text && (!kept || strlen(routine->text) > strlen(kept)))
        stacks_set_text(stacks, index, routine->text_line, routine->text);
    return index;
}

static void add_stacks(Stacks *stacks, const Translation *translation) {
    const Stacks *from = translation->part->call_stacks;
    g_autofree guint *routines = g_new0(guint, from->routines->len), *sites = g_new0(guint, from->sites->len),
                     *nodes = g_new0(guint, from->nodes->len);
    for (guint i = 0; i < from->routines->len; i++)
        routines[i] = add_routine(stacks, routine_at(from, i));
    for (guint i = 0; i < from->sites->len; i++) {
        CallSite site = *site_at(from, i);
        site.routine = routines[site.routine];
        site.function = site.function ? translation->functions[site.function]->id : 0;
        site.loop = site.loop ? translation->loops[site.loop]->id : 0;
        sites[i] = stacks_site(stacks, site);
    }
    for (guint i = 1; i < from->nodes->len; i++) {
        const StackNode *node = &g_array_index(from->nodes, StackNode, i);
        nodes[i] = stacks_node(stacks, nodes[node->parent], sites[node->site]);
    }
    for (guint i = 0; i < from->values->len; i++) {
        const StackValue *value = value_at(from, i);
        guint thread = translation->first_thread + (value->thread == NO_THREAD ? 0 : value->thread);
        stacks_add_at(stacks, nodes[value->node], thread, value->value / from->whole * translation->seconds);
    }
}

/* A rank whose samples all missed the program's own code does not see through inlining, though others do. */
static void choose_stacks(Merge *merge, const Run *part) {
    Run *run = merge->run;
    if (!merge->has_rows && part->call_stacks)
        run_begin_stacks(run, part->stacks);
    merge->has_rows = TRUE;
    merge->stacks_differ |= !part->stacks != !run->stacks || run_has_callers(part) != run_has_callers(run);
    if (merge->stacks_differ)
        g_clear_pointer(&run->call_stacks, stacks_unref);
    else if (run_has_inlining(part))
        run->stacks = run_text(run, part->stacks);
}

gboolean merge_add(Merge *merge, const Run *part, int rank, GError **error) {
    Run *run = merge->run;
    if (run_row_count(part) > 0 && !(run_most_thread_time(part) > 0))
        return fail(error, ERROR_MALFORMED, "a rank's run needs a thread_list with times.");
    merge->ranks++;
    add_fields(run, part);
    add_warnings(merge, part, rank);
    if (run_row_count(part) == 0) {
        Thread *idle = run_add_thread(run, part->host, NULL, "0");
        idle->rank = rank;
        idle->time_s = 0;
        return TRUE;
    }
    g_autofree Row **functions = g_new0(Row *, part->functions->len + 1),
                   **loops = g_new0(Row *, part->loops->len + 1);
    Translation translation = {part, .first_thread = run->thread_list->len, functions, loops};
    merge->seconds += translation.seconds = add_threads(run, part, rank);
    add_rows(merge, &translation);
    choose_stacks(merge, part);
    if (run->call_stacks)
        add_stacks(run->call_stacks, &translation);
    if (run_row_count(run) > LIMIT_ROWS_PER_RUN)
        return fail(error, ERROR_LIMIT, "its job is past the rows per run limit of %d.", LIMIT_ROWS_PER_RUN);
    return !run->call_stacks || stacks_check_size(run->call_stacks, error);
}

static void finish_rows(const RowSums *rows, double seconds) {
    for (guint i = 0; i < rows->sums->len; i++) {
        RowSum *sum = &g_array_index(rows->sums, RowSum, i);
        row_set(sum->row, counted_coverage(sum->row), 100 * sum->seconds / seconds);
        scale_rates(sum->row, row_threads_at_once(sum->row));
        if (sum->categories) {
            g_clear_pointer(&sum->row->categories, g_array_unref);
            categories_add_all(&sum->row->categories, sum->categories, 1 / sum->seconds);
        }
        for (size_t listing = 0; listing < G_N_ELEMENTS(LISTINGS); listing++)
            if (sum->listings[listing])
                listing_sum_store(sum->listings[listing], sum->row);
        clear_row_sum(sum);
    }
}

void merge_finish(Merge *merge) {
    finish_rows(&merge->functions, merge->seconds);
    finish_rows(&merge->loops, merge->seconds);
    if (merge->stacks_differ)
        run_warn(merge->run,
                 "The ranks were not recorded with the same --stacks, so the run has no call stacks.");
    for (guint i = 0; i < merge->warnings->len; i++) {
        const WarningSum *sum = &g_array_index(merge->warnings, WarningSum, i);
        if (sum->count == merge->ranks && !sum->varies)
            run_warn(merge->run, "%s", sum->text);
        else if (sum->count == 1)
            run_warn(merge->run, "Rank %d: %s", sum->rank, sum->text);
        else
            run_warn(merge->run, "Rank %d, and %u more alike: %s", sum->rank, sum->count - 1, sum->text);
    }
}
