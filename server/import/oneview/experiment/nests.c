/* The true nesting, from each function's hierarchy file. It lists every loop; those without samples are added
 * only where they hold one that has some. */
#include "import/oneview/experiment/profile_table.h"
#include "import/oneview/experiment/static_files.h"
#include "import/oneview/text/cells.h"

static gint64 loop_number(const cJSON *node) {
    return node->string && node->string[0] == '_' ? profile_id(node->string + 1) : NO_NUMBER;
}

static int line_of(const cJSON *number) {
    return cJSON_IsNumber(number) && number->valuedouble > 0 ? number->valueint : 0;
}

static void add_regions(Run *run, Row *loop, const cJSON *node) {
    const cJSON *source;
    cJSON_ArrayForEach(source, cJSON_GetObjectItemCaseSensitive(node, "src_regions")) {
        const char *path = json_get_text(source, "path");
        const char *file = run_text(run, path ? base_name(path) : NULL);
        const cJSON *lines;
        cJSON_ArrayForEach(lines, cJSON_GetObjectItemCaseSensitive(source, "regions")) {
            row_add_region(loop, (Region){file, line_of(cJSON_GetArrayItem(lines, 0)),
                                          line_of(cJSON_GetArrayItem(lines, 1))});
        }
    }
}

static Row *add_unsampled(RunReading *reading, Row *function, const cJSON *node) {
    Row *loop = run_add_loop(reading->run, function, NULL, loop_number(node));
    row_set(loop, METRIC_SELF_COVERAGE, 0);
    row_set(loop, METRIC_SELF_TIME, 0);
    row_set(loop, METRIC_SELF_MAX_TIME, 0);
    row_set(loop, METRIC_COVERAGE_DEVIATION, 0);
    row_set(loop, METRIC_TIME_DEVIATION, 0);
    add_regions(reading->run, loop, node);
    g_hash_table_insert(reading->loops, loop_key(loop->module, loop->number), loop);
    return loop;
}

/* `src` spans the loop's regions in its own file, and is what ONE View's pages call the loop. */
static void set_place(Run *run, Row *loop, const cJSON *node) {
    const char *source = json_get_text(node, "src");
    Region place = source ? cell_region(source, run) : (Region){NULL};
    if (place.file && place.first_line > 0)
        loop->place = place;
}

/* Places the loops under `node`, and appends to `placed` those that lie directly in it. */
// NOLINTNEXTLINE(misc-no-recursion): the literal reader bounds the depth
static void place_loops(RunReading *reading, Row *function, const cJSON *node, GHashTable *seen,
                        GPtrArray *placed) {
    const cJSON *child;
    cJSON_ArrayForEach(child, node) {
        if (loop_number(child) == NO_NUMBER)
            continue;
        char *key = loop_key(function->module, loop_number(child));
        Row *loop = g_hash_table_lookup(reading->loops, key);
        gboolean is_own =
            !loop || loop->function == function || (!loop->function && loop->name == function->name);
        if (!is_own)
            g_free(key);
        if (!is_own || !g_hash_table_add(seen, key))
            continue;
        g_autoptr(GPtrArray) inner = g_ptr_array_new();
        place_loops(reading, function, child, seen, inner);
        if (!loop && inner->len == 0)
            continue;
        loop = loop ? loop : add_unsampled(reading, function, child);
        loop->function = function;
        loop->nesting = NESTING_KNOWN;
        set_place(reading->run, loop, child);
        for (guint i = 0; i < inner->len; i++)
            ((Row *)g_ptr_array_index(inner, i))->parent = loop;
        g_ptr_array_add(placed, loop);
    }
}

/* Returns the names of the functions that have loops. The run keeps one copy of each text. */
static GHashTable *names_with_loops(const Run *run) {
    GHashTable *names = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->loops->len; i++)
        g_hash_table_add(names, (gpointer)run_loop(run, i)->name);
    return names;
}

/* An outer loop's inclusive maximum and mean add up its inner loops' own, which fell on different threads. */
static void drop_summed_figures(const Run *run) {
    for (guint i = 0; i < run->loops->len; i++) {
        Row *parent = run_loop(run, i)->parent;
        if (parent && run_loop(run, i)->thread_times) {
            row_set(parent, METRIC_MAX_TIME, MISSING);
            row_set(parent, METRIC_MEAN_TIME, MISSING);
        }
    }
}

static void warn_of_unplaced_loops(Run *run) {
    guint count = 0;
    for (guint i = 0; i < run->loops->len; i++)
        count += run_loop(run, i)->nesting == NESTING_UNKNOWN;
    if (count > 0)
        run_warn(run,
                 "How %u of the %u loops nest is not known. That is in the experiment's hierarchy/ files and "
                 "in its HTML folder.",
                 count, run->loops->len);
}

void read_nests(RunReading *reading) {
    static const char *const ENDINGS[] = {".json", ".lua", NULL};
    Run *run = reading->run;
    g_autoptr(GHashTable) names = names_with_loops(run);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->functions->len; i++) {
        Row *function = run_function(run, i);
        if (!g_hash_table_contains(names, function->name))
            continue;
        g_autoptr(cJSON) tree =
            optional_literal(reading, static_file(reading->experiment, function, "hierarchy", ENDINGS));
        const cJSON *loops =
            cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(tree, "__fct"), "loops");
        g_autoptr(GPtrArray) outermost = g_ptr_array_new();
        place_loops(reading, function, loops, seen, outermost);
    }
    drop_summed_figures(run);
    warn_of_unplaced_loops(run);
}
