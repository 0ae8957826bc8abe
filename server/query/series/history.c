#include "store/history.h"

#include "analysis/compare/comparison.h"
#include "analysis/compare/setup.h"
#include "analysis/series/steps.h"
#include "query/list.h"
#include "query/series/handlers.h"
#include "query/series/trace.h"

/* A function's change is no step unless it is also this share of its run, which a few samples are not. */
#define LEAST_SHARE_OF_RUN 0.005

/* A page's runs and those around them, oldest first. */
typedef struct {
    GPtrArray *runs;
    double *times;
    guint older; /* runs of the history before the first of these */
    guint total;
    gboolean from_oldest; /* the order of the list */
} Stretch;

static void add_change(Writer *writer, const Stretch *stretch, guint index) {
    const Run *run = g_ptr_array_index(stretch->runs, index);
    const Run *previous = index ? g_ptr_array_index(stretch->runs, index - 1) : NULL;
    double before = previous ? stretch->times[index - 1] : MISSING, delta = stretch->times[index] - before;
    Step step = step_at(stretch->times, stretch->runs->len, index, LEAST_SHARE_OF_RUN * run->profiled_s);
    g_autofree char *differences =
        previous
            ? setup_differences(previous, run, SETUP_BUILD | SETUP_MACHINE | SETUP_LAUNCH | SETUP_THREADS)
            : NULL;
    write_number(writer, "previous", previous ? (double)previous->id : MISSING);
    write_number(writer, "delta_s", delta);
    write_number(writer, "change_percent", ratio_of(100 * delta, before));
    write_text(writer, "step", !step.found ? NULL : delta > 0 ? "slower" : "faster");
    write_flag(writer, "confirmed", step.confirmed);
    write_text(writer, "differs_in", differences);
}

static void add_row(Writer *writer, gconstpointer state, guint listed) {
    const Stretch *stretch = state;
    guint index = (stretch->from_oldest ? listed : stretch->total - 1 - listed) - stretch->older;
    const Run *run = g_ptr_array_index(stretch->runs, index);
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
    write_number(writer, "time_s", stretch->times[index]);
    write_number(writer, "level_s", level_at(stretch->times, stretch->runs->len, index));
    add_change(writer, stretch, index);
}

/* Takes `function`, which may be NULL. */
static cJSON *page_to_json(const HistoryPage *page, const ListQuery *query, cJSON *function) {
    cJSON *object = cJSON_CreateObject(), *branches = cJSON_AddArrayToObject(object, "branches");
    for (guint i = 0; i < page->branches->len; i++)
        cJSON_AddItemToArray(branches, cJSON_CreateString(g_ptr_array_index(page->branches, i)));
    json_add_number(object, "offset", query->offset);
    json_add_number(object, "limit", query->limit);
    cJSON_AddItemToObject(object, "function", function ? function : cJSON_CreateNull());
    return object;
}

static gboolean reply_history(Request *request, const HistoryPage *page, const ListQuery *query,
                              gboolean from_oldest, GError **error) {
    guint count = page->runs->len;
    GPtrArray *runs = request_keep(request, g_ptr_array_sized_new(count), g_ptr_array_unref);
    double *times = request_keep(request, g_new(double, count), g_free);
    for (guint i = 0; i < count; i++) {
        Run *run = g_ptr_array_index(page->runs, count - 1 - i);
        g_ptr_array_add(runs, run);
        times[i] = run->profiled_s;
    }
    const char *reference = request_param(request, "function");
    cJSON *function = reference ? trace_function(request, reference, runs, times, error) : NULL;
    if (reference && !function)
        return FALSE;
    Stretch stretch = {runs, times, page->total - page->skipped - count, page->total, from_oldest};
    ListRows rows = {"history",
                     page->total,
                     add_row,
                     request_keep_copy(request, &stretch),
                     page_to_json(page, query, function),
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
