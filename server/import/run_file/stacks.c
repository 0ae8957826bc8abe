#include "import/run_file/stacks.h"

#include <string.h>

#include "base/containers.h"
#include "base/error.h"
#include "model/stated_limits.h"

enum {
    RECORDS_PER_TEXT = 64
};

const char *const STACKS_LIST_KEYS[] = {
    [LIST_OF_ROUTINES] = "source_functions", [LIST_OF_SITES] = "sites", [LIST_OF_CALLS] = "calls"};

/* From positions in the file's lists to indexes of the stacks, which hold equal entries once. */
typedef struct {
    Stacks *stacks;
    GArray *routines, *sites, *nodes; /* guint */
    CheckElement check;
    gpointer check_data;
    StacksList list; /* being read */
} StacksReading;

static void note_index(GArray *indexes, guint index) {
    g_array_append_val(indexes, index);
}

/* NO_INDEX, which stacks_finish refuses, for a position that the list does not have. */
static guint index_at(const GArray *indexes, double position) {
    return position >= 0 && position < indexes->len ? g_array_index(indexes, guint, (guint)position)
                                                    : NO_INDEX;
}

static void add_routine(StacksReading *reading, const cJSON *item) {
    Routine routine = {json_get_text(item, "module"),    json_get_text(item, "name"),
                       json_get_text(item, "file"),      json_get_count(item, "line"),
                       json_get_flag(item, "borrowed"),  json_get_text(item, "text"),
                       json_get_count(item, "text_line")};
    note_index(reading->routines, stacks_routine(reading->stacks, routine));
}

static void add_site(StacksReading *reading, const cJSON *item) {
    CallSite site = {index_at(reading->routines, json_get_number(item, "source_function")),
                     json_get_text(item, "file"),
                     json_get_count(item, "line"),
                     (guint)json_get_count(item, "function"),
                     (guint)json_get_count(item, "loop"),
                     json_get_flag(item, "inlined")};
    note_index(reading->sites, stacks_site(reading->stacks, site));
}

static void add_call(StacksReading *reading, const cJSON *item) {
    stacks_add_call(reading->stacks,
                    (CallEdge){index_at(reading->sites, json_get_number(item, "site")),
                               index_at(reading->routines, json_get_number(item, "callee")),
                               json_get_number(item, "count"), json_get_number(item, "value"),
                               json_get_flag(item, "recursive")});
}

static gboolean read_element(const cJSON *element, guint position, gpointer data, GError **error) {
    static void (*const ADD[])(StacksReading *, const cJSON *) = {
        [LIST_OF_ROUTINES] = add_routine, [LIST_OF_SITES] = add_site, [LIST_OF_CALLS] = add_call};
    StacksReading *reading = data;
    if (!reading->check(reading->check_data, element, reading->list, position, error))
        return FALSE;
    ADD[reading->list](reading, element);
    return stacks_check_size(reading->stacks, error);
}

static gboolean read_objects(Outline *outline, const cJSON *object, StacksReading *reading, GError **error) {
    for (reading->list = 0; reading->list < STACKS_LIST_COUNT; reading->list++) {
        const cJSON *list = json_get(object, STACKS_LIST_KEYS[reading->list]);
        if (outline_length(list) > LIMIT_STACK_NODES)
            return fail(error, ERROR_LIMIT, "call_stacks.%s is past the call tree limit of %d.", list->string,
                        LIMIT_STACK_NODES);
        if (!outline_visit(outline, list, read_element, reading, error))
            return FALSE;
    }
    return TRUE;
}

static void add_node(StacksReading *reading, const double *numbers) {
    guint parent = index_at(reading->nodes, numbers[0]), site = index_at(reading->sites, numbers[1]);
    /* Two bad positions would otherwise make the root again. */
    note_index(reading->nodes, stacks_node(reading->stacks, parent, MIN(site, NO_INDEX - 1)));
}

static void add_value(StacksReading *reading, const double *numbers) {
    guint thread = numbers[1] < 0 ? NO_THREAD : (guint)fmin(numbers[1], NO_THREAD - 1);
    stacks_add_at(reading->stacks, index_at(reading->nodes, numbers[0]), thread, numbers[2]);
}

