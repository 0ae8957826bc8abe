#include "cli/html_file.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "query/html/pages.h"
#include "store/joins.h"

void html_options_clear(HtmlOptions *options) {
    g_free(options->path);
}

gboolean check_html_options(const HtmlOptions *options, gboolean is_html, GError **error) {
    if (!is_html && (options->path || options->without_source))
        return fail(error, ERROR_INVALID, "%s needs --format html.", options->path ? "-o" : "--no-source");
    return !is_html || options->path || !isatty(STDOUT_FILENO) ||
           fail(error, ERROR_INVALID, "Name the HTML file with -o FILE.");
}

/* The pages come from queries, which read a store. */
typedef struct {
    Store *store;
    char *temporary_folder; /* NULL if the store is the user's */
    GArray *ids;            /* gint64: the runs', in that store */
} RunsInStore;

static void runs_in_store_clear(RunsInStore *runs) {
    g_clear_pointer(&runs->store, store_close);
    g_clear_pointer(&runs->ids, g_array_unref);
    g_autofree char *folder = runs->temporary_folder;
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    if (folder)
        g_rmdir(folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunsInStore, runs_in_store_clear)

static gboolean copy_run(RunsInStore *into, Run *run, Store *users, GError **error) {
    Run *whole = run->id ? store_load_run(users, run->id, LOAD_EVERYTHING, error) : run_ref(run);
    if (!whole)
        return FALSE;
    g_autoptr(Report) report = report_new();
    report->importer = "html";
    g_ptr_array_add(report->runs, whole);
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    return store_save_reports(into->store, reports, error) && g_array_append_val(into->ids, whole->id);
}

static gboolean put_in_store(RunsInStore *into, const GPtrArray *runs, const GPtrArray *joins,
                             GError **error) {
    into->ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < runs->len; i++)
        if (((const Run *)runs->pdata[i])->id)
            g_array_append_val(into->ids, ((const Run *)runs->pdata[i])->id);
    g_autoptr(Store) users = NULL;
    if (into->ids->len && !(users = command_open_store(error)))
        return FALSE;
    if (into->ids->len == runs->len) {
        into->store = g_steal_pointer(&users);
        return TRUE;
    }
    g_array_set_size(into->ids, 0);
    gboolean is_done = (into->temporary_folder = g_dir_make_tmp("loopscope-XXXXXX", error)) &&
                       (into->store = store_open(into->temporary_folder, error));
    for (guint i = 0; is_done && i < runs->len; i++)
        is_done = copy_run(into, runs->pdata[i], users, error);
    for (guint i = 0; is_done && joins && i < joins->len; i++)
        is_done = store_add_join(into->store, joins->pdata[i], error);
    return is_done;
}

static void set_id(Request *request, const char *name, const RunsInStore *runs, guint position) {
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, g_array_index(runs->ids, gint64, position));
    request_set_param(request, name, id);
}

static gboolean write_html(Request *request, Query query, const HtmlOptions *options, GError **error) {
    request_set_param(request, "source", options->without_source ? "0" : "1");
    return query(request, error) &&
           (options->path ? reply_save(request, options->path, error) : reply_print(request, stdout, error));
}

gboolean write_run_html(Run *run, const HtmlOptions *options, GError **error) {
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, run);
    g_auto(RunsInStore) runs = {NULL};
    if (!put_in_store(&runs, one, NULL, error))
        return FALSE;
    g_autoptr(Request) request = request_new(runs.store);
    set_id(request, "id", &runs, 0);
    return write_html(request, query_run_html, options, error);
}

gboolean write_comparison_html(const Comparison *comparison, const CompareOptions *chosen,
                               const HtmlOptions *options, GError **error) {
    g_auto(RunsInStore) runs = {NULL};
    if (!put_in_store(&runs, comparison->runs, comparison->joins, error))
        return FALSE;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < comparison->columns->len; i++) {
        const Column *column = comparison_column(comparison, i);
        for (guint run = column->first; run < column->first + column->count; run++)
            g_string_append_printf(list, "%c%" G_GINT64_FORMAT, run > column->first ? ':' : ',',
                                   g_array_index(runs.ids, gint64, run));
    }
    char margin[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(Request) request = request_new(runs.store);
    request_set_param(request, "runs", list->str + 1);
    request_set_param(request, "by", BY_NAMES[chosen->by]);
    request_set_param(request, "pairing", PAIRING_NAMES[chosen->exact]);
    request_set_param(request, "functions", FUNCTIONS_NAMES[chosen->functions]);
    request_set_param(request, "time", TIME_NAMES[chosen->total]);
    request_set_param(request, "basis", BASIS_NAMES[chosen->basis]);
    request_set_param(request, "margin",
                      g_ascii_formatd(margin, sizeof margin, "%g", chosen->margin_percent));
    set_id(request, "baseline", &runs, comparison_column(comparison, chosen->baseline)->first);
    return write_html(request, query_comparison_html, options, error);
}
