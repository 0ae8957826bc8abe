/* What the pages in static/js/views/ ask for. A list is saved whole or, if long, its hottest rows. */
#include "query/html/pages.h"

#include <string.h>

#include "analysis/insight/potential.h"
#include "model/stated_limits.h"
#include "query/calls.h"
#include "query/compare/handlers.h"
#include "query/compare/load.h"
#include "query/html/saved_file.h"
#include "query/insight/pages.h"
#include "query/rows.h"
#include "query/runs.h"
#include "query/series/handlers.h"

enum {
    MOST_ROWS = 2000, /* of a list */
    LEAST_ROWS = 100,
    MOST_CALLS = 3000,
    MOST_PAGES = 60, /* of the rows of one list */
    LEAST_PAGES = 5,
    MOST_ZOOMS = 100,
    MOST_MODULES = 50,
    SAMPLE_ROWS = 50,
    SUMMARY_ROWS = 12,
    MOST_RUNS_WITH_PAGES = 4,
    MOST_RUNS_WITH_METRICS = 12,
};

#define RUN_ROUTE(query, path, id) ((Question){query, "/runs/{id}" path, id})
#define ROW_ROUTE(query, path, id, key) ((Question){query, "/runs/{id}" path "/{key}", id, key})

/* Ever larger shares of the run, in percent, below which a tree's rows are left out. */
static const double LEAST_PERCENTS[] = {0, 0.001, 0.01, 0.03, 0.1, 1};

static int length_of(const cJSON *reply, const char *list) {
    return cJSON_GetArraySize(json_get(reply, list));
}

static gboolean is_cut(const cJSON *reply) {
    return json_get_number(reply, "total") > length_of(reply, "rows");
}

/* Returns the texts that the first `most` objects of an array have under `key`. */
static GPtrArray *texts_of(const cJSON *array, const char *key, guint most) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (const cJSON *row = array ? array->child : NULL; row && texts->len < most; row = row->next)
        if (json_get_text(row, key))
            g_ptr_array_add(texts, g_strdup(json_get_text(row, key)));
    return texts;
}

/* One run */

typedef struct {
    SavedFile *file;
    gint64 id;
    char *name;
    gboolean has_stacks;
    guint most_rows;
    GPtrArray *wanted; /* GPtrArray of keys: the rows whose pages to save, the first of each list first */
} SavedRun;

static void saved_run_clear(SavedRun *run) {
    g_free(run->name);
    g_clear_pointer(&run->wanted, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SavedRun, saved_run_clear)

static void want_pages(const SavedRun *run, const cJSON *rows) {
    g_ptr_array_add(run->wanted, texts_of(rows, "key", MOST_PAGES));
}

static void find_zooms(const cJSON *node, GPtrArray *ids) {
    for (const cJSON *child = length_of(node, "children") ? json_get(node, "children")->child : NULL; child;
         child = child->next) {
        const char *id = json_get_text(child, "id");
        if (id && length_of(child, "children") &&
            !g_ptr_array_find_with_equal_func(ids, id, g_str_equal, NULL))
            g_ptr_array_add(ids, g_strdup(id));
        find_zooms(child, ids);
    }
}

static void save_overview(const SavedRun *run) {
    const cJSON *overview =
        saved_file_add(run->file, RUN_ROUTE(query_overview, "/overview", run->id), "basis=auto");
    want_pages(run, json_get(overview, "findings"));
    Question icicle = RUN_ROUTE(query_icicle, "/icicle", run->id);
    g_autoptr(GPtrArray) zooms = g_ptr_array_new_with_free_func(g_free);
    find_zooms(json_get(saved_file_add(run->file, icicle, "%s", ""), "root"), zooms);
    for (guint i = 0; i < MIN(zooms->len, MOST_ZOOMS) && saved_file_has_room(run->file); i++) {
        g_autofree char *focus = g_uri_escape_string(zooms->pdata[i], NULL, FALSE);
        find_zooms(json_get(saved_file_add(run->file, icicle, "focus=%s", focus), "root"), zooms);
    }
    for (const char *const *kind = POTENTIAL_NAMES; *kind; kind++)
        saved_file_add(run->file, RUN_ROUTE(query_potential, "/potential", run->id), "kind=%s&basis=auto",
                       *kind);
}

/* A list's headline rests on the hottest rows of the run, or of the chosen module. */
static void save_summaries(const SavedRun *run, Question list, const char *by, const GPtrArray *modules) {
    want_pages(run,
               json_get(saved_file_add(run->file, list, "labels=1&limit=%d%s", SAMPLE_ROWS, by), "rows"));
    for (guint i = 0; i < modules->len; i++) {
        g_autofree char *module = g_uri_escape_string(modules->pdata[i], NULL, FALSE);
        if (*module)
            saved_file_add(run->file, list, "labels=1&limit=%d&module=%s%s", SUMMARY_ROWS, module, by);
    }
}

static void save_tree(const SavedRun *run, const char *by) {
    const cJSON *tree = NULL;
    double least = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(LEAST_PERCENTS) && (!i || is_cut(tree)); i++)
        tree = saved_file_ask(run->file, RUN_ROUTE(query_tree, "/tree", run->id),
                              "open=all&limit=%u&min_coverage=%g%s", run->most_rows,
                              least = LEAST_PERCENTS[i], by);
    saved_file_keep(run->file);
    if (least > 0)
        saved_file_leave_out(run->file, "In the tree of %s, %s and loops under %g%% of the run.", run->name,
                             *by ? "source functions" : "functions", least);
}

