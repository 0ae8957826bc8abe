#include "analysis/browse/order.h"

#include <string.h>

#include "base/error.h"
#include "base/sort.h"
#include "model/limit.h"

static const char *const FIELD_KEYS[] = {
    [BY_ID] = "id",
    [BY_TOTAL_COVERAGE] = "total_coverage",
    [BY_TOTAL_TIME] = "total_time_s",
    [BY_TOTAL_AMOUNT] = "total_amount",
    [BY_NUMBER] = "number",
    [BY_FIRST_LINE] = "first_line",
    [BY_LAST_LINE] = "last_line",
    [BY_FUNCTION] = "function",
    [BY_PARENT] = "parent",
    [BY_KEY] = "key",
    [BY_NAME] = "name",
    [BY_MODULE] = "module",
    [BY_FILE] = "file",
    [BY_LEVEL] = "level",
    [BY_NESTING] = "nesting",
    [BY_CATEGORIES] = "categories",
    [BY_COMPILE_OPTIONS] = "compile_options",
    [BY_BOTTLENECKS] = "bottlenecks",
    [BY_LIMIT] = "limit",
};

gboolean row_order_parse(const char *key, gboolean descending, RowOrder *order, GError **error) {
    *order = (RowOrder){BY_METRIC, metric_by_key(key), descending};
    for (SortField field = BY_ID; field < G_N_ELEMENTS(FIELD_KEYS); field++)
        if (strcmp(key, FIELD_KEYS[field]) == 0)
            order->field = field;
    if (order->field == BY_METRIC && order->metric == METRIC_NONE)
        return fail(error, ERROR_INVALID,
                    "Rows cannot be sorted by \"%s\". Use a field such as name or time_s.", key);
    return TRUE;
}

double row_heat(const Row *row) {
    double own = known_or(row_get(row, METRIC_SELF_COVERAGE), row_get(row, METRIC_SELF_TIME));
    return known_or(row_get(row, METRIC_COVERAGE), known_or(row_get(row, METRIC_TIME), own));
}

static double number_of(const Row *row, RowOrder order) {
    switch (order.field) {
    case BY_HEAT:
        return row_heat(row);
    case BY_METRIC:
        return row_get(row, order.metric);
    case BY_TOTAL_COVERAGE:
        return row->total_coverage;
    case BY_TOTAL_TIME:
        return row->total_time_s;
    case BY_TOTAL_AMOUNT:
        return row->total_amount;
    case BY_NUMBER:
        return number_or_missing(row->number);
    case BY_FIRST_LINE:
    case BY_FILE:
        return positive_or_missing(row->place.first_line);
    case BY_LAST_LINE:
        return positive_or_missing(row->place.last_line);
    case BY_FUNCTION:
        return row->function ? row->function->id : MISSING;
    case BY_PARENT:
        return row->parent ? row->parent->id : MISSING;
    case BY_ID:
        return row->id;
    case BY_LIMIT: /* the hottest first, whichever way the words go */
        return order.descending ? row_heat(row) : -row_heat(row);
    case BY_NAME: /* a function's loops share its name */
        return row->kind == ROW_LOOP ? (double)row->number : 0;
    default:
        return 0;
    }
}

static const char *text_of(const Row *row, SortField field) {
    switch (field) {
    case BY_KEY:
        return row->key;
    case BY_NAME:
        return row->name;
    case BY_MODULE:
        return row->module;
    case BY_FILE:
        return row->place.file;
    case BY_LEVEL:
        return LEVEL_NAMES[row->level];
    case BY_NESTING:
        return NESTING_NAMES[row->nesting];
    case BY_CATEGORIES:
        return row->categories ? category_at(row->categories, 0)->name : NULL;
    case BY_COMPILE_OPTIONS:
        return row->compile_options;
    case BY_BOTTLENECKS:
        return row->bottlenecks;
    case BY_LIMIT:
        return LIMIT_NAMES[row->limit];
    default:
        return NULL;
    }
}

/* What a row is sorted by, read once. */
typedef struct {
    const char *text;
    double number; /* negated when descending; infinite when missing */
    Row *row;
} Sortable;

typedef struct {
    const Sortable *sortables;
    gboolean descending;
} Sorting;

static inline int compare_positions(gconstpointer a, gconstpointer b, gpointer data) {
    const Sorting *sorting = data;
    const Sortable *left = &sorting->sortables[*(const guint *)a],
                   *right = &sorting->sortables[*(const guint *)b];
    if (left->text != right->text) {
        if (!left->text || !right->text)
            return left->text ? -1 : 1;
        int order = strcasecmp(left->text, right->text);
        if (order != 0)
            return (order < 0) != sorting->descending ? -1 : 1;
    }
    if (left->number != right->number)
        return left->number < right->number ? -1 : 1;
    return left < right ? -1 : 1;
}

void sort_rows(Row **rows, guint count, guint needed, RowOrder order) {
    if (count < 2 || needed == 0)
        return;
    g_autofree Sortable *sortables = g_new(Sortable, count);
    g_autofree guint *positions = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        double number = number_of(rows[i], order);
        sortables[i] = (Sortable){text_of(rows[i], order.field),
                                  known_or(order.descending ? -number : number, INFINITY), rows[i]};
        positions[i] = i;
    }
    sort_first(positions, count, needed, compare_positions, &(Sorting){sortables, order.descending});
    for (guint i = 0; i < count; i++)
        rows[i] = sortables[positions[i]].row;
}
