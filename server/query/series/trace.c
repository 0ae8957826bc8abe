#include "query/series/trace.h"

#include "query/compare/load.h"

typedef struct {
    Store *store;
    CompareOptions options;
    const Run *anchor;
    const Row *function;
    const GPtrArray *runs;
    double *times;
    guint next;      /* the first of `runs` that is not yet traced */
    cJSON *identity; /* from the first batch */
} Trace;

static cJSON *identity_to_json(const Trace *trace, const Comparison *comparison, guint row) {
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "name", comparison->pairing->rows[row].name);
    json_add_text(object, "module", comparison->pairing->rows[row].module);
    json_add_number(object, "run", (double)trace->anchor->id);
    json_add_text(object, "key", trace->function->key);
    json_add_text(object, "basis", BASIS_NAMES[comparison->options.basis]);
    return object;
}

/* Compares as many runs as one comparison takes with the anchor, which is column 0. */
static gboolean trace_batch(Trace *trace, GError **error) {
    g_autoptr(Comparison) comparison = comparison_new(&trace->options);
    guint index_of[LIMIT_RUNS_PER_COMPARISON] = {0};
    if (!comparison_add_stored(comparison, trace->store, trace->anchor->id, FALSE, error))
        return FALSE;
    for (; trace->next < trace->runs->len && comparison->runs->len < LIMIT_RUNS_PER_COMPARISON;
         trace->next++) {
        const Run *run = g_ptr_array_index(trace->runs, trace->next);
        trace->times[trace->next] = MISSING;
        index_of[comparison->runs->len] = trace->next;
        if (run->function_count && is_known(run->profiled_s) &&
            !comparison_add_stored(comparison, trace->store, run->id, FALSE, error))
            return FALSE;
    }
    if (!comparison_compute_stored(comparison, trace->store, error))
        return FALSE;
    if (comparison_run(comparison, 0)->revision != trace->anchor->revision)
        return fail(error, ERROR_BUSY, "A run changed while its history was being read. Try again.");
    guint row = comparison->pairing->row_of[0][trace->function->id - 1];
    for (guint column = 1; column < comparison->columns->len; column++) {
        double seconds = comparison->in_seconds ? 1 : comparison_run(comparison, column)->profiled_s / 100;
        trace->times[index_of[column]] = known_or(comparison_value(comparison, row, column), 0) * seconds;
    }
    if (!trace->identity)
        trace->identity = identity_to_json(trace, comparison, row);
    return TRUE;
}

cJSON *trace_function(const Request *request, const char *reference, const GPtrArray *runs, double *times,
                      GError **error) {
    Trace trace = {request->store, DEFAULT_COMPARE_OPTIONS, .runs = runs, .times = times};
    static const char *const BASES[] = {[BASIS_SHARE] = "share", [BASIS_LONGEST] = "longest", NULL};
    guint basis = BASIS_SHARE;
    g_auto(GStrv) parts = g_strsplit(reference, ":", 2);
    if (!parts[1]) {
        fail(error, ERROR_INVALID,
             "function must be a run's id and the key of one of its functions: RUN:KEY.");
        return NULL;
    }
    g_autoptr(Run) anchor = param_choice(request, "basis", BASES, &basis, error)
                                ? load_run_by_text(request, parts[0], LOAD_ROWS, error)
                                : NULL;
    if (!anchor)
        return NULL;
    trace.options.basis = basis;
    trace.anchor = anchor;
    trace.function = run_find_row(anchor, parts[1]);
    if (!trace.function || trace.function->kind != ROW_FUNCTION) {
        fail(error, ERROR_NOT_FOUND, "Run %s has no function with the key \"%s\".", parts[0], parts[1]);
        return NULL;
    }
    do {
        if (!trace_batch(&trace, error)) {
            cJSON_Delete(trace.identity);
            return NULL;
        }
    } while (trace.next < runs->len);
    return trace.identity;
}
