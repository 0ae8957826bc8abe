#include "store/columns.h"

#include <string.h>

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

/* Closes a list whose every item was followed by a comma. */
static char *close_list(GString *list, char bracket) {
    if (list->str[list->len - 1] == ',')
        g_string_truncate(list, list->len - 1);
    return g_string_free(g_string_append_c(list, bracket), FALSE);
}

char *texts_to_column(const GPtrArray *texts) {
    GString *list = g_string_new("[");
    for (guint i = 0; i < texts->len; i++) {
        json_append_text(list, g_ptr_array_index(texts, i));
        g_string_append_c(list, ',');
    }
    return close_list(list, ']');
}

char *categories_to_column(const Categories *categories) {
    if (!categories)
        return NULL;
    GString *object = g_string_new("{");
    for (guint i = 0; i < categories->len; i++) {
        const CategoryShare *share = &g_array_index(categories, CategoryShare, i);
        json_append_text(object, share->name);
        json_append_exact_number(g_string_append_c(object, ':'), share->percent);
        g_string_append_c(object, ',');
    }
    return close_list(object, '}');
}

char *regions_to_column(const Row *row) {
    if (!row->regions)
        return NULL;
    GString *list = g_string_new("[");
    for (guint i = 0; i < row->regions->len; i++) {
        const Region *region = row_region(row, i);
        json_append_text(g_string_append_c(list, '['), region->file);
        g_string_append_printf(list, ",%d,%d],", region->first_line, region->last_line);
    }
    return close_list(list, ']');
}

char *thread_times_to_column(const Row *row) {
    if (!row->thread_times)
        return NULL;
    GString *list = g_string_new("[");
    for (guint i = 0; i < row->thread_times->len; i++) {
        const ThreadTime *entry = &g_array_index(row->thread_times, ThreadTime, i);
        g_string_append_printf(list, "[%u,", entry->thread);
        json_append_exact_number(list, entry->time_s);
        g_string_append(list, "],");
    }
    return close_list(list, ']');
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
