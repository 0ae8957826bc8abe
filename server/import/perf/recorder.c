/* A sample with a copy of the stack is 8 kB, so the rate must fall as threads and time grow. perf cannot
 * change an event's rate, but can switch events on and off: it gets one for each rate, and we tell it which
 * to use. Each sample is weighted by its period, so the sums stay right. */
#include "import/perf/recorder.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#include "base/error.h"
#include "import/perf/perf_tool.h"

#define PARANOID_SETTING "/proc/sys/kernel/perf_event_paranoid"
#define MOST_FILE_BYTES (2LL << 30)

/* None is round, so as not to keep step with the program's timers. The first keeps the cost of copying stacks
 * under 5%. */
static const int RATES[RATE_COUNT] = {999, 499, 127, 31, 7};

enum {
    RATE_WITHOUT_COPIES = 1999,
    MOST_SAMPLES_PER_SECOND = 16000,  /* of all threads */
    BURST_SAMPLES_PER_SECOND = 64000, /* until the rate is lowered; perf heeds nothing while it lags */
    SAMPLES_PER_RATE = 100000,
    CHECK_MICROSECONDS = 25000,
    FIRST_SWITCH = 4, /* in checks */
    SWITCH_SPACING = 8,
};

/* What the perf of RHEL 8 may lack, by its minor release, or the kernel refuse. */
typedef struct {
    gboolean knows_bpf, compresses, takes_commands, has_large_buffers, has_user_frames_only;
} PerfFeatures;

typedef struct {
    const RecorderOptions *options;
    const char *path;
    PerfFeatures features;
    char *control_path; /* of the pipe that perf takes commands from */
    int control;
    guint first_rate, rate_count;
} Recorder;

void pace_update(Pace *pace, double cpu_s, double elapsed_s) {
    pace->samples += cpu_s * RATES[pace->rate];
    while (pace->rate + 1 < RATE_COUNT && (pace->samples > SAMPLES_PER_RATE ||
                                           cpu_s * RATES[pace->rate] > MOST_SAMPLES_PER_SECOND * elapsed_s))
        *pace = (Pace){pace->rate + 1};
}

/* How many recorders this machine may have at once. */
static long count_recorders(const RecorderOptions *options) {
    long processors = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    return !options->launch ? 1 : options->launch->size ? MIN(options->launch->size, processors) : processors;
}

/* Each has a buffer for every processor, which is locked in memory. perf's own size is the least. */
static long buffer_kilobytes(const RecorderOptions *options) {
    const long all = 1L << 20, least = 512;
    long kilobytes = 4096,
         buffers = options->launch ? count_recorders(options) * sysconf(_SC_NPROCESSORS_ONLN) : 1;
    while (kilobytes > least && kilobytes * buffers > all)
        kilobytes /= 2;
    return kilobytes;
}

static void choose_rates(Recorder *recorder) {
    const RecorderOptions *options = recorder->options;
    gboolean is_paced = !options->frequency && options->unwinding == UNWIND_DWARF;
    gboolean can_step = recorder->features.takes_commands;
    gint64 most = (gint64)(can_step ? BURST_SAMPLES_PER_SECOND : MOST_SAMPLES_PER_SECOND) *
                  DEFAULT_STACK_BYTES / MAX(options->stack_bytes, DEFAULT_STACK_BYTES);
    recorder->first_rate = 0;
    while (is_paced && recorder->first_rate + 1 < RATE_COUNT &&
           (gint64)RATES[recorder->first_rate] * g_get_num_processors() > most)
        recorder->first_rate++;
    recorder->rate_count = is_paced && can_step ? RATE_COUNT - recorder->first_rate : 1;
}

static void add_word(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_word(GPtrArray *words, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, values));
    va_end(values);
}

