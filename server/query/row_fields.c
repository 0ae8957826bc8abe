#include "query/row_fields.h"

static double positive_or_missing(gint64 value) {
    return value > 0 ? (double)value : MISSING;
}

static cJSON *regions_to_json(const Row *row) {
    if (!row->regions)
        return NULL;
    cJSON *regions = cJSON_CreateArray();
    for (guint i = 0; i < row_region_count(row); i++) {
        cJSON *region = json_append_object(regions);
        json_add_text(region, "file", row_region(row, i)->file);
        json_add_number(region, "first_line", positive_or_missing(row_region(row, i)->first_line));
        json_add_number(region, "last_line", positive_or_missing(row_region(row, i)->last_line));
    }
    return regions;
}

static void add_place_in_nest(ListWriter *writer, const Row *row) {
    list_add_number(writer, "function", row->function ? row->function->id : MISSING);
    list_add_text(writer, "function_key", row->function ? row->function->key : NULL);
    list_add_number(writer, "parent", row->parent ? row->parent->id : MISSING);
    list_add_text(writer, "parent_key", row->parent ? row->parent->key : NULL);
    list_add_text(writer, "level", LEVEL_NAMES[row->level]);
    list_add_text(writer, "nesting", row->kind == ROW_LOOP ? NESTING_NAMES[row->nesting] : NULL);
    list_add_text(writer, "bottlenecks", row->bottlenecks);
}

void list_add_row_fields_as(ListWriter *writer, const Row *row, const char *kind, RowKind shape) {
    list_add_text(writer, "kind", kind);
    list_add_number(writer, "id", positive_or_missing(row->id));
    list_add_text(writer, "key", row->key);
    list_add_number(writer, "number", row->number == NO_NUMBER ? MISSING : (double)row->number);
    list_add_text(writer, "name", row->name);
    list_add_text(writer, "module", row->module);
    list_add_text(writer, "file", row->place.file);
    list_add_number(writer, "first_line", positive_or_missing(row->place.first_line));
    list_add_number(writer, "last_line", positive_or_missing(row->place.last_line));
    for (MetricId metric = 0; metric < row_metric_count(shape); metric++)
        list_add_number(writer, METRICS[metric].key, row_get(row, metric));
    if (shape == ROW_LOOP)
        add_place_in_nest(writer, row);
    list_add_json(writer, "regions", regions_to_json(row));
    list_add_json(writer, "categories", row->categories ? categories_to_json(row->categories) : NULL);
    list_add_text(writer, "compile_options", row->compile_options);
}

const char *row_kind_name(const Row *row) {
    return row->kind == ROW_LOOP ? "loop" : "function";
}

void list_add_row_fields(ListWriter *writer, const Row *row) {
    list_add_row_fields_as(writer, row, row_kind_name(row), row->kind);
}

/* Written as a list of one and read back, so that the fields are named in one place. */
cJSON *row_to_json(const Row *row) {
    ListWriter *writer = list_writer_new(&(ListQuery){0});
    list_begin_row(writer);
    list_add_row_fields(writer, row);
    g_autoptr(GBytes) text = list_writer_finish(writer, 1, NULL);
    g_autoptr(cJSON) list = cJSON_ParseWithLength(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    return cJSON_DetachItemFromArray(cJSON_GetObjectItemCaseSensitive(list, "rows"), 0);
}

static cJSON *texts_to_json(const GPtrArray *texts) {
    return texts->len ? cJSON_CreateStringArray((const char *const *)texts->pdata, (int)texts->len)
                      : cJSON_CreateArray();
}

cJSON *run_summary_to_json(const Run *run) {
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "id", (double)run->id);
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            json_add_text(object, field->key, RUN_TEXT(run, field));
        else
            json_add_number(object, field->key, RUN_NUMBER(run, field));
    }
    json_add_number(object, "report", positive_or_missing(run->report_id));
    json_add_number(object, "report_runs", run->report_runs);
    json_add_text(object, "imported_at", run->imported_at);
    json_add_text(object, "deleted_at", run->deleted_at);
    cJSON_AddBoolToObject(object, "profiled_inferred", run->profiled_inferred);
    json_add_number(object, "function_count", run->function_count);
    json_add_number(object, "loop_count", run->loop_count);
    cJSON_AddItemToObjectCS(object, "tags", texts_to_json(run->tags));
    cJSON_AddItemToObjectCS(object, "warnings", texts_to_json(run->warnings));
    cJSON_AddItemToObjectCS(object, "categories", categories_to_json(run->categories));
    return object;
}
