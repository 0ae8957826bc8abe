#include "store/history.h"

#include "analysis/compare/setup.h"
#include "analysis/series/history.h"
#include "query/compare/load.h"
#include "query/list.h"
#include "query/series/handlers.h"

/* A page's runs and those around them. */
typedef struct {
    History history;
    guint older; /* runs of the whole history before the first of these */
    guint total;
    gboolean from_oldest; /* the order of the list */
    const char *unit;
} HistoryStretch;

/* One function on its way through the points, a comparison's worth at a time. */
typedef struct {
    Store *store;
    CompareOptions options;
    const Run *anchor;
    const Row *function;
    HistoryPoint *next, *end;
    cJSON *identity; /* from the first batch */
} Trace;

static cJSON *identity_to_json(const Trace *trace, const Followed *followed) {
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "name", followed->name);
    json_add_text(object, "module", followed->module);
    json_add_number(object, "run", (double)trace->anchor->id);
    json_add_text(object, "key", trace->function->key);
    json_add_text(object, "basis", BASIS_NAMES[trace->options.basis]);
    return object;
}

static gboolean trace_batch(Trace *trace, GError **error) {
    g_autoptr(Comparison) comparison = comparison_new(&trace->options);
    HistoryPoint *point_of[LIMIT_RUNS_PER_COMPARISON] = {NULL};
    if (!comparison_add_stored(comparison, trace->store, trace->anchor->id, FALSE, error))
        return FALSE;
    for (; trace->next < trace->end && comparison->runs->len < LIMIT_RUNS_PER_COMPARISON; trace->next++) {
        const Run *run = trace->next->run;
        gboolean has_total = is_known(trace->next->time_s);
        trace->next->time_s = MISSING;
        point_of[comparison->runs->len] = trace->next;
        gboolean has_such_rows =
            trace->function->is_by_source ? run->stacks != NULL : run->function_count > 0;
        if (has_such_rows && has_total &&
            !comparison_add_stored(comparison, trace->store, run->id, FALSE, error))
            return FALSE;
    }
    if (!comparison_compute_stored(comparison, trace->store, error))
        return FALSE;
    if (comparison_run(comparison, 0)->revision != trace->anchor->revision)
        return fail(error, ERROR_CHANGED, "A run changed while its history was being read. Try again.");
    /* A line has one basis: that which its first batch decided on. */
    trace->options.basis = comparison->options.basis;
    Followed followed = follow_function(comparison, trace->function);
    for (guint column = 1; column < comparison->columns->len; column++)
        measure_followed(comparison, &followed, column, point_of[column]);
    if (!trace->identity)
        trace->identity = identity_to_json(trace, &followed);
    return TRUE;
}

/* Gives the points the times of the function that `reference` names. Returns what it is, for the caller to
 * free. */
static cJSON *trace_function(Request *request, const char *reference, HistoryPoint *points, guint count,
                             GError **error) {
    guint basis = BASIS_SHARE;
    g_auto(GStrv) parts = g_strsplit(reference, ":", 2);
    if (!parts[1]) {
        fail(error, ERROR_INVALID,
             "function must be a run's id and the key of one of its functions: RUN:KEY.");
        return NULL;
    }
    g_autoptr(Run) anchor = param_choice(request, "basis", BASIS_NAMES, &basis, error)
                                ? load_run_by_text(request, parts[0], LOAD_ROWS, error)
                                : NULL;
    if (!anchor)
        return NULL;
    gboolean by_source = anchor->stacks && parts[1][0] == 's';
    const Run *rows = by_source ? load_source_view(request, anchor, error) : anchor;
    if (!rows)
        return NULL;
    Trace trace = {request->store, DEFAULT_COMPARE_OPTIONS, rows, run_find_row(rows, parts[1]),
                   points,         points + count};
    trace.options.functions = by_source ? FUNCTIONS_SOURCE : FUNCTIONS_SYMBOLS;
    trace.options.basis = basis;
    if (!trace.function || trace.function->kind != ROW_FUNCTION) {
        fail(error, ERROR_NOT_FOUND, "Run %s has no function with the key \"%s\".", parts[0], parts[1]);
        return NULL;
    }
    do {
        if (!trace_batch(&trace, error)) {
            cJSON_Delete(trace.identity);
            return NULL;
        }
    } while (trace.next < trace.end);
    return trace.identity;
}

/* Counts must not pass for seconds. */
static void add_figure(Writer *writer, const HistoryStretch *stretch, const char *key,
                       const char *counted_key, double figure) {
    gboolean in_seconds = g_str_equal(stretch->unit, "s");
    write_number(writer, key, in_seconds ? figure : MISSING);
    if (!in_seconds)
        write_number(writer, counted_key, figure);
}

static void add_change(Writer *writer, const HistoryStretch *stretch, guint index) {
    const History *history = &stretch->history;
    Step step = step_at(history, index);
    const HistoryPoint *previous = step.previous;
    g_autofree char *differences =
        previous ? setup_differences(previous->run, history->points[index].run,
                                     SETUP_BUILD | SETUP_MACHINE | SETUP_LAUNCH | SETUP_THREADS)
                 : NULL;
    write_number(writer, "previous", previous ? (double)previous->run->id : MISSING);
    add_figure(writer, stretch, "delta_s", "delta_amount", step.delta_s);
    write_number(writer, "change_percent",
                 previous ? ratio_of(100 * step.delta_s, previous->time_s) : MISSING);
    write_text(writer, "step", !step.found ? NULL : step.delta_s > 0 ? "slower" : "faster");
    write_flag(writer, "confirmed", step.confirmed);
    write_text(writer, "differs_in", differences);
}

