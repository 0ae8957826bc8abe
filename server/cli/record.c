#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/compare/noise.h"
#include "cli/command.h"
#include "cli/record_output.h"
#include "cli/remarks.h"
#include "cli/repeats.h"
#include "cli/report_print.h"
#include "import/labels.h"
#include "import/perf/perf_data.h"
#include "import/perf/recorder.h"
#include "model/evidence.h"

enum {
    NO_FREQUENCY = G_MININT,
    FEWEST_SAMPLES = 10,
};

/* This process as one of a job's ranks. */
typedef struct {
    Launch launch;
    double started_s;
    int exit_status; /* of its program */
} Rank;

typedef struct {
    const char *output;
    const char *notes;
    const char *listings;
    const char *stacks;
    char **logs;
    RemarkLog *remarks; /* read from `logs` */
    int frequency;
    int repeat;
    Repeats *repeats; /* NULL for a single recording */
    Rank *rank;       /* or NULL */
    RecorderOptions recorder;
    ImportOptions labels;
    PerfOptions perf;
    char **command;
} RecordSettings;

static gboolean read_choices(RecordSettings *settings, GError **error) {
    static const char *const LISTINGS[] = {
        [LISTINGS_ALL] = "all", [LISTINGS_PROGRAM] = "program", [LISTINGS_NONE] = "none", NULL};
    static const char *const STACKS[] = {
        [UNWIND_DWARF] = "dwarf", [UNWIND_FRAME_POINTERS] = "fp", [UNWIND_NONE] = "none", NULL};
    guint listings = LISTINGS_ALL, unwinding = UNWIND_DWARF;
    if (!parse_choice("listings", settings->listings, LISTINGS, &listings, NULL))
        return fail(error, ERROR_INVALID, "--listings takes all, program or none.");
    if (!parse_choice("stacks", settings->stacks, STACKS, &unwinding, NULL))
        return fail(error, ERROR_INVALID, "--stacks takes dwarf, fp or none.");
    if (settings->frequency < 1 && settings->frequency != NO_FREQUENCY)
        return fail(error, ERROR_INVALID, "--frequency takes a number above 0.");
    if (settings->recorder.stack_bytes < 1 || settings->recorder.stack_bytes > MOST_STACK_BYTES)
        return fail(error, ERROR_INVALID, "--stack-bytes takes a number from 1 to %d.", MOST_STACK_BYTES);
    if (settings->repeat < 1 || settings->repeat > MOST_REPEATS)
        return fail(error, ERROR_INVALID, "--repeat takes a number from 1 to %d.", MOST_REPEATS);
    settings->perf.listings = (Listings)listings;
    settings->recorder.unwinding = (Unwinding)unwinding;
    settings->recorder.frequency = MAX(settings->frequency, 0);
    return TRUE;
}

/* What follows "--" is hidden from the option parser, so that it reaches the command untouched. */
static gboolean parse(RecordSettings *settings, int argc, char **argv, GError **error) {
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &settings->output,
         "Write a run file instead of storing the run; into DIR/, a file for each rank", "FILE"},
        {"repeat", 0, 0, G_OPTION_ARG_INT, &settings->repeat,
         "Record the command this many times, so that comparisons know its noise", "N"},
        {"project", 0, 0, G_OPTION_ARG_STRING, &settings->labels.project, "The run's project", "P"},
        {"name", 0, 0, G_OPTION_ARG_STRING, &settings->labels.name, "The run's name (default: the program's)",
         "N"},
        {"notes", 0, 0, G_OPTION_ARG_STRING, &settings->notes, "Notes on the run", "TEXT"},
        {"commit", 0, 0, G_OPTION_ARG_STRING, &settings->labels.commit, "The commit that was measured", "ID"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &settings->labels.branch, "Its branch", "NAME"},
        {"frequency", 'F', 0, G_OPTION_ARG_INT, &settings->frequency,
         "Samples per second and thread (default: 999, less in a large run)", "HZ"},
        {"stacks", 0, 0, G_OPTION_ARG_STRING, &settings->stacks,
         "How to find callers: dwarf (default), fp or none", "HOW"},
        {"stack-bytes", 0, 0, G_OPTION_ARG_INT, &settings->recorder.stack_bytes,
         "How much of the stack dwarf sees (default: 8192)", "N"},
        {"listings", 0, 0, G_OPTION_ARG_STRING, &settings->listings,
         "Whose source and assembly to keep: all (default), program or none", "WHICH"},
        {"remarks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&settings->logs,
         "Attach the compiler's remarks in this build log to the loops", "LOG"},
        {"no-host", 0, 0, G_OPTION_ARG_NONE, &settings->perf.without_host, "Leave out the host's name", NULL},
        {NULL},
    };
    int own = 0;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    settings->command = own + 1 < argc ? argv + own + 1 : NULL;
    if (!command_parse(&RECORD_COMMAND, entries, &own, &argv, error))
        return FALSE;
    if (!settings->command || own > 1)
        return fail(error, ERROR_INVALID,
                    "Put the command after \"--\", as in: loopscope record -- ./solver input.dat");
    return read_choices(settings, error) && labels_check(&settings->labels, error);
}

