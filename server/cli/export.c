#include "cli/command.h"
#include "import/run_file/write.h"
#include "query/runs.h"

static ExitStatus run_export(int argc, char **argv, GError **error) {
    g_autofree char *path = NULL, *format = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, "Write to FILE, not to standard output",
         "FILE"},
        {"format", 0, 0, G_OPTION_ARG_STRING, (void *)&format, "json (the run file), folded or pprof", "F"},
        {NULL},
    };
    if (!command_parse(&EXPORT_COMMAND, entries, &argc, &argv, error) ||
        (argc != 2 && !fail(error, ERROR_INVALID, "Give the id of one run. `loopscope list` shows the ids.")))
        return EXIT_USAGE;
    g_autoptr(Store) store = command_open_store(error);
    g_autoptr(Run) run = store ? load_run_argument(store, argv[1], LOAD_SUMMARY, error) : NULL;
    if (!run)
        return EXIT_FAILED;
    g_autoptr(Request) request = request_new(store);
    request_set_param(request, "id", argv[1]);
    request_set_param(request, "format", format ? format : "json");
    gboolean is_written = query_export(request, error) &&
                          (path ? reply_save(request, path, error) : reply_print(request, stdout, error));
    return is_written ? EXIT_DONE : EXIT_FAILED;
}

const Command EXPORT_COMMAND = {
    "export",
    "RUN",
    "Write a stored run as a run file, which imports back whole, or as stacks for other tools",
    "  loopscope export 12 -o baseline" RUN_FILE_SUFFIX "\n"
    "  loopscope export 12 --format pprof -o solver.pb.gz\n",
    run_export,
};
