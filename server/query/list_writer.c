#include <string.h>

#include "base/csv_writer.h"
#include "query/list.h"

/* Exactly one of `json` and `csv` is set. */
struct ListWriter {
    GString *json;
    CsvWriter *csv;
    guint rows;
};

ListWriter *list_writer_new(const ListQuery *query) {
    ListWriter *writer = g_new0(ListWriter, 1);
    if (query->as_csv)
        writer->csv = csv_writer_new(query->columns);
    else
        writer->json = g_string_append(g_string_sized_new(1 << 16), "{\"rows\":[");
    return writer;
}

gboolean list_writer_is_csv(const ListWriter *writer) {
    return writer->csv != NULL;
}

void list_begin_row(ListWriter *writer) {
    if (writer->csv)
        csv_begin_row(writer->csv);
    else
        g_string_append(writer->json, writer->rows > 0 ? "},{" : "{");
    writer->rows++;
}

/* Keys are the program's own words, and need no escaping. */
static GString *begin_member(ListWriter *writer, const char *key) {
    GString *json = writer->json;
    if (json->str[json->len - 1] != '{')
        g_string_append_c(json, ',');
    gsize start = json->len, length = strlen(key);
    char *at = g_string_set_size(json, start + length + strlen("\"\":"))->str + start;
    *at++ = '"';
    at = mempcpy(at, key, length);
    *at++ = '"';
    *at = ':';
    return json;
}

static void append_number_or_null(GString *json, double number) {
    if (isfinite(number))
        json_append_number(json, number);
    else
        g_string_append_len(json, "null", 4);
}

void list_add_text(ListWriter *writer, const char *key, const char *text) {
    if (writer->csv)
        csv_add_text(writer->csv, key, NULL, text);
    else
        json_append_text(begin_member(writer, key), text);
}

void list_add_number(ListWriter *writer, const char *key, double number) {
    if (writer->csv)
        csv_add_number(writer->csv, key, NULL, number);
    else
        append_number_or_null(begin_member(writer, key), number);
}

void list_add_flag(ListWriter *writer, const char *key, gboolean flag) {
    const char *word = flag ? "true" : "false";
    if (writer->csv)
        csv_add_text(writer->csv, key, NULL, word);
    else
        g_string_append(begin_member(writer, key), word);
}

void list_add_numbers(ListWriter *writer, const char *key, const double *numbers, const char *const *labels,
                      guint count) {
    if (writer->csv) {
        for (guint i = 0; i < count; i++)
            csv_add_number(writer->csv, key, labels[i], numbers[i]);
        return;
    }
    GString *json = g_string_append_c(begin_member(writer, key), '[');
    for (guint i = 0; i < count; i++)
        append_number_or_null(i > 0 ? g_string_append_c(json, ',') : json, numbers[i]);
    g_string_append_c(json, ']');
}

static void add_value(ListWriter *writer, const char *key, const cJSON *value) {
    if (!value || cJSON_IsNull(value) || cJSON_IsString(value)) {
        list_add_text(writer, key, cJSON_GetStringValue(value));
    } else if (cJSON_IsNumber(value) || (cJSON_IsRaw(value) && !strchr("[{\"", value->valuestring[0]))) {
        list_add_number(writer, key, value->valuedouble);
    } else {
        g_autofree char *text = cJSON_PrintUnformatted(value);
        if (writer->csv)
            csv_add_text(writer->csv, key, NULL, text);
        else
            g_string_append(begin_member(writer, key), text);
    }
}

void list_add_json(ListWriter *writer, const char *key, cJSON *value) {
    add_value(writer, key, value);
    cJSON_Delete(value);
}

void list_add_object(ListWriter *writer, const cJSON *object) {
    list_begin_row(writer);
    for (const cJSON *member = object->child; member; member = member->next)
        add_value(writer, member->string, member);
}

GBytes *list_writer_finish(ListWriter *writer, guint total, cJSON *extra) {
    g_autoptr(cJSON) owned_extra = extra;
    g_autofree ListWriter *owned_writer = writer;
    if (owned_writer->csv)
        return csv_writer_finish(writer->csv);
    g_string_append(writer->json, writer->rows > 0 ? "}]" : "]");
    list_add_number(writer, "total", total);
    for (const cJSON *member = owned_extra ? owned_extra->child : NULL; member; member = member->next)
        add_value(writer, member->string, member);
    return g_string_free_to_bytes(g_string_append_c(writer->json, '}'));
}
