#include "cli/import.h"

#include <stdio.h>
#include <unistd.h>

#include "base/terminal.h"
#include "import/perf/perf_data.h"
#include "query/imports.h"

#define ERASE_LINE "\r\033[K"

static void show_progress(const char *phase, gint64 done, gint64 total, gpointer data) {
    gint64 *shown_at = data;
    gint64 now = g_get_monotonic_time();
    if (now - *shown_at < G_USEC_PER_SEC / 10)
        return;
    *shown_at = now;
    (void)fprintf(stderr, ERASE_LINE "%s %d%%", phase, (int)(100 * done / MAX(total, 1)));
}

static void print_runs(Store *store, const Import *import, const Report *report) {
    static const char *const OUTCOMES[] = {[SAVED_NEW] = "Imported",
                                           [SAVED_BEFORE] = "Already stored as",
                                           [SAVED_RESTORED] = "Brought back from the trash:"};
    for (guint i = 0; i < report->runs->len; i++) {
        const Run *run = report_run(report, i);
        g_autofree char *url = command_run_url(store, run->id);
        g_autofree char *name = printable(run->name);
        g_print("%s run %" G_GINT64_FORMAT ", %s: %s\n", OUTCOMES[report->outcomes[i].status], run->id, name,
                url);
        g_autoptr(GPtrArray) ignored = import_ignored_labels(import, &report->outcomes[i]);
        for (guint j = 0; j < ignored->len; j++)
            g_printerr("warning: run %" G_GINT64_FORMAT " keeps the %s that it was stored with.\n", run->id,
                       (const char *)g_ptr_array_index(ignored, j));
    }
}

static void print_import(Store *store, const Import *import) {
    for (guint i = 0; i < import->reports->len; i++)
        print_runs(store, import, g_ptr_array_index(import->reports, i));
    (void)fflush(stdout);
    print_warnings(import->warnings);
    for (guint i = 0; i < import->failures->len; i++)
        g_printerr("not imported: %s\n", ((Failure *)g_ptr_array_index(import->failures, i))->error->message);
}

/* An import with failures gives EXIT_FAILED without an error. */
static ExitStatus save_and_print_import(Store *store, const Import *import, gboolean as_json,
                                        GError **error) {
    if (!store_save_reports(store, import->reports, error))
        return EXIT_FAILED;
    if (as_json) {
        g_autoptr(cJSON) body = import_to_json(import);
        g_autofree char *text = cJSON_PrintUnformatted(body);
        puts(text);
    } else {
        print_import(store, import);
    }
    return import->failures->len > 0 ? EXIT_FAILED : EXIT_DONE;
}

/* A perf recording names binaries on this machine, so only the command line may hand one over. */
static void add_paths(Bundle *bundle, char **paths) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (; *paths; paths++) {
        GError *error = NULL;
        GPtrArray *reports = NULL;
        if (!perf_data_recognise(*paths))
            g_ptr_array_add(others, *paths);
        else if ((reports = perf_data_import(*paths, NULL, &error)))
            bundle_add_reports(bundle, reports);
        else
            bundle_add_failure(bundle, *paths, error);
    }
    g_ptr_array_add(others, NULL);
    bundle_add_paths(bundle, (const char *const *)others->pdata);
}

/* Reads files, folders and perf recordings, showing progress on a terminal. */
static Import *read_paths(char **paths, const ImportOptions *options, GError **error) {
    gboolean is_terminal = isatty(STDERR_FILENO);
    gint64 shown_at = g_get_monotonic_time();
    g_autoptr(Bundle) bundle = import_bundle_new(is_terminal ? show_progress : NULL, &shown_at);
    add_paths(bundle, paths);
    Import *import = import_bundle(bundle, options, error);
    if (is_terminal)
        (void)fputs(ERASE_LINE, stderr);
    return import;
}

Import *read_whole_path(char *path, GError **error) {
    g_autoptr(Import) import = read_paths((char *[]){path, NULL}, NULL, error);
    if (import && import->failures->len) {
        fail(error, ERROR_MALFORMED, "%s", ((Failure *)import->failures->pdata[0])->error->message);
        return NULL;
    }
    return g_steal_pointer(&import);
}

static ExitStatus run_import(int argc, char **argv, GError **error) {
    g_autofree char *project = NULL;
    g_autofree char *name = NULL;
    g_autofree char *commit = NULL;
    g_autofree char *branch = NULL;
    g_autofree char *date = NULL;
    g_autofree char *measure = NULL;
    gboolean as_json = FALSE;
    gboolean examples = FALSE;
    const GOptionEntry entries[] = {
        {"project", 0, 0, G_OPTION_ARG_STRING, &project, "Put the runs in this project", "P"},
        {"name", 0, 0, G_OPTION_ARG_STRING, &name, "Name the run; with several, start each name with this",
         "N"},
        {"commit", 0, 0, G_OPTION_ARG_STRING, &commit, "The commit that was measured", "ID"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &branch, "Its branch", "B"},
        {"date", 0, 0, G_OPTION_ARG_STRING, &date, "When it was measured, if not when the report says",
         "DATE"},
        {"measure", 0, 0, G_OPTION_ARG_STRING, &measure, "Which to read, of a file with several measures",
         "M"},
        {"examples", 0, 0, G_OPTION_ARG_NONE, &examples, "Import the example runs instead of a path", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the runs, warnings and failures as JSON", NULL},
        {NULL},
    };
    if (!command_parse(&IMPORT_COMMAND, entries, &argc, &argv, error))
        return EXIT_USAGE;
    if ((argc > 1) == examples) {
        fail(error, ERROR_INVALID, "Name the files, folders or archives to import, or else give --examples.");
        return EXIT_USAGE;
    }
    g_autoptr(Store) store = command_open_store(error);
    if (!store)
        return EXIT_FAILED;
    ImportOptions options = {project, name, commit, branch, date, measure};
    g_autoptr(Import) import = examples ? import_examples(error) : read_paths(argv + 1, &options, error);
    return import ? save_and_print_import(store, import, as_json, error) : EXIT_FAILED;
}

const Command IMPORT_COMMAND = {
    .name = "import",
    .arguments = "PATH...",
    .summary = "Import reports from files, folders and archives",
    .examples = "  loopscope import maqao_2026-03-06_04-59-52/\n"
                "  loopscope import --project solver gcc.tar.gz clang.tar.gz\n"
                "  loopscope import --name nightly --commit \"$(git rev-parse HEAD)\" --json report.zip\n"
                "  perf script | loopscope import --name solver -\n",
    .run = run_import,
};