static void save_lists(const SavedRun *run, const char *by) {
    Question functions = RUN_ROUTE(query_functions, "/functions", run->id);
    Question loops = RUN_ROUTE(query_loops, "/loops", run->id);
    const cJSON *list = saved_file_add(run->file, RUN_ROUTE(query_modules, "/modules", run->id), "limit=%d%s",
                                       LIMIT_PAGE_ROWS, by);
    g_autoptr(GPtrArray) modules = texts_of(json_get(list, "rows"), "name", MOST_MODULES);
    save_summaries(run, functions, by, modules);
    saved_file_add(run->file, functions, "limit=%d%s", SUMMARY_ROWS, by);
    save_tree(run, by);
    if (*by)
        return;
    saved_file_add(run->file, functions, "sort=-max_time_s&limit=%d", SUMMARY_ROWS);
    save_summaries(run, loops, by, modules);
    list = saved_file_add(run->file, loops, "limit=%u", run->most_rows / 2);
    if (is_cut(list))
        saved_file_leave_out(run->file, "In the list of the loops of %s, all but the hottest %u of %.0f.",
                             run->name, run->most_rows / 2, json_get_number(list, "total"));
}

/* Returns the share, in percent, under which calls are left out. */
static double save_call_tree(SavedFile *file, Question question, const char *settings) {
    const cJSON *tree = NULL;
    double least = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(LEAST_PERCENTS) && (!i || length_of(tree, "nodes") == MOST_CALLS); i++)
        tree = saved_file_ask(file, question, "limit=%d&min_percent=%g%s", MOST_CALLS,
                              least = LEAST_PERCENTS[i], settings);
    saved_file_keep(file);
    return least;
}

static void save_calls(const SavedRun *run, gboolean has_loops) {
    static const char *const WAYS[] = {"&direction=down", "&direction=up", "&direction=down&loops=1",
                                       "&direction=up&loops=1"};
    double least = 0;
    for (int i = 0; i < (has_loops ? 4 : 2); i++)
        least = fmax(least, save_call_tree(run->file, RUN_ROUTE(query_calls, "/calls", run->id), WAYS[i]));
    if (least > 0)
        saved_file_leave_out(run->file, "In the call trees of %s, some calls under %g%% of the run.",
                             run->name, least);
}

static void save_threads(const SavedRun *run) {
    static const char *const GROUPINGS[] = {"", "&by=rank", "&by=node", NULL};
    for (const char *const *by = GROUPINGS; *by; by++) {
        saved_file_add(run->file, RUN_ROUTE(query_threads, "/threads", run->id), "limit=%d%s",
                       LIMIT_PAGE_ROWS, *by);
        for (int of_loops = FALSE; of_loops <= TRUE; of_loops++)
            saved_file_add(run->file, RUN_ROUTE(query_heat, "/heat", run->id), "kind=%s&limit=%d%s",
                           of_loops ? "loop" : "function", SUMMARY_ROWS, *by);
    }
}

static void save_row_page(const SavedRun *run, const char *key) {
    saved_file_add(run->file, ROW_ROUTE(query_row, "/rows", run->id, key), "basis=auto");
    if (!run->has_stacks)
        return;
    /* A source function shows the instructions of the symbol that runs it most. */
    const cJSON *calls =
        saved_file_add(run->file, ROW_ROUTE(query_function_calls, "/calls", run->id, key), "%s", "");
    g_autoptr(GPtrArray) symbols = texts_of(json_get(calls, "symbols"), "key", 1);
    if (!symbols->len || g_str_equal(symbols->pdata[0], key))
        return;
    saved_file_add(run->file, ROW_ROUTE(query_row, "/rows", run->id, symbols->pdata[0]), "basis=auto");
    saved_file_add(run->file, ROW_ROUTE(query_function_calls, "/calls", run->id, symbols->pdata[0]), "%s",
                   "");
}