static gboolean read_records(const cJSON *object, const char *key, guint width, StacksReading *reading,
                             void (*add)(StacksReading *, const double *), GError **error) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(object, key)) {
        for (char *at = item->valuestring; at[strspn(at, " ")];) {
            double numbers[3];
            for (guint i = 0; i < width; i++) {
                const char *start = at;
                numbers[i] = g_ascii_strtod(start, &at);
                if (at == start || !isfinite(numbers[i]))
                    return fail(error, ERROR_MALFORMED, "call_stacks.%s must hold numbers, %u to a record.",
                                key, width);
            }
            add(reading, numbers);
            if (!stacks_check_size(reading->stacks, error))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean read_call_stacks(Outline *outline, const cJSON *object, Run *run, CheckElement check,
                          gpointer check_data, GError **error) {
    static const char *const KINDS[] = {STACKS_SOURCE, STACKS_SYMBOLS, STACKS_INLINING, STACKS_EDGES, NULL};
    if (!cJSON_IsObject(object))
        return TRUE;
    if (!run->stacks || !g_strv_contains(KINDS, run->stacks))
        return fail(
            error, ERROR_MALFORMED,
            "stacks must be \"source\", \"symbols\", \"inlining\" or \"edges\" in a run with call_stacks.");
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(guint));
    StacksReading reading = {run_begin_stacks(run, run->stacks), routines, sites, nodes, check, check_data};
    reading.stacks->whole = json_get_number(object, "whole");
    double value_s = json_get_number(object, "value_s");
    reading.stacks->value_s = value_s > 0 ? value_s : MISSING;
    note_index(nodes, ROOT_NODE);
    return read_objects(outline, object, &reading, error) &&
           read_records(object, "nodes", 2, &reading, add_node, error) &&
           read_records(object, "values", 3, &reading, add_value, error);
}

static void write_known_text(Writer *writer, const char *key, const char *text) {
    if (text && *text)
        write_text(writer, key, text);
}

static void write_count(Writer *writer, const char *key, double count) {
    if (count > 0)
        write_exact_number(writer, key, count);
}

static void write_routine(Writer *writer, gconstpointer item) {
    const Routine *routine = item;
    write_known_text(writer, "name", routine->name);
    write_known_text(writer, "module", routine->module);
    write_known_text(writer, "file", routine->file);
    write_count(writer, "line", routine->line);
    if (routine->is_borrowed)
        write_flag(writer, "borrowed", TRUE);
    write_count(writer, "text_line", routine->text_line);
    write_known_text(writer, "text", routine->text);
}

static void write_site(Writer *writer, gconstpointer item) {
    const CallSite *site = item;
    write_exact_number(writer, "source_function", site->routine);
    write_known_text(writer, "file", site->file);
    write_count(writer, "line", site->line);
    write_count(writer, "function", site->function);
    write_count(writer, "loop", site->loop);
    if (site->is_inlined)
        write_flag(writer, "inlined", TRUE);
}

static void write_call(Writer *writer, gconstpointer item) {
    const CallEdge *call = item;
    write_exact_number(writer, "site", call->site);
    write_exact_number(writer, "callee", call->callee);
    write_exact_number(writer, "count", call->count);
    write_exact_number(writer, "value", call->value);
    if (call->is_recursive)
        write_flag(writer, "recursive", TRUE);
}

static void write_objects(Writer *writer, const char *key, GArray *items,
                          void (*write)(Writer *, gconstpointer)) {
    write_line_break(writer);
    write_array(writer, key);
    for (guint i = 0; i < items->len; i++) {
        write_line_break(writer);
        write_object(writer, NULL);
        write(writer, array_element(items, i));
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void append_node(GString *text, gconstpointer item) {
    const StackNode *node = item;
    g_string_append_printf(text, "%u %u", node->parent, node->site);
}

static void append_value(GString *text, gconstpointer item) {
    const StackValue *value = item;
    g_string_append_printf(text, "%u %d ", value->node, value->thread == NO_THREAD ? -1 : (int)value->thread);
    json_append_exact_number(text, value->value);
}

static void write_records(Writer *writer, const char *key, GArray *records, guint first,
                          void (*append)(GString *, gconstpointer)) {
    g_autoptr(GString) text = g_string_new(NULL);
    write_line_break(writer);
    write_array(writer, key);
    for (guint i = first; i < records->len; i++) {
        append(g_string_append(text, text->len ? "  " : ""), array_element(records, i));
        if ((i + 1) % RECORDS_PER_TEXT == 0 || i + 1 == records->len) {
            write_line_break(writer);
            write_text(writer, NULL, text->str);
            g_string_truncate(text, 0);
        }
    }
    write_array_end(writer);
}

void write_call_stacks(Writer *writer, const Stacks *stacks) {
    write_line_break(writer);
    write_object(writer, "call_stacks");
    write_exact_number(writer, "whole", stacks->whole);
    write_exact_number(writer, "value_s", stacks->value_s);
    write_objects(writer, "source_functions", stacks->routines, write_routine);
    write_objects(writer, "sites", stacks->sites, write_site);
    write_records(writer, "nodes", stacks->nodes, 1, append_node);
    write_records(writer, "values", stacks->values, 0, append_value);
    write_objects(writer, "calls", stacks->calls, write_call);
    write_object_end(writer);
}
