#include "query/list.h"

#include <string.h>

#include "base/search.h"
#include "base/sort.h"
#include "model/stated_limits.h"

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

typedef struct {
    ListRows rows;
    Writer *writer;
    guint next;
    guint end;
} PageCursor;

static void write_row(Writer *writer, const ListRows *rows, guint index) {
    write_object(writer, NULL);
    rows->write_row(writer, rows->state, index);
    write_object_end(writer);
}

static gboolean write_more(gpointer state, GError **error G_GNUC_UNUSED) {
    PageCursor *cursor = state;
    Writer *writer = cursor->writer;
    if (cursor->next < cursor->end) {
        write_row(writer, &cursor->rows, cursor->next++);
        return TRUE;
    }
    if (!writer_is_csv(writer)) {
        write_array_end(writer);
        write_number(writer, "total", cursor->rows.count);
        write_members(writer, cursor->rows.extra);
        write_object_end(writer);
    }
    return FALSE;
}

gboolean reply_page(Request *request, const ListQuery *query, const ListRows *rows) {
    request_keep(request, rows->extra, cJSON_Delete);
    Writer *writer =
        query->as_csv ? writer_new_csv(request->out, query->columns) : writer_new_json(request->out);
    PageCursor cursor = {*rows, request_keep(request, writer, writer_free), query->offset,
                         list_page_end(query, rows->count)};
    if (!query->as_csv) {
        write_object(writer, NULL);
        write_array(writer, "rows");
    } else if (!rows->is_flat) {
        writer_set_surveying(writer, TRUE);
        for (guint i = cursor.next; i < cursor.end; i++)
            write_row(writer, rows, i);
        writer_set_surveying(writer, FALSE);
    }
    g_autofree char *file_name = query->as_csv ? g_strconcat(rows->name, ".csv", NULL) : NULL;
    return reply_stream(request, query->as_csv ? TYPE_CSV : TYPE_JSON, file_name, write_more,
                        request_keep_copy(request, &cursor));
}

/* A row that passed the filters, with what it is sorted by. */
typedef struct {
    guint index;
    const char *text;
    double number;
} ListEntry;

typedef struct {
    ListRows all;
    GArray *entries;
} ChosenRows;

static int by_sort_field(gconstpointer a, gconstpointer b, gpointer query) {
    const ListEntry *left = a, *right = b;
    int direction = ((const ListQuery *)query)->descending ? -1 : 1;
    if (left->text && right->text)
        return direction > 0 ? strcasecmp(left->text, right->text) : strcasecmp(right->text, left->text);
    if (left->text || right->text)
        return left->text ? -1 : 1;
    double left_number = known_or(direction * left->number, INFINITY);
    double right_number = known_or(direction * right->number, INFINITY);
    return COMPARE(left_number, right_number);
}

/* The members by which rows are chosen. A list need not have them all. */
enum {
    PICK_SORTED,
    PICK_NAME,
    PICK_MODULE,
    PICK_LABEL,
    PICK_KIND,
    PICK_NUMBER,
    PICK_FILE,
    PICK_FIRST_LINE,
    PICK_LAST_LINE,
    PICK_COUNT,
};

static gboolean is_found(const Search *search, const PickedField *fields) {
    if (!search)
        return TRUE;
    gboolean is_loop = g_strcmp0(fields[PICK_KIND].text, "loop") == 0;
    SearchWords found =
        search_in_text(search, fields[PICK_NAME].text) | search_in_text(search, fields[PICK_LABEL].text) |
        (is_loop ? search_in_loop_place : search_in_place)(search, fields[PICK_FILE].text,
                                                           (int)known_or(fields[PICK_FIRST_LINE].number, 0),
                                                           (int)known_or(fields[PICK_LAST_LINE].number, 0));
    if (is_loop)
        found |= search_in_loop_number(search, (gint64)known_or(fields[PICK_NUMBER].number, -1));
    return search_is_met(search, found);
}

static gboolean choose_rows(const ListRows *rows, ListQuery *query, GArray *entries, GError **error) {
    PickedField fields[PICK_COUNT] = {{query->sort}, {"name"}, {"module"},     {"label"},    {"kind"},
                                      {"number"},    {"file"}, {"first_line"}, {"last_line"}};
    GStringChunk *texts = g_string_chunk_new(1 << 16);
    g_autoptr(Search) search = search_new(rows->was_searched ? NULL : query->search);
    g_autoptr(Writer) picker = writer_new_picker(fields, search ? PICK_COUNT : PICK_MODULE + 1, texts);
    const PickedField *sorted = &fields[PICK_SORTED];
    gboolean can_sort = TRUE;
    for (guint i = 0; can_sort && i < rows->count; i++) {
        write_row(picker, rows, i);
        can_sort = !query->sort || sorted->is_found;
        const char *module = fields[PICK_MODULE].text ? fields[PICK_MODULE].text : fields[PICK_NAME].text;
        if (is_found(search, fields) && (!query->module || g_strcmp0(module, query->module) == 0))
            g_array_append_vals(entries, &(ListEntry){i, sorted->text, sorted->number}, 1);
    }
    if (query->sort)
        g_array_sort_with_data(entries, by_sort_field, query);
    g_string_chunk_free(texts);
    return can_sort || fail(error, ERROR_INVALID, "This list has no field \"%s\" to sort by.", query->sort);
}

static void write_chosen_row(Writer *writer, gconstpointer state, guint index) {
    const ChosenRows *chosen = state;
    chosen->all.write_row(writer, chosen->all.state, g_array_index(chosen->entries, ListEntry, index).index);
}

/* `entries` is NULL if all rows are listed, in their own order. */
static gboolean load_chosen_page(const ListRows *rows, const GArray *entries, const ListQuery *query,
                                 GError **error) {
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = query->offset; i < list_page_end(query, entries ? entries->len : rows->count); i++)
        g_array_append_vals(indices, entries ? &g_array_index(entries, ListEntry, i).index : &i, 1);
    return rows->load_page(rows->state, indices, error);
}

gboolean reply_list(Request *request, const ListRows *rows, GError **error) {
    g_autoptr(cJSON) extra = rows->extra;
    ListQuery query;
    if (!list_query_parse(request, &query, error))
        return FALSE;
    ListRows page = *rows;
    GArray *entries = NULL;
    if (query.sort || query.search || query.module) {
        entries = g_array_new(FALSE, FALSE, sizeof(ListEntry));
        ChosenRows chosen = {*rows, request_keep(request, entries, g_array_unref)};
        if (!choose_rows(rows, &query, entries, error))
            return FALSE;
        page.count = entries->len;
        page.write_row = write_chosen_row;
        page.state = request_keep_copy(request, &chosen);
    }
    if (rows->load_page && !load_chosen_page(rows, entries, &query, error))
        return FALSE;
    page.extra = g_steal_pointer(&extra);
    return reply_page(request, &query, &page);
}

static void write_json_row(Writer *writer, gconstpointer objects, guint index) {
    write_members(writer, g_ptr_array_index((const GPtrArray *)objects, index));
}

gboolean reply_json_list(Request *request, cJSON *rows, cJSON *extra, const char *name, GError **error) {
    GPtrArray *objects = request_keep(request, g_ptr_array_new(), g_ptr_array_unref);
    for (cJSON *row = request_keep(request, rows, cJSON_Delete)->child; row; row = row->next)
        g_ptr_array_add(objects, row);
    return reply_list(request, &(ListRows){name, objects->len, write_json_row, objects, extra}, error);
}
