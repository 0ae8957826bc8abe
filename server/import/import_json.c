#include "import/import.h"

gboolean import_was_stored_before(const Import *import) {
    for (guint i = 0; i < import->reports->len; i++)
        if (!((Report *)g_ptr_array_index(import->reports, i))->already_stored)
            return FALSE;
    return TRUE;
}

static void add_runs(cJSON *runs, const Report *report) {
    for (guint i = 0; i < report->runs->len; i++) {
        const Run *run = g_ptr_array_index(report->runs, i);
        cJSON *object = json_append_object(runs);
        json_add_number(object, "id", (double)run->id);
        json_add_text(object, "name", run->name);
        json_add_number(object, "report", (double)run->report_id);
        cJSON_AddBoolToObject(object, "already_stored", report->already_stored);
    }
}

cJSON *import_to_json(const Import *import) {
    cJSON *body = cJSON_CreateObject();
    cJSON *runs = cJSON_AddArrayToObject(body, "runs");
    for (guint i = 0; i < import->reports->len; i++)
        add_runs(runs, g_ptr_array_index(import->reports, i));
    cJSON *warnings = cJSON_AddArrayToObject(body, "warnings");
    for (guint i = 0; i < import->warnings->len; i++)
        cJSON_AddItemToArray(warnings, cJSON_CreateString(g_ptr_array_index(import->warnings, i)));
    cJSON *failures = cJSON_AddArrayToObject(body, "failures");
    for (guint i = 0; i < import->failures->len; i++) {
        const Failure *failure = g_ptr_array_index(import->failures, i);
        cJSON *object = json_append_object(failures);
        json_add_text(object, "path", failure->path);
        json_add_text(object, "message", failure->error->message);
    }
    return body;
}
