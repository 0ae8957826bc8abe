#include <errno.h>
#include <stdio.h>

#include "cli/command.h"
#include "import/run_file/write.h"

static gboolean write_out(GBytes *file, const char *path, GError **error) {
    gsize size;
    const char *data = g_bytes_get_data(file, &size);
    if (path)
        return g_file_set_contents(path, data, (gssize)size, error);
    return (fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0) ||
           fail(error, ERROR_INTERNAL, "Cannot write the run file: %s.", g_strerror(errno));
}

static ExitStatus run_export(int argc, char **argv, GError **error) {
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, "Write to FILE, not to standard output",
         "FILE"},
        {NULL},
    };
    if (!command_parse(&EXPORT_COMMAND, entries, &argc, &argv, error) ||
        (argc != 2 && !fail(error, ERROR_INVALID, "Give the id of one run. `loopscope list` shows the ids.")))
        return EXIT_USAGE;
    g_autoptr(Store) store = command_open_store(error);
    g_autoptr(Run) run = store ? load_run_argument(store, argv[1], LOAD_EVERYTHING, error) : NULL;
    g_autoptr(GBytes) file = run ? run_file_write(run) : NULL;
    return file && write_out(file, path, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command EXPORT_COMMAND = {
    "export",
    "RUN",
    "Write a stored run as a run file, which imports back whole",
    "  loopscope export 12 -o baseline" RUN_FILE_SUFFIX "\n",
    run_export,
};
