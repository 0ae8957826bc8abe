#include "analysis/series/losses.h"
#include "query/compare/load.h"
#include "query/insight/fields.h"
#include "query/list.h"
#include "query/series/handlers.h"

static gboolean parse_count(const char *text, double *threads, GError **error) {
    guint64 count = 0;
    if (*text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &count, NULL))
        return fail(error, ERROR_INVALID, "threads must be whole numbers from 1, not \"%s\".", text);
    *threads = count ? (double)count : MISSING;
    return TRUE;
}

static gboolean add_runs(const Request *request, Scaling *scaling, GError **error) {
    const char *runs = request_param(request, "runs"), *threads = request_param(request, "threads");
    if (!runs)
        return fail(error, ERROR_INVALID, "Name the runs, as in runs=1,2,3.");
    g_auto(GStrv) ids = g_strsplit_set(runs, ",:", -1), counts = g_strsplit(threads ? threads : "", ",", -1);
    if (g_strv_length(ids) > LIMIT_RUNS_PER_COMPARISON)
        return fail(error, ERROR_LIMIT, "The limit on runs per comparison is %d.", LIMIT_RUNS_PER_COMPARISON);
    if (threads && g_strv_length(counts) != g_strv_length(ids))
        return fail(error, ERROR_INVALID,
                    "threads needs an entry for each run. An empty one keeps its count.");
    gint64 added[LIMIT_RUNS_PER_COMPARISON];
    for (guint i = 0; ids[i]; i++) {
        double count = MISSING;
        g_autoptr(Run) run = load_run_by_text(request, g_strstrip(ids[i]), LOAD_ROWS, error);
        if (!run || (threads && !parse_count(g_strstrip(counts[i]), &count, error)))
            return FALSE;
        added[i] = run->id;
        for (guint earlier = 0; earlier < i; earlier++)
            if (added[earlier] == run->id)
                return fail(error, ERROR_INVALID, "Run %s is named twice.", ids[i]);
        scaling_add_run(scaling, run, count);
    }
    return TRUE;
}

static void add_point(cJSON *points, const ScalingPoint *point, const Column *column) {
    cJSON *object = json_append_object(points), *ids = cJSON_AddArrayToObject(object, "ids");
    for (guint i = 0; i < point->runs->len; i++)
        cJSON_AddItemToArray(ids, json_number((double)((Run *)g_ptr_array_index(point->runs, i))->id));
    json_add_text(object, "name", column->name);
    json_add_number(object, "threads", point->threads);
    json_add_number(object, "processes", point_run(point)->processes);
    json_add_number(object, "time_s", point->time_s);
    json_add_number(object, "least_s", point->least_s);
    json_add_number(object, "most_s", point->most_s);
    json_add_number(object, "ideal_s", point->ideal_s);
    json_add_number(object, "speedup", point->speedup);
    json_add_number(object, "ideal_speedup", point->ideal_speedup);
    json_add_number(object, "efficiency", point->efficiency);
    json_add_number(object, "serial_percent", point->serial_percent);
    json_add_number(object, "wall_s", point->wall_s);
    json_add_number(object, "wall_speedup", point->wall_speedup);
}

/* `comparison` is NULL without points. */
static cJSON *scaling_to_json(const Scaling *scaling, const Comparison *comparison, guint focus) {
    cJSON *object = cJSON_CreateObject(), *points = cJSON_AddArrayToObject(object, "points");
    for (guint i = 0; comparison && i < scaling->points->len; i++)
        add_point(points, scaling_point(scaling, i), comparison_column(comparison, i));
    cJSON *left_out = cJSON_AddArrayToObject(object, "left_out");
    for (guint i = 0; i < scaling->left_out->len; i++) {
        const Run *run = g_ptr_array_index(scaling->left_out, i);
        cJSON *entry = json_append_object(left_out);
        json_add_number(entry, "id", (double)run->id);
        json_add_text(entry, "name", run->name);
        json_add_text(entry, "lacks", run->profiled_s > 0 ? "threads" : "time");
    }
    g_autoptr(GPtrArray) notes = scaling_notes(scaling);
    cJSON *texts = cJSON_AddArrayToObject(object, "notes");
    for (guint i = 0; i < notes->len; i++)
        cJSON_AddItemToArray(texts, cJSON_CreateString(g_ptr_array_index(notes, i)));
    json_add_text(object, "mode", SCALING_MODE_NAMES[scaling->mode]);
    json_add_number(object, "focus", focus ? focus : MISSING);
    json_add_text(object, "basis", comparison ? BASIS_NAMES[comparison->options.basis] : NULL);
    cJSON_AddBoolToObject(object, "adds_up", !comparison || comparison_adds_up(comparison));
    return object;
}