static guint index_of_listed(const HistoryStretch *stretch, guint listed) {
    return (stretch->from_oldest ? listed : stretch->total - 1 - listed) - stretch->older;
}

static void add_row(Writer *writer, gconstpointer state, guint listed) {
    const HistoryStretch *stretch = state;
    guint index = index_of_listed(stretch, listed);
    const Run *run = stretch->history.points[index].run;
    write_number(writer, "id", (double)run->id);
    write_number(writer, "number", stretch->older + index + 1);
    write_text(writer, "name", run->name);
    write_text(writer, "date", run->date ? run->date : run->imported_at);
    write_flag(writer, "dated", run->date != NULL);
    write_text(writer, "commit_id", run->commit_id);
    write_text(writer, "branch", run->branch);
    write_number(writer, "threads", run->threads);
    write_number(writer, "profiled_s", run->profiled_s);
    write_number(writer, "wall_s", run->wall_s);
    add_figure(writer, stretch, "time_s", "amount", stretch->history.points[index].time_s);
    add_figure(writer, stretch, "level_s", "level_amount", level_at(&stretch->history, index));
    add_change(writer, stretch, index);
}

static cJSON *drift_to_json(const HistoryStretch *stretch, const ListQuery *query) {
    guint end = list_page_end(query, stretch->total);
    if (end <= query->offset)
        return cJSON_CreateNull();
    guint a = index_of_listed(stretch, query->offset), b = index_of_listed(stretch, end - 1);
    Drift drift = drift_between(&stretch->history, MIN(a, b), MAX(a, b) + 1);
    if (!is_known(drift.from_s))
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    gboolean in_seconds = g_str_equal(stretch->unit, "s");
    json_add_number(object, in_seconds ? "from_s" : "from_amount", drift.from_s);
    json_add_number(object, in_seconds ? "to_s" : "to_amount", drift.to_s);
    return object;
}

/* Returns the units (texts of the runs) that the page's runs have: seconds first, then the latest first. */
static GPtrArray *units_of(const HistoryPage *page) {
    enum {
        MOST_UNITS = 20
    };
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; i < page->runs->len; i++) {
        const char *unit = unit_of_total(page->runs->pdata[i]);
        gboolean is_time = g_strcmp0(unit, "s") == 0;
        if (unit && (is_time || units->len < MOST_UNITS) &&
            !g_ptr_array_find_with_equal_func(units, unit, g_str_equal, NULL))
            g_ptr_array_insert(units, is_time ? 0 : -1, (gpointer)unit);
    }
    return units;
}

/* Takes `function`, which may be NULL. */
static cJSON *page_to_json(const HistoryPage *page, const HistoryStretch *stretch, const ListQuery *query,
                           cJSON *function) {
    cJSON *object = cJSON_CreateObject();
    json_add_texts(object, "branches", page->branches);
    g_autoptr(GPtrArray) units = units_of(page);
    json_add_texts(object, "units", units);
    json_add_text(object, "unit", stretch->unit);
    json_add_number(object, "offset", query->offset);
    json_add_number(object, "limit", query->limit);
    cJSON_AddItemToObject(object, "function", function ? function : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "drift", drift_to_json(stretch, query));
    return object;
}

static gboolean reply_history(Request *request, const HistoryPage *page, const ListQuery *query,
                              gboolean from_oldest, GError **error) {
    guint count = page->runs->len;
    g_autoptr(GPtrArray) units = units_of(page);
    const char *unit = request_param(request, "unit") ?: units->len ? units->pdata[0] : "s";
    HistoryPoint *points = request_keep(request, g_new(HistoryPoint, count), g_free);
    for (guint i = 0; i < count; i++) {
        const Run *run = g_ptr_array_index(page->runs, count - 1 - i);
        points[i] =
            (HistoryPoint){run, g_strcmp0(unit_of_total(run), unit) == 0 ? total_of(run) : MISSING, MISSING};
    }
    const char *reference = request_param(request, "function");
    cJSON *function = reference ? trace_function(request, reference, points, count, error) : NULL;
    if (reference && !function)
        return FALSE;
    HistoryStretch stretch = {
        {points, count}, page->total - page->skipped - count, page->total, from_oldest, unit};
    ListRows rows = {"history",
                     page->total,
                     add_row,
                     request_keep_copy(request, &stretch),
                     page_to_json(page, &stretch, query, function),
                     .is_flat = TRUE};
    return reply_page(request, query, &rows);
}

gboolean query_history(Request *request, GError **error) {
    ListQuery query;
    if (!list_query_parse(request, &query, error))
        return FALSE;
    HistoryFilter filter = {request_param(request, "project"), request_param(request, "branch"),
                            query.search};
    if (!filter.project)
        return fail(error, ERROR_INVALID, "Name a project, as in project=default.");
    if (query.sort && !g_str_equal(query.sort, "date"))
        return fail(error, ERROR_INVALID,
                    "A history is sorted by date or -date. /runs sorts by other fields.");
    HistoryRange range = {query.offset, query.limit, query.sort && !query.descending, STEP_REACH};
    const HistoryPage *page =
        request_keep(request, store_load_history(request->store, &filter, &range, error), history_page_free);
    return page && reply_history(request, page, &query, range.from_oldest, error);
}