/* Finds out now what would otherwise waste a long run. */
static gboolean check_ready(const RecordSettings *settings, GError **error) {
    g_autofree char *program = g_find_program_in_path(settings->command[0]);
    if (!program)
        return fail(
            error, ERROR_NOT_FOUND,
            "\"%s\" is not a program that can be run. Give its path, as in ./solver, and each argument as a "
            "word of its own: no shell is involved.",
            settings->command[0]);
    if (settings->repeat > 1 && settings->rank)
        return fail(error, ERROR_INVALID,
                    "A rank cannot repeat its job. Put the launcher after \"--\", or start the job several "
                    "times with the same -o DIR/.");
    if (settings->repeat > 1 && settings->output && !output_is_folder(settings->output))
        return fail(error, ERROR_INVALID,
                    "--repeat writes a file for each repeat. Name a folder, as in -o main/.");
    return !settings->output || output_prepare(settings->output, error);
}

/* A job of one task is an ordinary command, unless it is given a folder as any job would be. */
static gboolean is_rank(const RecordSettings *settings, Rank *rank) {
    g_auto(GStrv) environment = g_get_environ();
    *rank = (Rank){.started_s = (double)g_get_real_time() / G_USEC_PER_SEC, .exit_status = EXIT_FAILED};
    return launch_read(environment, &rank->launch) && !is_launcher(settings->command[0]) &&
           (rank->launch.size != 1 ||
            (settings->output && output_is_folder(settings->output) && settings->repeat == 1));
}

/* Returns how the command failed, which the caller frees; NULL if it did not. */
static char *failure_words(int status) {
    if (status == 0 || was_interrupted(status))
        return NULL;
    return WIFEXITED(status)
               ? g_strdup_printf("exit status %d", WEXITSTATUS(status))
               : g_strdup_printf("signal %d (%s)", WTERMSIG(status), g_strsignal(WTERMSIG(status)));
}

static gboolean check_succeeded(const char *program, int status, GError **error) {
    g_autofree char *how = failure_words(status);
    return !how || fail(error, ERROR_INVALID,
                        "%s failed with %s, so no run was made. Fix that and record again.", program, how);
}

static char *quoted_command(char **words) {
    GString *text = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        gboolean is_plain = g_regex_match_simple("^[-\\w./=:,+@%]+\\z", *word, G_REGEX_RAW, 0);
        g_string_append_printf(text, word == words ? "%s" : " %s", is_plain ? *word : quoted);
    }
    return g_string_free(text, FALSE);
}

static Run *only_run(const GPtrArray *reports) {
    return g_ptr_array_index(((Report *)g_ptr_array_index(reports, 0))->runs, 0);
}

static GPtrArray *import_recording(const RecordSettings *settings, const char *path,
                                   const RecorderOutcome *outcome, GError **error) {
    g_autofree char *command = quoted_command(settings->command);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%FT%TZ");
    PerfOptions options = settings->perf;
    options.without_originals = settings->output != NULL;
    options.command = command;
    options.date = date;
    options.outcome = outcome;
    return perf_data_import(path, &options, error);
}