static void save_row_pages(const SavedRun *run, guint most) {
    for (guint rank = 0; rank < most; rank++)
        for (guint i = 0; i < run->wanted->len; i++) {
            const GPtrArray *keys = run->wanted->pdata[i];
            if (rank < keys->len && (!rank || saved_file_has_room(run->file)))
                save_row_page(run, keys->pdata[rank]);
        }
}

/* `share` is how many runs share the file. Returns the run's name, which the caller frees. */
static char *save_run(SavedFile *file, gint64 id, guint share) {
    const cJSON *summary = saved_file_add(file, RUN_ROUTE(query_run, "", id), "%s", "");
    const char *stacks = json_get_text(summary, "stacks");
    gboolean has_loop_calls = g_strcmp0(stacks, "source") == 0;
    gboolean has_call_tree = has_loop_calls || g_strcmp0(stacks, "symbols") == 0;
    g_auto(SavedRun) run = {file,
                            id,
                            g_strdup(json_get_text(summary, "name")),
                            stacks != NULL,
                            MOST_ROWS / share,
                            g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    save_overview(&run);
    save_lists(&run, "");
    if (run.has_stacks)
        save_lists(&run, "&by=source");
    if (has_call_tree)
        save_calls(&run, has_loop_calls);
    save_threads(&run);
    save_row_pages(&run, MOST_PAGES / share);
    return g_steal_pointer(&run.name);
}

static SavedFile *begin_file(const Request *request, GError **error) {
    gboolean with_code = TRUE;
    if (!param_flag(request, "source", &with_code, error))
        return NULL;
    SavedFile *file = saved_file_new(request->store, with_code);
    saved_file_add(file, (Question){query_metrics, "/metrics"}, "%s", "");
    saved_file_leave_out(file, "The pages of all but the hottest functions and loops.");
    return file;
}

gboolean query_run_html(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_SUMMARY, error);
    g_autoptr(SavedFile) file = run ? begin_file(request, error) : NULL;
    if (!file)
        return FALSE;
    g_free(save_run(file, run->id, 1));
    saved_file_leave_out(file, "Other runs, and what needs the server: CSV, ticking loops in What if, and "
                               "the call tree of one thread.");
    g_autofree char *start = g_strdup_printf("?view=overview&run=%" G_GINT64_FORMAT, run->id);
    return saved_file_reply(file, request, run->name, start, error);
}

/* A comparison */

/* Returns the parameters that all of its questions share, as the Compare page sends them. */
static char *settings_of(const Request *request) {
    static const char *const SETTINGS[][2] = {
        {"runs"},          {"baseline"},
        {"focus"},         {"pairing", "source"},
        {"basis", "auto"}, {"margin", G_STRINGIFY(DEFAULT_MARGIN_PERCENT)},
    };
    GString *settings = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        const char *given = request_param(request, SETTINGS[i][0]), *value = given ? given : SETTINGS[i][1];
        if (!value)
            continue;
        g_string_append_printf(settings, "&%s=", SETTINGS[i][0]);
        g_string_append_uri_escaped(settings, value, ",:", FALSE);
    }
    gboolean by_symbol =
        g_strcmp0(request_param(request, "functions"), FUNCTIONS_NAMES[FUNCTIONS_SYMBOLS]) == 0;
    g_string_append_printf(settings, "&functions=%s",
                           FUNCTIONS_NAMES[by_symbol ? FUNCTIONS_SYMBOLS : FUNCTIONS_AUTO]);
    return g_string_free(settings, FALSE);
}

typedef struct {
    SavedFile *file;
    const char *settings;
    GArray *ids; /* gint64: each column's first run, from the baseline and the focus on */
    guint run_count;
    gboolean has_loops, has_totals, has_calls;
    GString *metrics; /* the keys of those that some run has */
} SavedComparison;

static const Question COMPARISON = {query_compare, "/compare"};

static void add_metric_keys(GString *keys, const cJSON *metrics) {
    for (const cJSON *kind = metrics ? metrics->child : NULL; kind; kind = kind->next)
        for (const cJSON *key = kind->child; key; key = key->next)
            if (!g_str_has_prefix(key->valuestring, "self_"))
                g_string_append_printf(keys, "%s%s", keys->len ? "," : "", key->valuestring);
}

