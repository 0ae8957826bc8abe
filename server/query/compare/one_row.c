/* One compared row, opened: why it is one, its members, its loops, and loops side by side. */
#include "analysis/compare/selection.h"
#include "base/sort.h"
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

static void write_reasons(Writer *writer, guint reasons) {
    write_array(writer, "reasons");
    for (guint bit = 0; bit < REASON_COUNT; bit++)
        if (reasons >> bit & 1)
            write_text(writer, NULL, REASON_TEXTS[bit].explanation);
    write_array_end(writer);
}

DEFINE_FALLING_ORDER(largest_first, Part, value)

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

static void write_member(Writer *writer, const Comparison *comparison, const Run *run, const Part *part) {
    const Row *row = comparison_entry_row(comparison, run, part->entry);
    char key[MEMBER_KEY_SIZE];
    member_key_write(row_member(row), key);
    write_row_fields(writer, row);
    write_number(writer, "run", (double)run->id);
    write_text(writer, "member", key);
    write_number(writer, "compared_s", comparison->in_seconds ? part->value : MISSING);
    if (comparison->in_counts)
        write_number(writer, "compared_amount", part->value);
}

static char *member_text(const Comparison *comparison, const Run *run, const Part *part) {
    GString *text = g_string_new(NULL);
    g_autoptr(Writer) writer = writer_new_json(text);
    write_object(writer, NULL);
    write_member(writer, comparison, run, part);
    write_object_end(writer);
    return g_string_free(text, FALSE);
}

/* Writes the column's largest members. They are written run by run and put in order afterwards, so that each
 * run is loaded once, and one at a time. */
static gboolean write_largest(Writer *writer, const Selection *selection, Store *store, const Column *column,
                              const GArray *parts, GError **error) {
    guint count = MIN(parts->len, MOST_MEMBERS);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(texts, (int)count);
    for (guint position = column->first; position < column->first + column->count; position++) {
        g_autoptr(Run) run = selection_load_run(selection, store, position, error);
        if (!run)
            return FALSE;
        for (guint i = 0; i < count; i++)
            if (g_array_index(parts, Part, i).position == position)
                texts->pdata[i] = member_text(selection->comparison, run, &g_array_index(parts, Part, i));
    }
    write_array(writer, NULL);
    for (guint i = 0; i < count; i++)
        write_raw(writer, NULL, texts->pdata[i]);
    write_array_end(writer);
    return TRUE;
}

/* Compared loops come with their runs' rows. */
static gboolean write_side(Writer *writer, const PageQuery *query, const GArray *parts, GError **error) {
    if (!parts->len) {
        write_text(writer, NULL, NULL);
        return TRUE;
    }
    const Part *largest = &g_array_index(parts, Part, 0);
    const Run *run = comparison_run(query->comparison, largest->position);
    char *details[DETAIL_PART_COUNT] = {NULL};
    gboolean loaded =
        store_load_details(query->store, run->id, run_loop(run, largest->entry)->key, details, error);
    write_object(writer, NULL);
    write_member(writer, query->comparison, run, largest);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        write_raw(writer, DETAIL_NAMES[part], details[part] ? details[part] : "[]");
        g_free(details[part]);
    }
    write_object_end(writer);
    return loaded;
}

static gboolean write_row_members(Writer *writer, const PageQuery *query, guint row, GError **error) {
    const Comparison *comparison = query->comparison;
    gboolean has_members = comparison->options.by != COMPARE_CATEGORIES || comparison->guessed_categories;
    g_autoptr(Selection) selection = selection_new(comparison, &row, has_members ? 1 : 0);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    write_array(writer, "members");
    for (guint i = 0; i < comparison->columns->len; i++) {
        g_ptr_array_add(parts, column_parts(selection, comparison_column(comparison, i)));
        if (!write_largest(writer, selection, query->store, comparison_column(comparison, i), parts->pdata[i],
                           error))
            return FALSE;
    }
    write_array_end(writer);
    write_array(writer, "member_counts");
    for (guint i = 0; i < parts->len; i++)
        write_number(writer, NULL, ((const GArray *)parts->pdata[i])->len);
    write_array_end(writer);
    if (comparison->options.by != COMPARE_LOOPS)
        return TRUE;
    write_array(writer, "sides");
    for (guint i = 0; i < parts->len; i++)
        if (!write_side(writer, query, parts->pdata[i], error))
            return FALSE;
    write_array_end(writer);
    return TRUE;
}

static gboolean write_loops(Writer *writer, const Request *request, const Comparison *functions, guint row,
                            GError **error) {
    guint loop_count = 0, total, located;
    for (guint run = 0; run < functions->runs->len; run++)
        loop_count += comparison_run(functions, run)->loop_count;
    if (!loop_count) {
        write_raw(writer, "loops", "[]");
        return TRUE;
    }
    g_autoptr(Comparison) comparison = load_loop_comparison(request, functions, FALSE, error);
    char key[PAIRED_KEY_SIZE];
    paired_key_write(functions->pairing->rows[row].key, key);
    PageQuery query = {comparison,
                       request->store,
                       {.limit = MOST_LOOPS},
                       {ONLY_ALL, .function = key},
                       .metrics = request_param(request, "metrics")};
    g_autoptr(GArray) rows = comparison ? compare_page_rows(&query, &total, &located, error) : NULL;
    g_autoptr(ComparedRows) compared = rows ? compared_rows_new(&query, rows, error) : NULL;
    if (!compared)
        return FALSE;
    write_array(writer, "loops");
    for (guint i = 0; i < rows->len; i++) {
        write_object(writer, NULL);
        write_compared_row(writer, compared, i);
        write_object_end(writer);
    }
    write_array_end(writer);
    return TRUE;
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
    g_autoptr(ComparedRows) compared = compared_rows_new(&query, rows, error);
    if (!compared)
        return FALSE;
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_compared_row(writer, compared, 0);
    write_reasons(writer, comparison->pairing->rows[row].reasons);
    if (!write_row_members(writer, &query, row, error) ||
        (options.by == COMPARE_FUNCTIONS && (!write_loops(writer, request, comparison, row, error) ||
                                             !write_compared_calls(writer, request, comparison, row, error))))
        return FALSE;
    write_object_end(writer);
    return TRUE;
}