static GStrv record_arguments(const Recorder *recorder, const char *option, char *const *command) {
    const RecorderOptions *options = recorder->options;
    GPtrArray *words = g_ptr_array_new();
    for (const char *const *word = (const char *const[]){"perf", "record", "--no-buildid-cache", option, "-o",
                                                         recorder->path, NULL};
         *word; word++)
        add_word(words, "%s", *word);
    if (recorder->features.has_user_frames_only)
        add_word(words, "--user-callchains");
    if (recorder->features.knows_bpf)
        add_word(words, "--no-bpf-event");
    for (guint i = recorder->first_rate; i < recorder->first_rate + recorder->rate_count; i++)
        add_word(words, "--event=cpu-clock/freq=%d,name=" RATE_EVENT_PREFIX "%u/",
                 options->frequency                   ? options->frequency
                 : options->unwinding == UNWIND_DWARF ? RATES[i]
                                                      : RATE_WITHOUT_COPIES,
                 i);
    if (options->unwinding == UNWIND_FRAME_POINTERS)
        add_word(words, "--call-graph=fp");
    if (options->unwinding == UNWIND_DWARF)
        add_word(words, "--call-graph=dwarf,%d", options->stack_bytes);
    /* DWARF's stacks come with the registers. Any perf that compresses can sample them. */
    if (options->unwinding != UNWIND_DWARF && recorder->features.compresses)
        add_word(words, "--user-regs");
    if (options->unwinding == UNWIND_DWARF && recorder->features.has_large_buffers)
        add_word(words, "--mmap-pages=%ldK", buffer_kilobytes(options));
    if (recorder->features.takes_commands)
        add_word(words, "--control=fifo:%s", recorder->control_path);
    if (options->unwinding != UNWIND_NONE && recorder->features.compresses)
        add_word(words, "-z");
    add_word(words, "--");
    for (; *command; command++)
        add_word(words, "%s", *command);
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static gboolean explain_refusal(GError **error) {
    g_autofree char *level = NULL;
    g_file_get_contents(PARANOID_SETTING, &level, NULL, NULL);
    return fail(
        error, ERROR_FORBIDDEN,
        "The kernel does not let you use perf: kernel.perf_event_paranoid is %s. It must be 2 or less: "
        "run `sudo sysctl kernel.perf_event_paranoid=2`, or ask an administrator. A container also needs "
        "`--cap-add PERFMON`.",
        level ? g_strstrip(level) : "unreadable");
}

static gboolean try_recording(const Recorder *recorder, GError **error) {
    g_auto(GStrv) argv = record_arguments(recorder, "--no-buildid", (char *const[]){"true", NULL});
    g_autofree char *output = perf_tool_capture(argv, error);
    g_unlink(recorder->path);
    return output != NULL;
}

/* perf leaves out the kernel's samples by itself where it must, but not its frames, which newer kernels
 * refuse too. */
static gboolean ask_for_less(PerfFeatures *features, const char *refusal, const char *help) {
    if (!features->has_user_frames_only && strstr(refusal, "perf_event_paranoid") &&
        strstr(help, "--user-callchains"))
        features->has_user_frames_only = TRUE;
    else if (features->has_large_buffers)
        features->has_large_buffers = FALSE;
    else
        return FALSE;
    return TRUE;
}

/* perf ends with its command's status, so its own failures are found beforehand, on a command that cannot
 * fail. */
static gboolean find_features(Recorder *recorder, GError **error) {
    g_autofree char *help = perf_tool_help("record");
    /* --control is older than commands that name an event, which came with --buildid-mmap. */
    recorder->features =
        (PerfFeatures){strstr(help, "--no-bpf-event") != NULL, strstr(help, "--compression-level") != NULL,
                       recorder->control >= 0 && strstr(help, "--buildid-mmap"), TRUE};
    choose_rates(recorder);
    g_autoptr(GError) failure = NULL;
    while (!try_recording(recorder, &failure) && ask_for_less(&recorder->features, failure->message, help))
        g_clear_error(&failure);
    if (!failure)
        return TRUE;
    if (g_regex_match_simple("perf_event_paranoid|No permission|not permitted", failure->message, G_REGEX_RAW,
                             0))
        return explain_refusal(error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

/* perf adds to an event's name where it may not sample the kernel, and ignores a name that it lacks. */
static void switch_rate(const Recorder *recorder, const char *verb, guint rate) {
    dprintf(recorder->control, "%s " RATE_EVENT_PREFIX "%u\n%s " RATE_EVENT_PREFIX "%u:u\n", verb, rate, verb,
            rate);
}

/* Returns a counter of the CPU time of this process and all that it will start, or -1. */
static int open_cpu_counter(void) {
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .inherit = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static double read_cpu_seconds(int counter) {
    guint64 nanoseconds = 0;
    return read(counter, &nanoseconds, sizeof nanoseconds) > 0 ? (double)nanoseconds / 1e9 : 0;
}

static double now_s(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* perf skips an event that it believes to be off, though the command's exec may have turned it on since. */
static void disable_other_rates(const Recorder *recorder, guint rate) {
    for (guint i = recorder->first_rate; i < recorder->first_rate + recorder->rate_count; i++) {
        if (i > rate)
            switch_rate(recorder, "enable", i);
        if (i != rate)
            switch_rate(recorder, "disable", i);
    }
}

/* Returns the fields of /proc/PID/stat that follow the name, which the caller frees; or NULL. */
static GStrv process_status(GPid process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", process), *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    return name_end ? g_strsplit(name_end + 2, " ", -1) : NULL;
}

/* Ask once perf has ended, and before it is reaped. wait4 would add perf's own use to that of its child. */
static void read_usage(GPid perf, RecorderOutcome *outcome) {
    enum {
        MINOR_FAULTS = 8,
        MAJOR_FAULTS = 10,
        SYSTEM_TICKS = 14
    };
    g_auto(GStrv) fields = process_status(perf);
    if (!fields || g_strv_length(fields) <= SYSTEM_TICKS)
        return;
    outcome->system_s = g_ascii_strtod(fields[SYSTEM_TICKS], NULL) / (double)sysconf(_SC_CLK_TCK);
    outcome->page_faults =
        g_ascii_strtod(fields[MINOR_FAULTS], NULL) + g_ascii_strtod(fields[MAJOR_FAULTS], NULL);
}

static gboolean has_ended(GPid perf, int flags) {
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)perf, &ended, WEXITED | WNOWAIT | flags) != 0 || ended.si_pid;
}

static gboolean command_is_running(GPid perf) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", perf, perf), *children = NULL;
    g_auto(GStrv) fields = g_file_get_contents(path, &children, NULL, NULL)
                               ? process_status((GPid)g_ascii_strtoll(children, NULL, 10))
                               : NULL;
    return fields && *fields[0] != 'Z';
}

static volatile sig_atomic_t running_perf, is_terminated;

/* A perf that takes no commands would end the program if it were ended, so it is suspended. */
static void stop_sampling(const Recorder *recorder, GPid perf) {
    if (recorder->features.takes_commands) {
        dprintf(recorder->control, "disable\n");
        return;
    }
    kill(perf, SIGSTOP);
    while (!is_terminated && command_is_running(perf))
        g_usleep(CHECK_MICROSECONDS);
    kill(perf, SIGCONT);
}

static void watch(const Recorder *recorder, GPid perf, int counter, RecorderOutcome *outcome) {
    Pace pace = {recorder->first_rate};
    gint64 most_bytes = recorder->options->most_file_bytes
                            ? recorder->options->most_file_bytes
                            : MAX(MOST_FILE_BYTES / count_recorders(recorder->options), MOST_FILE_BYTES / 8);
    double started_s = now_s(), checked_s = started_s, cpu_s = 0;
    for (guint check = 1, next_switch = FIRST_SWITCH;
         !has_ended(perf, is_known(outcome->cut_after_s) ? 0 : WNOHANG); check++) {
        g_usleep(CHECK_MICROSECONDS);
        /* Ranks mostly start in the first seconds. */
        if (!recorder->options->launch && check % (check < 400 ? 4 : 40) == 0)
            local_ranks_look(&outcome->local, perf);
        guint rate = pace.rate;
        double used_s = read_cpu_seconds(counter), time_s = now_s();
        if (recorder->rate_count > 1)
            pace_update(&pace, used_s - cpu_s, time_s - checked_s);
        cpu_s = used_s;
        checked_s = time_s;
        GStatBuf file;
        if (g_stat(recorder->path, &file) == 0 && file.st_size > most_bytes) {
            outcome->cut_after_s = time_s - started_s;
            stop_sampling(recorder, perf);
        } else if (pace.rate != rate || (recorder->rate_count > 1 && check == next_switch)) {
            /* The command's exec turns all events on, and we cannot tell when that is. Each switch takes
             * perf to every processor, so they are few. */
            next_switch *= check == next_switch ? SWITCH_SPACING : 1;
            if (pace.rate != rate)
                switch_rate(recorder, "enable", pace.rate);
            disable_other_rates(recorder, pace.rate);
        }
    }
    outcome->last_rate = pace.rate;
    if (!is_known(outcome->cut_after_s))
        read_usage(perf, outcome);
    waitpid(perf, &outcome->wait_status, 0);
}

/* A terminal sends Ctrl-C to perf too, but `kill` and batch systems may signal this process alone. */
static void pass_on(int signal_number) {
    if (signal_number == SIGTERM) {
        is_terminated = TRUE;
        kill(running_perf, SIGTERM);
    }
}

/* Outlives an interruption, so that the samples so far still make a run. */
static gboolean record(const Recorder *recorder, char *const *command, RecorderOutcome *outcome,
                       GError **error) {
    g_auto(GStrv) argv = record_arguments(recorder, "--quiet", command);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        G_SPAWN_DO_NOT_REAP_CHILD;
    int counter = recorder->rate_count > 1 ? open_cpu_counter() : -1;
    GPid perf;
    gboolean is_started = g_spawn_async(NULL, argv, NULL, flags, NULL, NULL, &perf, error);
    if (is_started) {
        struct sigaction action = {.sa_handler = pass_on, .sa_flags = SA_RESTART}, interrupt, terminate;
        running_perf = perf;
        sigaction(SIGINT, &action, &interrupt);
        sigaction(SIGTERM, &action, &terminate);
        watch(recorder, perf, counter, outcome);
        sigaction(SIGINT, &interrupt, NULL);
        sigaction(SIGTERM, &terminate, NULL);
    }
    if (counter >= 0)
        close(counter);
    return is_started;
}

void recorder_outcome_clear(RecorderOutcome *outcome) {
    g_clear_pointer(&outcome->local.ranks, g_hash_table_unref);
}

gboolean recorder_run(char *const *command, const RecorderOptions *options, const char *path,
                      RecorderOutcome *outcome, GError **error) {
    *outcome = UNKNOWN_OUTCOME;
    if (!perf_tool_check_installed(error))
        return FALSE;
    g_autofree char *control_path = g_strconcat(path, ".control", NULL);
    int control = mkfifo(control_path, 0600) == 0 ? open(control_path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    Recorder recorder = {options, path, {0}, control_path, control};
    gboolean is_recorded = find_features(&recorder, error) && record(&recorder, command, outcome, error);
    if (control >= 0)
        close(control);
    g_unlink(control_path);
    return is_recorded;
}
