#include "import/run_file_rows.h"

#include "base/error.h"
#include "model/detail.h"

static int get_line(const cJSON *object, const char *key) {
    return (int)known_or(json_get_number(object, key), 0);
}

static Region get_region(const cJSON *object, Run *run) {
    return (Region){run_text(run, json_get_text(object, "file")), get_line(object, "first_line"),
                    get_line(object, "last_line")};
}

static void copy_call_chain(const cJSON *item, cJSON *callers) {
    cJSON *chain = detail_add_call_chain(callers, json_get_number(item, "percent"));
    const cJSON *frame;
    FOR_EACH(frame, item, "frames") {
        detail_add_frame(chain, json_get_text(frame, "name"), json_get_text(frame, "module"),
                         json_get_text(frame, "file"), get_line(frame, "line"));
    }
}

/* Rebuilt, not copied, so that every member is there and no other. */
static void copy_detail_item(const cJSON *item, DetailPart part, cJSON *list) {
    const char *file = json_get_text(item, "file"), *text = json_get_text(item, "text");
    double samples = json_get_number(item, "samples");
    if (part == DETAIL_SOURCE)
        detail_add_source_line(list, file, get_line(item, "line"), text, samples);
    else if (part == DETAIL_ASSEMBLY)
        detail_add_instruction(list, json_get_text(item, "address"), file, get_line(item, "line"), text,
                               samples);
    else if (part == DETAIL_ADVICE)
        detail_add_advice(list, json_get_text(item, "kind"), json_get_text(item, "title"), text);
    else
        copy_call_chain(item, list);
}

static void read_details(const cJSON *object, Row *row) {
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        g_autoptr(cJSON) list = cJSON_CreateArray();
        const cJSON *item;
        FOR_EACH(item, object, DETAIL_NAMES[part]) {
            copy_detail_item(item, part, list);
        }
        row_set_detail(row, part, list);
    }
}

static void read_row(const cJSON *object, Run *run, Row *row) {
    row->number = (gint64)known_or(json_get_number(object, "number"), NO_NUMBER);
    row->link_name = run_text(run, json_get_text(object, "link_name"));
    row->compile_options = run_text(run, json_get_text(object, "compile_options"));
    row->bottlenecks = run_text(run, json_get_text(object, "bottlenecks"));
    row->categories = categories_from_json(cJSON_GetObjectItemCaseSensitive(object, "categories"));
    const cJSON *item;
    cJSON_ArrayForEach(item, object) {
        if (cJSON_IsNumber(item))
            row_set(row, metric_by_key(item->string), item->valuedouble);
    }
    FOR_EACH(item, object, "regions") {
        row_add_region(row, get_region(item, run));
    }
    Region place = get_region(object, run);
    if (place.file || !row->place.file)
        row->place = place;
    FOR_EACH(item, object, "thread_times") {
        row_add_thread_time(row, (guint)item->child->valuedouble, item->child->next->valuedouble);
    }
    read_details(object, row);
}

static const char *list_name(const Row *row) {
    return row->kind == ROW_LOOP ? "loops" : "functions";
}

static gboolean note_id(const cJSON *object, Row *row, GHashTable *by_id, GError **error) {
    double id = json_get_number(object, "id");
    if (!is_known(id) || g_hash_table_insert(by_id, GINT_TO_POINTER((int)id), row))
        return TRUE;
    return fail(error, ERROR_MALFORMED, "%s[%u] has the id %.0f, as an earlier row does.", list_name(row),
                row->id - 1, id);
}

/* Sets `found` to the row whose id the member `key` of the loop at `position` holds, if it has one. */
static gboolean follow_id(const cJSON *object, guint position, const char *key, GHashTable *by_id,
                          Row **found, GError **error) {
    double id = json_get_number(object, key);
    *found = is_known(id) ? g_hash_table_lookup(by_id, GINT_TO_POINTER((int)id)) : NULL;
    if (*found || !is_known(id))
        return TRUE;
    return fail(error, ERROR_MALFORMED, "loops[%u].%s is %.0f, an id that the run does not have.", position,
                key, id);
}

static gboolean read_loop(const cJSON *object, Run *run, GHashTable *functions, GHashTable *loops,
                          GError **error) {
    Row *function;
    if (!follow_id(object, run->loops->len, "function", functions, &function, error))
        return FALSE;
    Row *loop = run_add_loop(run, function, json_get_text(object, "module"), NO_NUMBER);
    if (json_get_text(object, "name"))
        loop->name = run_text(run, json_get_text(object, "name"));
    loop->level = (guint8)level_by_name(json_get_text(object, "level"));
    loop->nesting = (guint8)nesting_by_name(json_get_text(object, "nesting"));
    read_row(object, run, loop);
    return note_id(object, loop, loops, error);
}

static gboolean link_parents(const cJSON *object, Run *run, GHashTable *loops, GError **error) {
    guint position = 0;
    const cJSON *item;
    FOR_EACH(item, object, "loops") {
        Row *loop = run_loop(run, position);
        if (!follow_id(item, position, "parent", loops, &loop->parent, error))
            return FALSE;
        if (loop->parent && !json_get_text(item, "nesting"))
            return fail(error, ERROR_MALFORMED, "loops[%u] has a parent, so it needs a \"nesting\".",
                        position);
        position++;
    }
    return TRUE;
}

gboolean run_file_read_rows(const cJSON *object, Run *run, GError **error) {
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    const cJSON *item;
    FOR_EACH(item, object, "functions") {
        if (!json_get_text(item, "name"))
            return fail(error, ERROR_MALFORMED, "functions[%u] has no name.", run->functions->len);
        Row *function = run_add_function(run, json_get_text(item, "module"), json_get_text(item, "name"));
        read_row(item, run, function);
        if (!note_id(item, function, functions, error))
            return FALSE;
    }
    FOR_EACH(item, object, "loops") {
        if (!read_loop(item, run, functions, loops, error))
            return FALSE;
    }
    return link_parents(object, run, loops, error);
}
