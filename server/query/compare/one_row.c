/* One compared row, opened: why it is one, its members, its loops, and loops side by side. */
#include "analysis/compare/selection.h"
#include "model/detail.h"
#include "model/join.h"
#include "query/compare/handlers.h"
#include "query/compare/load.h"
#include "query/compare/page.h"
#include "query/row_fields.h"

enum {
    MOST_MEMBERS = 100, /* in one column */
    MOST_LOOPS = 50,
};

typedef struct {
    guint position;
    guint entry;
    double value;
} Part;

gboolean find_compared_row(const Comparison *comparison, const char *key, guint *row, GError **error) {
    *row = pairing_find(comparison->pairing, key);
    return *row != NO_INDEX || fail(error, ERROR_NOT_FOUND,
                                    "This comparison has no such row. Keys change with the "
                                    "runs, the kind of row and the pairing.");
}

/* Returns the rows as an array. */
static cJSON *rows_to_json(const PageQuery *query, const GArray *rows, GError **error) {
    g_autoptr(ComparedRows) compared = compared_rows_new(query, rows, error);
    if (!compared)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Writer) writer = writer_new_json(text);
    write_array(writer, NULL);
    for (guint i = 0; i < rows->len; i++) {
        write_object(writer, NULL);
        write_compared_row(writer, compared, i);
        write_object_end(writer);
    }
    write_array_end(writer);
    return cJSON_Parse(text->str);
}

static cJSON *row_to_json(const Row *row) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Writer) writer = writer_new_json(text);
    write_object(writer, NULL);
    write_row_fields(writer, row);
    write_object_end(writer);
    return cJSON_Parse(text->str);
}

static void add_reasons(cJSON *object, guint reasons) {
    cJSON *list = cJSON_AddArrayToObject(object, "reasons");
    for (guint bit = 0; bit < REASON_COUNT; bit++)
        if (reasons >> bit & 1)
            cJSON_AddItemToArray(list, cJSON_CreateString(REASON_TEXTS[bit].explanation));
}

static int largest_first(gconstpointer a, gconstpointer b) {
    const Part *left = a, *right = b;
    return (left->value < right->value) - (left->value > right->value);
}

static GArray *column_parts(const Selection *selection, const Column *column) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (guint run = column->first; run < column->first + column->count; run++)
        for (guint i = selection->starts[run]; i < selection->starts[run + 1]; i++) {
            guint entry = g_array_index(selection->members, Member, i).entry;
            g_array_append_vals(
                parts, &(Part){run, entry, comparison_entry_value(selection->comparison, run, entry)}, 1);
        }
    g_array_sort(parts, largest_first);
    return parts;
}

static cJSON *member_to_json(const Comparison *comparison, const Run *run, const Part *part) {
    const Row *row = comparison_entry_row(comparison, run, part->entry);
    cJSON *member = row_to_json(row);
    char key[MEMBER_KEY_SIZE];
    member_key_write(row_member(row), key);
    json_add_number(member, "run", (double)run->id);
    json_add_text(member, "member", key);
    json_add_number(member, "compared_s", comparison->in_seconds ? part->value : MISSING);
    return member;
}

/* Appends the column's largest members to `list`, loading each of its runs once. */
static gboolean append_members(cJSON *list, const Selection *selection, Store *store, const Column *column,
                               const GArray *parts, GError **error) {
    cJSON *members[MOST_MEMBERS] = {NULL};
    guint count = MIN(parts->len, MOST_MEMBERS);
    gboolean loaded = TRUE;
    for (guint position = column->first; loaded && position < column->first + column->count; position++) {
        g_autoptr(Run) run = selection_load_run(selection, store, position, error);
        loaded = run != NULL;
        for (guint i = 0; loaded && i < count; i++)
            if (g_array_index(parts, Part, i).position == position)
                members[i] = member_to_json(selection->comparison, run, &g_array_index(parts, Part, i));
    }
    for (guint i = 0; i < count; i++)
        cJSON_AddItemToArray(list, members[i]);
    return loaded;
}

