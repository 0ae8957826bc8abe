#include "cli/command.h"

static gboolean move_runs(Store *store, char **arguments, int count, gboolean to_trash, GError **error) {
    /* Every id is checked first, so that a mistyped one changes nothing. */
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    for (int i = 0; i < count; i++) {
        Run *run = load_run_argument(store, arguments[i], LOAD_SUMMARY, error);
        if (!run)
            return FALSE;
        g_ptr_array_add(runs, run);
    }
    for (guint i = 0; i < runs->len; i++) {
        gint64 id = ((Run *)g_ptr_array_index(runs, i))->id;
        if (!store_set_trashed(store, id, to_trash, error))
            return FALSE;
        g_print("Run %" G_GINT64_FORMAT " is %s.\n", id, to_trash ? "in the trash" : "restored");
    }
    return TRUE;
}

static gboolean empty_trash(Store *store, GError **error) {
    guint removed;
    if (!store_empty_trash(store, NULL, &removed, error))
        return FALSE;
    g_print("Removed %u %s for good.\n", removed, removed == 1 ? "run" : "runs");
    return TRUE;
}

static ExitStatus run_delete(int argc, char **argv, GError **error) {
    gboolean undo = FALSE, empty = FALSE;
    const GOptionEntry entries[] = {
        {"undo", 0, 0, G_OPTION_ARG_NONE, &undo, "Bring the runs back from the trash", NULL},
        {"empty-trash", 0, 0, G_OPTION_ARG_NONE, &empty, "Remove every run in the trash for good", NULL},
        {NULL},
    };
    if (!command_parse(&DELETE_COMMAND, entries, &argc, &argv, error))
        return EXIT_USAGE;
    if (empty ? argc > 1 || undo : argc == 1) {
        fail(error, ERROR_INVALID, "Give the ids of runs, or --empty-trash alone.");
        return EXIT_USAGE;
    }
    g_autoptr(Store) store = command_open_store(error);
    gboolean done =
        store && (empty ? empty_trash(store, error) : move_runs(store, argv + 1, argc - 1, !undo, error));
    return done ? EXIT_DONE : EXIT_FAILED;
}

const Command DELETE_COMMAND = {
    "delete",
    "RUN...",
    "Move runs to the trash, bring them back, or empty it",
    "  loopscope delete 12 13\n"
    "  loopscope delete --undo 12\n"
    "  loopscope delete --empty-trash\n",
    run_delete,
};