static void suggest_cycle_model(const Run *run, gboolean is_stored) {
    const double notable_percent = 5;
    gboolean is_wanted = FALSE;
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        is_wanted |= loop->evidence && !loop->evidence->model &&
                     row_get(loop, METRIC_SELF_COVERAGE) >= notable_percent;
    }
    if (!is_wanted)
        return;
    g_autofree char *next = is_stored
                                ? g_strdup_printf("run `loopscope reimport %" G_GINT64_FORMAT "`", run->id)
                                : g_strdup("record again");
    g_printerr("note: Hot loops have only rough cycle counts. For this processor's own, install a recent "
               "llvm-mca (the package llvm, or `module load llvm`) and %s.\n",
               next);
}

static gboolean deliver(const RecordSettings *settings, Store *store, GPtrArray *reports, GError **error) {
    const Run *run = only_run(reports);
    if (store && !store_save_reports(store, reports, error))
        return FALSE;
    g_autofree char *place =
        store ? command_run_url(store, run->id) : output_write_run(settings->output, run, error);
    if (!place)
        return FALSE;
    print_warnings(run->warnings);
    suggest_cycle_model(run, store && settings->perf.listings == LISTINGS_ALL);
    g_printerr("Recorded %s: %.2f s, %.0f samples, %u functions, %u loops.\n", run->name, run->profiled_s,
               run->samples, run->functions->len, run->loops->len);
    print_short_report(run);
    g_print("%s\n", place);
    return TRUE;
}

static void label_run(const RecordSettings *settings, GPtrArray *reports) {
    only_run(reports)->notes = run_text(only_run(reports), settings->notes);
    labels_apply(&settings->labels, reports);
    if (settings->remarks)
        add_remarks(only_run(reports), settings->remarks);
}

static GPtrArray *reports_without_samples(const RecordSettings *settings) {
    Report *report = report_new();
    Run *run = report_add_run(report, settings->command[0]);
    run->host = settings->perf.without_host ? NULL : run_text(run, g_get_host_name());
    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    g_ptr_array_add(reports, report);
    return reports;
}

/* A rank that failed or did next to nothing is still part of its job. The ranks share a terminal, so one
 * speaks. */
static gboolean deliver_rank(const RecordSettings *settings, GPtrArray *sampled, int status, GError **error) {
    g_autoptr(GPtrArray) reports = sampled ? g_ptr_array_ref(sampled) : reports_without_samples(settings);
    Run *run = only_run(reports);
    label_run(settings, reports);
    g_autofree char *failure = failure_words(status);
    if (failure)
        run_warn(run, "The program failed with %s.", failure);
    const Rank *rank = settings->rank;
    g_autofree char *path = output_write_rank(settings->output, run, &rank->launch, rank->started_s, error);
    if (path && !output_is_folder(settings->output))
        g_print("%s\n", path);
    if (path && rank->launch.rank == 0)
        g_printerr("Each rank writes a file. To make one run of them: loopscope import %s%s\n",
                   settings->output, output_is_folder(settings->output) ? "" : "*");
    return path != NULL;
}

/* Sets `worth_keeping` once the recording is known to hold a profile. */
static gboolean record(const RecordSettings *settings, Store *store, const char *path,
                       gboolean *worth_keeping, GError **error) {
    g_auto(RecorderOutcome) outcome = {0};
    if (!recorder_run(settings->command, &settings->recorder, path, &outcome, error))
        return FALSE;
    int status = outcome.wait_status;
    if (settings->rank)
        settings->rank->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    /* Part of a run is no repeat of a whole one. */
    if (settings->repeats && (settings->repeats->was_interrupted = was_interrupted(status)))
        return TRUE;
    g_autoptr(GError) unread = NULL;
    g_autoptr(GPtrArray) reports = import_recording(settings, path, &outcome, &unread);
    *worth_keeping = reports && only_run(reports)->samples >= FEWEST_SAMPLES;
    if (settings->rank && settings->output && (reports || unread->code == ERROR_INVALID))
        return deliver_rank(settings, reports, status, error);
    if (!check_succeeded(settings->command[0], status, error))
        return FALSE;
    *worth_keeping |= !reports && unread->code != ERROR_INVALID;
    if (!*worth_keeping && is_launcher(settings->command[0]) && !outcome.local.ranks)
        return fail(error, ERROR_INVALID,
                    "%s started no rank that could be sampled from here. " RECORD_EACH_RANK,
                    settings->command[0]);
    if (!*worth_keeping)
        return fail(error, ERROR_INVALID,
                    "%s gave too few samples to say anything. Give it a second or more of work, or raise "
                    "--frequency.",
                    settings->command[0]);
    if (!reports) {
        g_propagate_error(error, g_steal_pointer(&unread));
        return FALSE;
    }
    label_run(settings, reports);
    return settings->repeats ? repeats_add(settings->repeats, g_ptr_array_steal_index(reports, 0), error)
                             : deliver(settings, store, reports, error);
}

