#include "store/columns.h"

#include <string.h>

#include "base/writer.h"

static char *join_metric_keys(MetricId count) {
    GString *columns = g_string_new("");
    for (MetricId metric = 0; metric < count; metric++)
        g_string_append_printf(columns, ", %s", METRICS[metric].key);
    return g_string_free(columns, FALSE);
}

const char *metric_columns(RowKind kind) {
    g_autofree char *columns = join_metric_keys(row_metric_count(kind));
    return g_intern_string(columns);
}

const char *run_field_columns(void) {
#define TEXT(field) ", " #field
#define NUMBER(field) ", " #field
    return
#include "model/run_fields.def"
        ;
#undef TEXT
#undef NUMBER
}

char *marks_for(const char *columns) {
    GString *marks = g_string_new("?");
    for (const char *comma = strchr(columns, ','); comma; comma = strchr(comma + 1, ','))
        g_string_append(marks, ", ?");
    return g_string_free(marks, FALSE);
}

typedef void (*WriteColumn)(Writer *writer, gconstpointer value);

static char *to_column(WriteColumn write, gconstpointer value) {
    if (!value)
        return NULL;
    GString *json = g_string_new(NULL);
    g_autoptr(Writer) writer = writer_new_json(json);
    write(writer, value);
    return g_string_free(json, FALSE);
}

static void write_text_list(Writer *writer, gconstpointer value) {
    const GPtrArray *texts = value;
    write_texts(writer, NULL, (const char *const *)texts->pdata, NULL, texts->len);
}

static void write_shares(Writer *writer, gconstpointer value) {
    categories_write(value, writer, NULL, write_exact_number);
}

static void write_region_list(Writer *writer, gconstpointer value) {
    const GArray *regions = value;
    write_array(writer, NULL);
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        write_array(writer, NULL);
        write_text(writer, NULL, region->file);
        write_number(writer, NULL, region->first_line);
        write_number(writer, NULL, region->last_line);
        write_array_end(writer);
    }
    write_array_end(writer);
}

static void write_time_list(Writer *writer, gconstpointer value) {
    row_write_thread_times(value, writer, NULL);
}

char *texts_to_column(const GPtrArray *texts) {
    return to_column(write_text_list, texts);
}

char *categories_to_column(const Categories *categories) {
    return to_column(write_shares, categories);
}

char *regions_to_column(const Row *row) {
    return to_column(write_region_list, row->regions);
}

char *thread_times_to_column(const Row *row) {
    return to_column(write_time_list, row->thread_times ? row : NULL);
}

static cJSON *parse_column(const char *column) {
    return column && strcmp(column, "[]") != 0 ? cJSON_Parse(column) : NULL;
}

void texts_from_column(Run *run, GPtrArray *texts, const char *column) {
    g_autoptr(cJSON) list = parse_column(column);
    const cJSON *item;
    cJSON_ArrayForEach(item, list) {
        const char *text = run_text(run, cJSON_GetStringValue(item));
        if (text)
            g_ptr_array_add(texts, (gpointer)text);
    }
}

Categories *categories_from_column(const char *column) {
    g_autoptr(cJSON) object = parse_column(column);
    return categories_from_json(object);
}

void regions_from_column(Run *run, Row *row, const char *column) {
    g_autoptr(cJSON) list = parse_column(column);
    const cJSON *item;
    cJSON_ArrayForEach(item, list) {
        if (cJSON_GetArraySize(item) != 3)
            continue;
        const cJSON *file = item->child, *first = file->next, *last = first->next;
        if (!row->regions)
            row->regions = g_array_new(FALSE, FALSE, sizeof(Region));
        Region region = {run_text(run, cJSON_GetStringValue(file)), first->valueint, last->valueint};
        g_array_append_val(row->regions, region);
    }
}

void thread_times_from_column(const Run *run, Row *row, const char *column) {
    g_autoptr(cJSON) list = parse_column(column);
    const cJSON *pair;
    cJSON_ArrayForEach(pair, list) {
        if (cJSON_GetArraySize(pair) == 2 && (guint)pair->child->valueint < run->thread_list->len)
            row_add_thread_time(row, (guint)pair->child->valueint, pair->child->next->valuedouble);
    }
}
