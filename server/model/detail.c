#include "model/detail.h"

const char *const DETAIL_NAMES[] = {"source", "assembly", "advice", "callers", "remarks"};

static void add_position(cJSON *item, const char *file, int line) {
    json_add_text(item, "file", file && *file ? file : NULL);
    json_add_number(item, "line", positive_or_missing(line));
}

static void add_line(cJSON *item, const char *file, int line, const char *text, double samples) {
    add_position(item, file, line);
    json_add_text(item, "text", text);
    json_add_number(item, "samples", samples);
}

void detail_add_source_line(cJSON *source, const char *file, int line, const char *text, double samples) {
    add_line(json_append_object(source), file, line, text, samples);
}

cJSON *detail_add_instruction(cJSON *assembly, const char *address, const char *file, int line,
                              const char *text, double samples) {
    cJSON *item = json_append_object(assembly);
    json_add_text(item, "address", address);
    add_line(item, file, line, text, samples);
    return item;
}

static void append_text(cJSON *instruction, const char *list, const char *text) {
    cJSON *texts = json_get(instruction, list);
    cJSON_AddItemToArray(texts ? texts : cJSON_AddArrayToObject(instruction, list), cJSON_CreateString(text));
}

void detail_add_role(cJSON *instruction, const char *role) {
    append_text(instruction, "roles", role);
}

void detail_add_inlined_at(cJSON *instruction, const char *place) {
    append_text(instruction, "inlined_at", place);
}

void detail_add_advice(cJSON *advice, const char *kind, const char *title, const char *text) {
    cJSON *item = json_append_object(advice);
    json_add_text(item, "kind", kind);
    json_add_text(item, "title", title);
    json_add_text(item, "text", text);
}

cJSON *detail_add_call_chain(cJSON *callers, double percent) {
    cJSON *chain = json_append_object(callers);
    json_add_number(chain, "percent", percent);
    cJSON_AddArrayToObject(chain, "frames");
    return chain;
}

void detail_add_frame(cJSON *chain, const char *name, const char *module, const char *file, int line) {
    cJSON *frame = json_append_object(json_get(chain, "frames"));
    json_add_text(frame, "name", name);
    json_add_text(frame, "module", module);
    add_position(frame, file, line);
}

void detail_add_remark(cJSON *remarks, const char *file, int line, const char *kind, const char *topic,
                       const char *text) {
    cJSON *item = json_append_object(remarks);
    add_position(item, file, line);
    json_add_text(item, "kind", kind);
    json_add_text(item, "topic", topic);
    json_add_text(item, "text", text);
}

/* Before GLib 2.84, interning a string races with its last release in another thread. */
static GMutex shared_texts;

void row_clear_details(Row *row) {
    if (!row->details)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared_texts);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        g_clear_pointer(&row->details[part], g_ref_string_release);
    g_clear_pointer(&row->details, g_free);
}

void row_set_detail_text(Row *row, DetailPart part, const char *json) {
    if (!row->details)
        row->details = g_new0(char *, DETAIL_PART_COUNT);
    g_autofree char *valid = json ? g_utf8_make_valid(json, -1) : NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared_texts);
    g_clear_pointer(&row->details[part], g_ref_string_release);
    row->details[part] = valid ? g_ref_string_new_intern(valid) : NULL;
}

void row_set_detail(Row *row, DetailPart part, const cJSON *list) {
    if (!list || !list->child)
        return;
    g_autofree char *json = cJSON_PrintUnformatted(list);
    row_set_detail_text(row, part, json);
}

const char *row_detail(const Row *row, DetailPart part) {
    return row->details ? row->details[part] : NULL;
}
