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
        g_autoptr(Run) run = load_run_by_text(request, g_strstrip(ids[i]), LOAD_THREADS, error);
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
    json_add_texts(object, "notes", notes);
    json_add_text(object, "mode", SCALING_MODE_NAMES[scaling->mode]);
    json_add_number(object, "focus", focus ? focus : MISSING);
    json_add_text(object, "basis", comparison ? BASIS_NAMES[comparison->options.basis] : NULL);
    cJSON_AddBoolToObject(object, "adds_up", !comparison || comparison_adds_up(comparison));
    return object;
}

typedef struct {
    const Row *row;
    const char *label;
} LossLink;

typedef struct {
    Request *request;
    const Scaling *scaling;
    const Comparison *comparison;
    guint focus;
    GArray *losses;
    GHashTable *links; /* LossLink by Loss: only of the page's rows, and of those that the sentences name */
    GPtrArray *point_names;
    cJSON *extra;
} LossList;

static const Loss *loss_at(const LossList *list, guint index) {
    return &g_array_index(list->losses, Loss, index);
}

static void write_loss(Writer *writer, gconstpointer state, guint index) {
    const LossList *list = state;
    const Comparison *comparison = list->comparison;
    const Loss *loss = loss_at(list, index);
    const PairedRow *paired = &comparison->pairing->rows[loss->row];
    char key[PAIRED_KEY_SIZE];
    paired_key_write(paired->key, key);
    write_text(writer, "key", key);
    write_text(writer, "name", paired->name);
    write_text(writer, "module", paired->module);
    write_number(writer, "lost_s", loss->lost_s);
    write_number(writer, "time_s", comparison_value(comparison, loss->row, list->focus));
    write_number(writer, "ideal_s", loss->ideal_s);
    write_number(writer, "efficiency", loss->efficiency);
    write_number(writer, "serial_s", loss->serial_s);
    write_number(writer, "imbalance_s", loss->imbalance_s);
    double times[LIMIT_RUNS_PER_COMPARISON];
    for (guint i = 0; i < comparison->columns->len; i++)
        times[i] = comparison_value(comparison, loss->row, i);
    if (writer_is_csv(writer)) {
        write_array(writer, "times_s");
        for (guint i = 0; i < comparison->columns->len; i++)
            write_number(writer, NULL, times[i]);
        write_array_end(writer);
    }
    write_numbers(writer, "times_s", times, (const char *const *)list->point_names->pdata,
                  comparison->columns->len);
    write_number(writer, "run",
                 loss->position == NO_INDEX ? MISSING
                                            : (double)comparison_run(comparison, loss->position)->id);
    const LossLink *link = g_hash_table_lookup(list->links, loss);
    g_autoptr(cJSON) fields = link ? row_link_to_json(link->row, link->label) : NULL;
    write_json(writer, "row", fields);
    write_text(writer, "label", link ? link->label : NULL);
    write_text(writer, "cause", loss_cause(loss));
}

/* `shown` (Loss) has none twice. Of each run, only what these rows need is read. */
static gboolean load_links(const LossList *list, const GPtrArray *shown, GError **error) {
    const Comparison *comparison = list->comparison;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < shown->len; i++)
        g_array_append_val(rows, ((const Loss *)shown->pdata[i])->row);
    const GPtrArray *labels =
        request_keep(list->request, comparison_labels(comparison, rows), g_ptr_array_unref);
    g_autoptr(Selection) selection = selection_new(comparison, (const guint *)rows->data, rows->len);
    for (guint position = 0; position < comparison->runs->len; position++) {
        const Run *run = NULL;
        for (guint i = 0; i < shown->len; i++) {
            const Loss *loss = shown->pdata[i];
            if (loss->position != position)
                continue;
            if (!run)
                run = request_keep(list->request,
                                   selection_load_run(selection, list->request->store, position, error),
                                   run_unref);
            if (!run)
                return FALSE;
            LossLink link = {comparison_entry_row(comparison, run, loss->entry), labels->pdata[i]};
            g_hash_table_insert(list->links, (gpointer)loss, g_memdup2(&link, sizeof link));
        }
    }
    return TRUE;
}