static gboolean record_in_temporary_folder(const RecordSettings *settings, Store *store, GError **error) {
    g_autofree char *folder = g_dir_make_tmp("loopscope-XXXXXX", error);
    if (!folder)
        return FALSE;
    g_autofree char *path = g_build_filename(folder, "perf.data", NULL);
    g_autoptr(GError) failure = NULL;
    gboolean worth_keeping = FALSE;
    if (!record(settings, store, path, &worth_keeping, &failure) && worth_keeping)
        return fail(error, ERROR_INVALID, "%s\nThe samples are kept: `loopscope import %s` stores them.",
                    failure->message, path);
    g_unlink(path);
    g_rmdir(folder);
    return !failure || fail(error, ERROR_INVALID, "%s", failure->message);
}

/* A repeat that fails, or is interrupted, does not lose those before it. */
static gboolean record_repeats(RecordSettings settings, Store *store, GError **error) {
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    Repeats repeats = {(guint)settings.repeat, settings.output, reports};
    settings.repeats = &repeats;
    gboolean goes_on = TRUE;
    while (goes_on && reports->len < repeats.wanted)
        goes_on = record_in_temporary_folder(&settings, store, error) && !repeats.was_interrupted;
    if (repeats.was_interrupted)
        fail(error, ERROR_INVALID, "Interrupted after %u of %u repeats.", reports->len, repeats.wanted);
    return reports->len && repeats_deliver(&repeats, store, goes_on ? error : NULL) && goes_on;
}

static ExitStatus run_record(int argc, char **argv, GError **error) {
    /* Static, because the option parser allocates its texts. */
    static RecordSettings settings = {
        .frequency = NO_FREQUENCY, .repeat = 1, .recorder.stack_bytes = DEFAULT_STACK_BYTES};
    if (!parse(&settings, argc, argv, error))
        return EXIT_USAGE;
    static Rank rank;
    settings.rank = is_rank(&settings, &rank) ? &rank : NULL;
    settings.recorder.launch = settings.rank ? &rank.launch : NULL;
    if (settings.rank && !settings.output && rank.launch.rank == 0)
        g_printerr("warning: Each rank will be a run of its own. For one run of the job, give -o DIR/ and "
                   "import that folder.\n");
    if (!check_ready(&settings, error) ||
        (settings.logs &&
         !(settings.remarks = remark_log_read_paths((const char *const *)settings.logs, error))))
        return EXIT_FAILED;
    g_autoptr(Store) store = settings.output ? NULL : command_open_store(error);
    if (!store && !settings.output)
        return EXIT_FAILED;
    gboolean is_done = settings.repeat > 1 ? record_repeats(settings, store, error)
                                           : record_in_temporary_folder(&settings, store, error);
    /* A launcher ends the whole job when a rank fails, so our own failure is not the program's. */
    if (settings.rank)
        return (ExitStatus)rank.exit_status;
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

const Command RECORD_COMMAND = {
    .name = "record",
    .arguments = "-- COMMAND...",
    .summary = "Run a command under perf and store its functions, loops and call paths",
    .examples = "  loopscope record -- ./solver input.dat\n"
                "  loopscope record --project solver --name 'after the fix' -- ./solver input.dat\n"
                "  loopscope record --repeat 5 -o main/ -- ./solver input.dat\n"
                "  loopscope record -o solver.loopscope.json -- mpirun -n 4 ./solver\n"
                "  srun loopscope record -o job/ -- ./solver\n",
    .run = run_record,
};