/* Fills in the rest of `saved`, and returns a title for it. */
static char *save_compared_runs(SavedComparison *saved) {
    const cJSON *reply = saved_file_ask(saved->file, COMPARISON, "limit=0%s", saved->settings);
    saved->has_calls = json_get_flag(reply, "has_call_paths");
    saved->has_totals = json_get_flag(reply, "has_callers") && !strstr(saved->settings, "=symbol") &&
                        !strstr(saved->settings, "=exact");
    int baseline = json_get_count(reply, "baseline");
    int focus = json_get_count(reply, "focus");
    for (int at = 0; at < length_of(reply, "runs"); at++) {
        const cJSON *column = cJSON_GetArrayItem(json_get(reply, "runs"), at);
        gint64 id = (gint64)json_get_number(column, "id");
        g_array_insert_val(saved->ids, at == baseline || at == focus ? 0 : saved->ids->len, id);
        saved->run_count += (guint)length_of(column, "ids");
    }
    g_autoptr(GPtrArray) names = texts_of(json_get(reply, "runs"), "name", G_MAXUINT);
    for (guint i = 0; i < MIN(saved->ids->len, 2); i++) {
        Question question = RUN_ROUTE(query_run, "", g_array_index(saved->ids, gint64, i));
        const cJSON *run = saved_file_add(saved->file, question, "%s", "");
        saved->has_loops |= json_get_number(run, "loop_count") > 0;
        if (saved->run_count <= MOST_RUNS_WITH_METRICS)
            add_metric_keys(saved->metrics, json_get(run, "metrics"));
    }
    return names->len == 2
               ? g_strdup_printf("%s against %s", (char *)names->pdata[focus], (char *)names->pdata[baseline])
               : g_strdup("comparison");
}

static void save_compared_rows(const SavedComparison *saved, CompareBy by, gboolean is_total) {
    guint pairs = MAX(saved->run_count / 2, 1), most_rows = MAX(MOST_ROWS / 2 / pairs, LEAST_ROWS);
    gboolean is_tree = saved->has_loops && by == COMPARE_FUNCTIONS && !is_total;
    g_autofree char *settings =
        g_strdup_printf("by=%s&time=%s%s", BY_NAMES[by], TIME_NAMES[is_total], saved->settings);
    const cJSON *list = saved_file_add(saved->file, COMPARISON, "%s&limit=%u&metrics=%s", settings,
                                       is_tree ? MOST_PAGES : most_rows, saved->metrics->str);
    g_autoptr(GPtrArray) keys = texts_of(json_get(list, "rows"), "key", MAX(MOST_PAGES / pairs, LEAST_PAGES));
    if (is_tree)
        list = saved_file_add(saved->file, COMPARISON, "%s&open=all&limit=%u&metrics=%s", settings,
                              2 * most_rows, saved->metrics->str);
    if (is_cut(list))
        saved_file_leave_out(
            saved->file, "In the comparison by %s%s, all but the %d most changed of %.0f rows.", BY_NAMES[by],
            is_total ? "'s total time" : "", length_of(list, "rows"), json_get_number(list, "total"));
    for (guint i = 0; i < keys->len && (!i || saved_file_has_room(saved->file)); i++)
        saved_file_add(saved->file,
                       (Question){query_compared_row, "/compare/rows/{key}", .key = keys->pdata[i]}, "%s",
                       settings);
}

static void save_runs_own_pages(const SavedComparison *saved) {
    guint most = MIN(saved->ids->len, MOST_RUNS_WITH_PAGES), count = 0;
    for (; count < most && saved_file_has_room(saved->file); count++)
        g_free(save_run(saved->file, g_array_index(saved->ids, gint64, count), 2 * most));
    if (count < saved->run_count)
        saved_file_leave_out(saved->file, "The pages of %u compared run%s.", saved->run_count - count,
                             saved->run_count - count == 1 ? "" : "s");
}

gboolean query_comparison_html(Request *request, GError **error) {
    CompareOptions options;
    g_autoptr(SavedFile) file =
        parse_compare_options(request, &options, error) ? begin_file(request, error) : NULL;
    if (!file)
        return FALSE;
    g_autofree char *settings = settings_of(request);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GString) metrics = g_string_new(NULL);
    SavedComparison saved = {file, settings, ids, .metrics = metrics};
    g_autofree char *title = save_compared_runs(&saved);
    for (CompareBy by = 0; BY_NAMES[by]; by++)
        save_compared_rows(&saved, by, FALSE);
    if (saved.has_totals)
        save_compared_rows(&saved, COMPARE_FUNCTIONS, TRUE);
    double least = saved.has_calls
                       ? save_call_tree(file, (Question){query_compared_calls, "/compare/calls"}, settings)
                       : 0;
    if (least > 0)
        saved_file_leave_out(file, "In the compared call tree, calls under %g%% of the runs.", least);
    save_runs_own_pages(&saved);
    saved_file_leave_out(file,
                         "What needs the server: other runs, baselines, pairings and margins, and CSV.");
    g_autofree char *start = g_strdup_printf("?view=compare&by=%s&time=%s%s", BY_NAMES[options.by],
                                             TIME_NAMES[options.total && saved.has_totals], settings);
    return saved_file_reply(file, request, title, start, error);
}