static SentencePart loss_part(const LossList *list, const Loss *loss) {
    const LossLink *link = g_hash_table_lookup(list->links, loss);
    return (SentencePart){PART_ROW, link->label, .run = comparison_run(list->comparison, loss->position)->id,
                          .key = link->row->key, .title = link->row->name};
}

static gboolean load_page(gconstpointer state, const GArray *indices, GError **error) {
    const LossList *list = state;
    const ScalingPoint *point = scaling_point(list->scaling, list->focus);
    guint hidden_index = losses_find_hidden(list->losses, point);
    const Loss *largest = list->losses->len && loss_at(list, 0)->lost_s > 0 ? loss_at(list, 0) : NULL;
    const Loss *hidden = hidden_index == NO_INDEX ? NULL : loss_at(list, hidden_index);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < indices->len; i++)
        g_ptr_array_add(shown, (gpointer)loss_at(list, g_array_index(indices, guint, i)));
    const Loss *named[] = {largest, hidden};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i] && !g_ptr_array_find(shown, named[i], NULL))
            g_ptr_array_add(shown, (gpointer)named[i]);
    if (!load_links(list, shown, error))
        return FALSE;
    g_autoptr(Sentence) sentence = scaling_sentence(list->scaling, list->focus);
    g_autoptr(Sentence) warning = hidden ? sentence_new() : NULL;
    if (largest)
        say_largest_loss(sentence, largest, loss_part(list, largest), point);
    if (hidden)
        say_hidden_loss(warning, hidden, loss_part(list, hidden));
    json_add_sentence(list->extra, "sentence", sentence);
    json_add_sentence(list->extra, "warning", warning);
    return TRUE;
}

static gboolean add_uneven_times(const LossList *list, GError **error) {
    const Column *column = comparison_column(list->comparison, list->focus);
    for (guint position = column->first; position < column->first + column->count; position++) {
        g_autoptr(Run) run = comparison_load_run(list->comparison, list->request->store, position, error);
        if (!run)
            return FALSE;
        losses_add_uneven_times(list->losses, list->comparison, list->focus, position, run);
    }
    return TRUE;
}

static gboolean reply_losses(Request *request, const Scaling *scaling, const Comparison *comparison,
                             guint focus, GError **error) {
    LossList list = {
        request,
        scaling,
        comparison,
        focus,
        request_keep(request, scaling_losses(scaling, comparison, focus), g_array_unref),
        request_keep(request, g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_unref),
        request_keep(request, g_ptr_array_new(), g_ptr_array_unref)};
    if (!add_uneven_times(&list, error))
        return FALSE;
    losses_sort(list.losses);
    for (guint i = 0; i < comparison->columns->len; i++)
        g_ptr_array_add(list.point_names, comparison_column(comparison, i)->name);
    list.extra = scaling_to_json(scaling, comparison, focus);
    ListRows rows = {"scaling",  list.losses->len,      write_loss, request_keep_copy(request, &list),
                     list.extra, .load_page = load_page};
    return reply_list(request, &rows, error);
}

static gboolean compare_points(Comparison *comparison, const Scaling *scaling, Store *store, GError **error) {
    for (guint i = 0; i < scaling->points->len; i++) {
        const GPtrArray *runs = scaling_point(scaling, i)->runs;
        for (guint repeat = 0; repeat < runs->len; repeat++)
            if (!comparison_add_stored(comparison, store, ((Run *)runs->pdata[repeat])->id, repeat > 0,
                                       error))
                return FALSE;
    }
    return comparison_compute_stored(comparison, store, error);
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
    Scaling *scaling = request_keep(request, scaling_new(mode), scaling_free);
    if (!add_runs(request, scaling, error))
        return FALSE;
    scaling_compute(scaling);
    Comparison *comparison =
        scaling->points->len ? request_keep(request, comparison_new(&options), comparison_unref) : NULL;
    if (comparison && !(compare_points(comparison, scaling, request->store, error) &&
                        choose_focus(request, scaling, comparison, &focus, error)))
        return FALSE;
    if (focus)
        return reply_losses(request, scaling, comparison, focus, error);
    cJSON *extra = scaling_to_json(scaling, comparison, focus);
    json_add_sentence(extra, "sentence", NULL);
    json_add_sentence(extra, "warning", NULL);
    return reply_json_list(request, cJSON_CreateArray(), extra, "scaling", error);
}