/* `largest` is the column's first member, or NULL. */
static gboolean append_side(cJSON *sides, Store *store, const cJSON *largest, GError **error) {
    cJSON *side = largest ? cJSON_Duplicate(largest, TRUE) : cJSON_CreateNull();
    cJSON_AddItemToArray(sides, side);
    if (!largest)
        return TRUE;
    char *parts[DETAIL_PART_COUNT] = {NULL};
    gint64 run_id = (gint64)cJSON_GetObjectItem(largest, "run")->valuedouble;
    gboolean loaded = store_load_details(store, run_id, json_get_text(largest, "key"), parts, error);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        cJSON_AddRawToObject(side, DETAIL_NAMES[part], parts[part] ? parts[part] : "[]");
        g_free(parts[part]);
    }
    return loaded;
}

static gboolean add_members(cJSON *object, const PageQuery *query, guint row, GError **error) {
    const Comparison *comparison = query->comparison;
    gboolean has_members = comparison->options.by != COMPARE_CATEGORIES || comparison->guessed_categories;
    g_autoptr(Selection) selection = selection_new(comparison, &row, has_members ? 1 : 0);
    cJSON *members = cJSON_AddArrayToObject(object, "members"),
          *counts = cJSON_AddArrayToObject(object, "member_counts");
    cJSON *sides = comparison->options.by == COMPARE_LOOPS ? cJSON_AddArrayToObject(object, "sides") : NULL;
    for (guint i = 0; i < comparison->columns->len; i++) {
        g_autoptr(GArray) parts = column_parts(selection, comparison_column(comparison, i));
        cJSON *list = cJSON_CreateArray();
        cJSON_AddItemToArray(members, list);
        cJSON_AddItemToArray(counts, json_number(parts->len));
        if (!append_members(list, selection, query->store, comparison_column(comparison, i), parts, error) ||
            (sides && !append_side(sides, query->store, list->child, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_loops(cJSON *object, const Request *request, const Comparison *functions,
                          GError **error) {
    guint loop_count = 0;
    for (guint run = 0; run < functions->runs->len; run++)
        loop_count += comparison_run(functions, run)->loop_count;
    if (!loop_count)
        return cJSON_AddArrayToObject(object, "loops") != NULL;
    CompareOptions options = functions->options;
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison = load_comparison(request, &options, error);
    if (!comparison)
        return FALSE;
    PageQuery query = {comparison,
                       request->store,
                       {.limit = MOST_LOOPS},
                       {ONLY_ALL, .function = json_get_text(object, "key")},
                       .metrics = request_param(request, "metrics")};
    guint total, located;
    g_autoptr(GArray) rows = compare_page_rows(&query, &total, &located, error);
    return rows && cJSON_AddItemToObject(object, "loops", rows_to_json(&query, rows, error));
}

gboolean query_compared_row(Request *request, GError **error) {
    CompareOptions options;
    guint row;
    if (!parse_compare_options(request, &options, error))
        return FALSE;
    g_autoptr(Comparison) comparison = load_comparison(request, &options, error);
    if (!comparison || !find_compared_row(comparison, request_param(request, "key"), &row, error))
        return FALSE;
    PageQuery query = {comparison, request->store, .metrics = request_param(request, "metrics")};
    g_autoptr(GArray) rows = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof row), &row, 1);
    g_autoptr(cJSON) list = rows_to_json(&query, rows, error);
    if (!list)
        return FALSE;
    g_autoptr(cJSON) object = cJSON_DetachItemFromArray(list, 0);
    add_reasons(object, comparison->pairing->rows[row].reasons);
    if (!add_members(object, &query, row, error) ||
        (options.by == COMPARE_FUNCTIONS && !add_loops(object, request, comparison, error)))
        return FALSE;
    return reply_json(request, g_steal_pointer(&object));
}