static void add_loss(cJSON *rows, const Comparison *comparison, const Loss *loss, guint focus) {
    const PairedRow *paired = &comparison->pairing->rows[loss->row];
    char key[PAIRED_KEY_SIZE];
    paired_key_write(paired->key, key);
    cJSON *object = json_append_object(rows);
    json_add_text(object, "key", key);
    json_add_text(object, "name", paired->name);
    json_add_text(object, "module", paired->module);
    json_add_number(object, "lost_s", loss->lost_s);
    json_add_number(object, "time_s", comparison_value(comparison, loss->row, focus));
    json_add_number(object, "ideal_s", loss->ideal_s);
    json_add_number(object, "efficiency", loss->efficiency);
    json_add_number(object, "serial_s", loss->serial_s);
    json_add_number(object, "imbalance_s", loss->imbalance_s);
    cJSON *times = cJSON_AddArrayToObject(object, "times_s");
    for (guint i = 0; i < comparison->columns->len; i++)
        cJSON_AddItemToArray(times, json_number(comparison_value(comparison, loss->row, i)));
    json_add_number(object, "run", loss->run ? (double)loss->run->id : MISSING);
    cJSON_AddItemToObject(object, "row", row_link_to_json(loss->hottest));
}

static gboolean choose_focus(const Request *request, const Scaling *scaling, const Comparison *comparison,
                             guint *focus, GError **error) {
    const char *run = request_param(request, "focus");
    *focus = scaling_widest_point(scaling);
    if (!run || !*focus)
        return TRUE;
    return comparison_find_column(comparison, "focus", run, NO_INDEX, focus, error) &&
           (scaling_point(scaling, *focus)->ideal_speedup > 1 ||
            fail(error, ERROR_INVALID, "focus must be a run with more threads than the first point."));
}

static gboolean parse_options(const Request *request, CompareOptions *options, GError **error) {
    if (!parse_compare_options(request, options, error))
        return FALSE;
    if (!request_param(request, "basis"))
        options->basis = BASIS_LONGEST;
    return options->by == COMPARE_FUNCTIONS || options->by == COMPARE_LOOPS ||
           fail(error, ERROR_INVALID, "by must be function or loop.");
}

gboolean query_scaling(Request *request, GError **error) {
    guint mode = SCALING_STRONG, focus = 0;
    CompareOptions options;
    if (!param_choice(request, "mode", SCALING_MODE_NAMES, &mode, error) ||
        !parse_options(request, &options, error))
        return FALSE;
    g_autoptr(Scaling) scaling = scaling_new(mode);
    if (!add_runs(request, scaling, error))
        return FALSE;
    scaling_compute(scaling);
    g_autoptr(Comparison) comparison = scaling->points->len ? scaling_comparison(scaling, &options) : NULL;
    if (comparison && !(comparison_compute_stored(comparison, request->store, error) &&
                        choose_focus(request, scaling, comparison, &focus, error)))
        return FALSE;
    g_autoptr(GArray) losses = focus ? scaling_losses(scaling, comparison, focus) : NULL;
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; losses && i < losses->len; i++)
        add_loss(rows, comparison, &g_array_index(losses, Loss, i), focus);
    return reply_json_list(request, rows, scaling_to_json(scaling, comparison, focus), "scaling", error);
}
