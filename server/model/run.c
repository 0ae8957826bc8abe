#include "model/run.h"

#include <string.h>

#include "model/stacks.h"

const RunField RUN_FIELDS[] = {
#define TEXT(field) {#field, TRUE, offsetof(Run, field)},
#define NUMBER(field) {#field, FALSE, offsetof(Run, field)},
#include "model/run_fields.def"
#undef TEXT
#undef NUMBER
    {NULL, FALSE, 0},
};

const RunField *run_field(const char *key) {
    const RunField *field = RUN_FIELDS;
    while (!g_str_equal(field->key, key))
        field++;
    return field;
}

static void thread_free(gpointer data) {
    Thread *thread = data;
    g_clear_pointer(&thread->categories, g_array_unref);
    g_free(thread);
}

Run *run_new(void) {
    Run *run = g_atomic_rc_box_new0(Run);
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        if (!field->is_text)
            RUN_NUMBER(run, field) = MISSING;
    run->tags = g_ptr_array_new();
    run->warnings = g_ptr_array_new();
    run->functions = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    run->loops = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    run->thread_list = g_ptr_array_new_with_free_func(thread_free);
    run->texts = g_string_chunk_new(1024);
    id_map_init(&run->text_hashes, 0);
    run->shared_texts = g_ptr_array_new();
    return run;
}

Run *run_ref(Run *run) {
    return g_atomic_rc_box_acquire(run);
}

static void run_clear(gpointer data) {
    Run *run = data;
    g_ptr_array_unref(run->tags);
    g_ptr_array_unref(run->warnings);
    g_ptr_array_unref(run->functions);
    g_ptr_array_unref(run->loops);
    g_ptr_array_unref(run->thread_list);
    g_clear_pointer(&run->categories, g_array_unref);
    g_clear_pointer(&run->call_stacks, stacks_unref);
    g_string_chunk_free(run->texts);
    id_map_clear(&run->text_hashes);
    g_ptr_array_unref(run->shared_texts);
}

void run_unref(Run *run) {
    g_atomic_rc_box_release_full(run, run_clear);
}

static const char *keep_text(Run *run, const char *text) {
    if (g_utf8_validate(text, -1, NULL))
        return g_string_chunk_insert(run->texts, text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(run->texts, valid);
}

const char *run_text(Run *run, const char *text) {
    if (!text || !*text)
        return NULL;
    guint index = id_map_add(&run->text_hashes, hash_text(text));
    if (index == run->shared_texts->len)
        g_ptr_array_add(run->shared_texts, (gpointer)keep_text(run, text));
    return run->shared_texts->pdata[index];
}

void run_copy_fields(Run *run, const Run *from) {
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            RUN_TEXT(run, field) = run_text(run, RUN_TEXT(from, field));
        else
            RUN_NUMBER(run, field) = RUN_NUMBER(from, field);
    }
}

static Row *add_row(Run *run, GPtrArray *rows, RowKind kind, const char *module) {
    Row *row = row_new(kind, rows->len + 1);
    const char *kept = run_text(run, module);
    row->module = kept ? kept : "";
    g_ptr_array_add(rows, row);
    return row;
}

Row *run_add_function(Run *run, const char *module, const char *name) {
    Row *function = add_row(run, run->functions, ROW_FUNCTION, module);
    /* Function names hardly repeat, so they skip the table of shared texts. */
    function->name = name && *name ? keep_text(run, name) : "";
    run->function_count = run->functions->len;
    return function;
}

Row *run_add_loop(Run *run, Row *function, const char *module, gint64 number) {
    Row *loop =
        add_row(run, run->loops, ROW_LOOP, function && !(module && *module) ? function->module : module);
    loop->function = function;
    loop->name = function ? function->name : NULL;
    loop->number = number;
    run->loop_count = run->loops->len;
    return loop;
}

void run_copy_regions(Run *run, Row *row, const Row *from) {
    for (guint i = 0; i < row_region_count(from); i++) {
        Region region = *row_region(from, i);
        region.file = run_text(run, region.file);
        row_add_region(row, region);
    }
}

Thread *run_add_thread(Run *run, const char *node, const char *process, const char *name) {
    Thread *thread = g_new(Thread, 1);
    *thread = (Thread){run_text(run, node), run_text(run, process), run_text(run, name), NO_NUMBER,
                       .time_s = MISSING};
    g_ptr_array_add(run->thread_list, thread);
    return thread;
}

void run_warn(Run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *kept = run_text(run, message);
    if (kept && !g_ptr_array_find(run->warnings, kept, NULL))
        g_ptr_array_add(run->warnings, (gpointer)kept);
}

Row *run_find_row(const Run *run, const char *key) {
    const GPtrArray *rows = key[0] == 'l' ? run->loops : run->functions;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        if (strcmp(row->key, key) == 0)
            return row;
    }
    return NULL;
}

double run_most_thread_time(const Run *run) {
    double most = 0;
    for (guint i = 0; i < run->thread_list->len; i++)
        most = fmax(most, run_thread(run, i)->time_s);
    return most;
}

/* Below zero for a thread that is out of the running. */
static double work_if_tied(const Thread *thread, double most_time) {
    const double near_tie = 0.03;
    return thread->time_s >= (1 - near_tie) * most_time ? fmax(thread->time_s - thread->waiting_s, 0)
                                                        : -most_time;
}

int run_longest_thread(const Run *run) {
    /* Of threads that work this much alike the first is taken, so that a few samples do not change the
     * choice. */
    const double alike = 0.0025;
    double most_time = run_most_thread_time(run), most_work = 0;
    for (guint i = 0; i < run->thread_list->len; i++)
        most_work = fmax(most_work, work_if_tied(run_thread(run, i), most_time));
    for (guint i = 0; most_time > 0 && i < run->thread_list->len; i++)
        if (work_if_tied(run_thread(run, i), most_time) >= most_work - alike * most_time)
            return (int)i;
    return NO_NUMBER;
}

double run_row_seconds(const Run *run, const Row *row, MetricId coverage) {
    double given = row_get(row, coverage == METRIC_COVERAGE ? METRIC_TIME : METRIC_SELF_TIME);
    return known_or(row_get(row, coverage) / 100 * run->profiled_s, given);
}

guint loop_depth(const Row *loop) {
    guint depth = 0;
    while ((loop = loop->parent))
        depth++;
    return depth;
}

static int deeper_first(gconstpointer a, gconstpointer b) {
    return (int)loop_depth(*(Row *const *)b) - (int)loop_depth(*(Row *const *)a);
}

GPtrArray *run_loops_inner_first(const Run *run) {
    GPtrArray *loops = g_ptr_array_sized_new(run->loops->len);
    g_ptr_array_extend(loops, run->loops, NULL, NULL);
    g_ptr_array_sort(loops, deeper_first);
    return loops;
}

gboolean run_lists_its_loops(const Run *run) {
    gboolean any_in_function = FALSE;
    for (guint i = 0; i < run->loops->len; i++) {
        if (run_loop(run, i)->nesting == NESTING_UNKNOWN && run->discarded_loops > 0)
            return FALSE;
        any_in_function |= run_loop(run, i)->function != NULL;
    }
    return any_in_function;
}
