#include <stdio.h>

#include "base/sort.h"
#include "cli/command.h"
#include "import/perf/perf_data.h"

/* `chosen` holds one run of each report, by report id. */
static void choose_report(GHashTable *chosen, Run *run) {
    if (!g_hash_table_contains(chosen, &run->report_id))
        g_hash_table_insert(chosen, &run->report_id, run_ref(run));
}

static gboolean choose_all(Store *store, gboolean in_trash, GHashTable *chosen, GError **error) {
    g_autoptr(GPtrArray) runs = store_list_runs(store, &(RunFilter){.in_trash = in_trash}, NULL, error);
    for (guint i = 0; runs && i < runs->len; i++)
        choose_report(chosen, g_ptr_array_index(runs, i));
    return runs != NULL;
}

static gboolean choose_named(Store *store, char **ids, GHashTable *chosen, GError **error) {
    for (; *ids; ids++) {
        g_autoptr(Run) run = load_run_argument(store, *ids, LOAD_SUMMARY, error);
        if (!run)
            return FALSE;
        choose_report(chosen, run);
    }
    return TRUE;
}

static gboolean rebuild(Store *store, const Run *run, GError **error) {
    g_autoptr(Report) kept = store_load_originals(store, run->report_id, error);
    if (!kept)
        return FALSE;
    kept->measure = run->measure;
    g_autoptr(Report) report = perf_data_reimport(kept, error);
    return report && store_replace_report(store, run->report_id, report, error);
}

DEFINE_RISING_ORDER(by_id, Run, id)

static ExitStatus rebuild_all(Store *store, GHashTable *chosen) {
    g_autoptr(GList) runs = g_list_sort(g_hash_table_get_values(chosen), by_id);
    guint rebuilt = 0;
    for (const GList *item = runs; item; item = item->next) {
        const Run *run = item->data;
        g_autoptr(GError) error = NULL;
        if (rebuild(store, run, &error))
            rebuilt++;
        else
            g_printerr("run %" G_GINT64_FORMAT " is left as it was: %s\n", run->id, error->message);
    }
    guint count = g_hash_table_size(chosen);
    printf("Rebuilt %u of %u %s.\n", rebuilt, count, count == 1 ? "report" : "reports");
    return rebuilt == count ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus run_reimport(int argc, char **argv, GError **error) {
    if (!command_parse(&REIMPORT_COMMAND, (const GOptionEntry[]){{NULL}}, &argc, &argv, error))
        return EXIT_USAGE;
    g_autoptr(Store) store = command_open_store(error);
    if (!store)
        return EXIT_FAILED;
    g_autoptr(GHashTable) chosen =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)run_unref);
    gboolean found = argc > 1
                         ? choose_named(store, argv + 1, chosen, error)
                         : choose_all(store, FALSE, chosen, error) && choose_all(store, TRUE, chosen, error);
    return found ? rebuild_all(store, chosen) : EXIT_FAILED;
}

const Command REIMPORT_COMMAND = {
    .name = "reimport",
    .arguments = "[RUN...]",
    .summary = "Rebuild runs from their kept files, keeping ids, links, names and notes",
    .examples = "  loopscope reimport        every run, after an upgrade\n"
                "  loopscope reimport 12     run 12 and the other runs of its report\n",
    .run = run_reimport,
};
