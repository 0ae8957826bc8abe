#include "cli/command.h"

static ExitStatus run_backup(int argc, char **argv, GError **error) {
    if (!command_parse(&BACKUP_COMMAND, NULL, &argc, &argv, error) ||
        (argc != 2 && !fail(error, ERROR_INVALID, "Give the name of one file to write.")))
        return EXIT_USAGE;
    g_autoptr(Store) store = command_open_store(error);
    if (!store || !store_backup(store, argv[1], error))
        return EXIT_FAILED;
    g_print("Backed up %s to %s.\nTo restore it, copy it into an empty data folder as " DATABASE_FILE ".\n",
            store_folder(store), argv[1]);
    return EXIT_DONE;
}

const Command BACKUP_COMMAND = {
    "backup",
    "FILE",
    "Copy the database to a new file, also while a server runs",
    "  loopscope backup runs-2026-03-01.db\n"
    "  mkdir restored && cp runs-2026-03-01.db restored/" DATABASE_FILE
    " && loopscope serve --data restored\n",
    run_backup,
};
