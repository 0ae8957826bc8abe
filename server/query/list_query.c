#include <string.h>

#include "analysis/browse/filter.h"
#include "model/stated_limits.h"
#include "query/list.h"
#include "query/params.h"

enum {
    DEFAULT_PAGE_ROWS = 200
};

gboolean list_query_parse(const Request *request, ListQuery *query, GError **error) {
    static const char *const FORMATS[] = {"json", "csv", NULL};
    guint format = 0;
    if (!param_choice(request, "format", FORMATS, &format, error))
        return FALSE;
    const char *sort = request_param(request, "sort");
    gboolean as_csv = format == 1, descending = sort && sort[0] == '-';
    *query = (ListQuery){
        .limit = as_csv ? G_MAXINT : DEFAULT_PAGE_ROWS,
        .sort = descending ? sort + 1 : sort,
        .descending = descending,
        .search = request_param(request, "q"),
        .module = request_param(request, "module"),
        .columns = request_param(request, "columns"),
        .as_csv = as_csv,
    };
    return param_integer(request, "offset", 0, G_MAXINT, &query->offset, error) &&
           param_integer(request, "limit", 0, as_csv ? G_MAXINT : LIMIT_PAGE_ROWS, &query->limit, error);
}

guint list_page_end(const ListQuery *query, guint total) {
    return MIN(total, query->offset + query->limit);
}

gboolean list_matches(const char *text, const char *search) {
    return !search || text_matches(text, search);
}

gboolean reply_list(Request *request, ListWriter *writer, guint total, cJSON *extra, const char *name) {
    gboolean as_csv = list_writer_is_csv(writer);
    g_autofree char *file_name = as_csv ? g_strconcat(name, ".csv", NULL) : NULL;
    return reply_bytes(request, 200, as_csv ? "text/csv; charset=utf-8" : "application/json", file_name,
                       list_writer_finish(writer, total, extra));
}

static int by_member(gconstpointer a, gconstpointer b, gpointer data) {
    const ListQuery *query = data;
    const cJSON *left = *(cJSON *const *)a, *right = *(cJSON *const *)b;
    int direction = query->descending ? -1 : 1;
    const char *left_text = json_get_text(left, query->sort), *right_text = json_get_text(right, query->sort);
    if (left_text && right_text)
        return query->descending ? strcasecmp(right_text, left_text) : strcasecmp(left_text, right_text);
    if (left_text || right_text)
        return left_text ? -1 : 1;
    double left_number = known_or(direction * json_get_number(left, query->sort), INFINITY);
    double right_number = known_or(direction * json_get_number(right, query->sort), INFINITY);
    return (left_number > right_number) - (left_number < right_number);
}

gboolean reply_json_list(Request *request, cJSON *rows, cJSON *extra, const char *name, GError **error) {
    g_autoptr(cJSON) owned_rows = rows;
    g_autoptr(cJSON) owned_extra = extra;
    ListQuery query;
    if (!list_query_parse(request, &query, error))
        return FALSE;
    if (query.sort && rows->child && !cJSON_GetObjectItemCaseSensitive(rows->child, query.sort))
        return fail(error, ERROR_INVALID, "This list has no field \"%s\" to sort by.", query.sort);

    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (cJSON *row = owned_rows->child; row; row = row->next) {
        const char *module = json_get_text(row, "module");
        if (list_matches(json_get_text(row, "name"), query.search) &&
            (!query.module || g_strcmp0(module ? module : json_get_text(row, "name"), query.module) == 0))
            g_ptr_array_add(kept, row);
    }
    if (query.sort)
        g_ptr_array_sort_with_data(kept, by_member, &query);
    ListWriter *writer = list_writer_new(&query);
    for (guint i = query.offset; i < list_page_end(&query, kept->len); i++)
        list_add_object(writer, g_ptr_array_index(kept, i));
    return reply_list(request, writer, kept->len, g_steal_pointer(&owned_extra), name);
}
