#include "cli/remarks.h"

#include "analysis/insight/wording.h"
#include "cli/command.h"
#include "import/remarks/attach.h"
#include "model/detail.h"

static void print_outcome(const LoopRemarks *remarks, void (*print)(const char *format, ...)) {
    print_warnings(remarks->warnings);
    print("Attached %s to %s.\n", count_phrase(remarks->attached, "remark").text,
          count_phrase(g_hash_table_size(remarks->by_loop), "loop").text);
}

void add_remarks(Run *run, const RemarkLog *log) {
    g_autoptr(GError) error = NULL;
    g_autoptr(LoopRemarks) remarks = remarks_for_loops(log, run, &error);
    if (!remarks) {
        g_printerr("warning: %s\n", error->message);
        return;
    }
    for (guint i = 0; i < run->loops->len; i++)
        row_set_detail_text(run_loop(run, i), DETAIL_REMARKS,
                            g_hash_table_lookup(remarks->by_loop, run_loop(run, i)));
    print_outcome(remarks, g_printerr);
}

static gboolean set_remarks(Store *store, const Run *run, char **paths, GError **error) {
    g_autoptr(RemarkLog) log = remark_log_read_paths((const char *const *)paths, error);
    g_autoptr(LoopRemarks) remarks = log ? remarks_for_loops(log, run, error) : NULL;
    if (!remarks || !store_set_remarks(store, run->id, remarks->by_loop, error))
        return FALSE;
    print_outcome(remarks, g_print);
    return TRUE;
}

static gboolean remove_remarks(Store *store, const Run *run, GError **error) {
    if (!store_set_remarks(store, run->id, NULL, error))
        return FALSE;
    g_print("Run %" G_GINT64_FORMAT " has no remarks now.\n", run->id);
    return TRUE;
}

static ExitStatus run_remarks(int argc, char **argv, GError **error) {
    gboolean removes = FALSE;
    const GOptionEntry entries[] = {
        {"remove", 0, 0, G_OPTION_ARG_NONE, &removes, "Remove the run's remarks", NULL},
        {NULL},
    };
    if (!command_parse(&REMARKS_COMMAND, entries, &argc, &argv, error))
        return EXIT_USAGE;
    if (removes ? argc != 2 : argc < 3) {
        fail(error, ERROR_INVALID, "Give a run's id, and then its build's log or --remove.");
        return EXIT_USAGE;
    }
    g_autoptr(Store) store = command_open_store(error);
    g_autoptr(Run) run = store ? load_run_argument(store, argv[1], LOAD_ROWS, error) : NULL;
    gboolean is_done =
        run && (removes ? remove_remarks(store, run, error) : set_remarks(store, run, argv + 2, error));
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

const Command REMARKS_COMMAND = {
    .name = "remarks",
    .arguments = "RUN LOG...",
    .summary = "Attach the compiler's remarks in a build log to a stored run's loops",
    .examples = "  make -O CFLAGS='-O3 -g -fopt-info-vec-optimized-missed' > build.log 2>&1\n"
                "  loopscope remarks 12 build.log\n"
                "  loopscope remarks --remove 12\n",
    .run = run_remarks,
};
