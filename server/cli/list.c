#include <stdio.h>

#include "base/terminal.h"
#include "cli/command.h"
#include "query/runs.h"

static void print_figure(double value, int width, int decimals) {
    if (is_known(value))
        printf("%*.*f  ", width, decimals, value);
    else
        printf("%*s  ", width, "-");
}

static void print_table(const GPtrArray *runs) {
    glong width = sizeof "PROJECT" - 1;
    for (guint i = 0; i < runs->len; i++)
        width = MAX(width, g_utf8_strlen(((Run *)g_ptr_array_index(runs, i))->project, -1));
    printf("%6s  %10s  %7s  %-10s  %-*s  NAME\n", "ID", "TIME (S)", "THREADS", "IMPORTED", (int)width,
           "PROJECT");
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = g_ptr_array_index(runs, i);
        g_autofree char *project = printable(run->project), *name = printable(run->name);
        printf("%6" G_GINT64_FORMAT "  ", run->id);
        print_figure(run->profiled_s, 10, 2);
        print_figure(run->threads, 7, 0);
        printf("%.10s  %s%*s  %s\n", run->imported_at, project, (int)(width - g_utf8_strlen(project, -1)), "",
               name);
    }
}

static gboolean print_json(Store *store, const GPtrArray *runs, GError **error) {
    g_autoptr(Request) request = request_new(store);
    return reply_runs(request, runs) && reply_print(request, stdout, error);
}

static ExitStatus run_list(int argc, char **argv, GError **error) {
    g_autofree char *project = NULL, *tag = NULL;
    gboolean in_trash = FALSE, as_json = FALSE;
    const GOptionEntry entries[] = {
        {"project", 0, 0, G_OPTION_ARG_STRING, (void *)&project, "Only this project's runs", "P"},
        {"tag", 0, 0, G_OPTION_ARG_STRING, (void *)&tag, "Only runs with this tag", "TAG"},
        {"trash", 0, 0, G_OPTION_ARG_NONE, &in_trash, "List the trash", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON, as GET /runs gives it", NULL},
        {NULL},
    };
    if (!command_parse(&LIST_COMMAND, entries, &argc, &argv, error) ||
        (argc > 2 && !fail(error, ERROR_INVALID, "Give one search text at most.")))
        return EXIT_USAGE;
    RunFilter filter = {
        .project = project, .tag = tag, .search = argc > 1 ? argv[1] : NULL, .in_trash = in_trash};
    g_autoptr(Store) store = command_open_store(error);
    g_autoptr(GPtrArray) runs = store ? store_list_runs(store, &filter, NULL, error) : NULL;
    if (!runs)
        return EXIT_FAILED;
    if (as_json)
        return print_json(store, runs, error) ? EXIT_DONE : EXIT_FAILED;
    if (runs->len > 0)
        print_table(runs);
    else
        g_printerr("No runs found in %s.\n", store_folder(store));
    return EXIT_DONE;
}

const Command LIST_COMMAND = {
    "list",
    "[TEXT]",
    "List the stored runs, or those that mention TEXT",
    "  loopscope list\n"
    "  loopscope list --project solver gcc\n"
    "  loopscope list --trash\n",
    run_list,
};
