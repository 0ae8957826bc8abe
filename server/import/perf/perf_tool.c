#include "import/perf/perf_tool.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "base/error.h"

#define PARANOID_SETTING "/proc/sys/kernel/perf_event_paranoid"

static gboolean check_installed(GError **error) {
    g_autofree char *path = g_find_program_in_path("perf");
    return path || fail(error, ERROR_NOT_FOUND,
                        "perf is not installed. Install linux-perf (Debian), linux-tools-generic (Ubuntu) or "
                        "perf (Fedora, RHEL, SUSE), or add its folder to PATH.");
}

/* Returns what perf printed, which the caller frees. If perf fails, the message is its own. */
static char *capture(char **argv, GError **error) {
    g_autofree char *output = NULL, *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_steal_pointer(&output);
    fail(error, ERROR_MALFORMED, "`perf %s` failed:\n%s", argv[1], g_strstrip(complaint));
    return NULL;
}

static GStrv record_arguments(int frequency, const char *const *options, const char *path,
                              char *const *command) {
    g_autofree char *hertz = g_strdup_printf("%d", frequency);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    const char *const start[] = {
        "perf", "record", "--no-bpf-event", "--no-buildid-cache", "-e", "cpu-clock", "-F", hertz, "-o",
        path,   NULL};
    const char *const *const parts[] = {start, options, (const char *const[]){"--", NULL},
                                        (const char *const *)command};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        for (const char *const *word = parts[i]; *word; word++)
            g_strv_builder_add(arguments, *word);
    return g_strv_builder_end(arguments);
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

/* perf ends with its command's status, so its own failures are found beforehand, on a command that cannot
 * fail. */
static gboolean check_permitted(int frequency, const char *path, GError **error) {
    g_auto(GStrv) argv = record_arguments(frequency, (const char *const[]){"--no-buildid", NULL}, path,
                                          (char *const[]){"true", NULL});
    g_autoptr(GError) failure = NULL;
    g_autofree char *output = capture(argv, &failure);
    g_unlink(path);
    if (output)
        return TRUE;
    if (g_regex_match_simple("perf_event_paranoid|No permission|not permitted", failure->message, G_REGEX_RAW,
                             0))
        return explain_refusal(error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static volatile sig_atomic_t recorder;

/* A terminal sends Ctrl-C to perf too, but `kill` and batch systems may signal this process alone. */
static void pass_on(int signal_number) {
    if (signal_number == SIGTERM)
        kill(recorder, SIGTERM);
}

/* Outlives an interruption, so that the samples so far still make a run. */
static void wait_for_recorder(GPid perf, int *wait_status) {
    struct sigaction action = {.sa_handler = pass_on, .sa_flags = SA_RESTART}, interrupt, terminate;
    recorder = perf;
    sigaction(SIGINT, &action, &interrupt);
    sigaction(SIGTERM, &action, &terminate);
    waitpid(perf, wait_status, 0);
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGTERM, &terminate, NULL);
}

gboolean perf_tool_record(char *const *command, int frequency, const char *path, int *wait_status,
                          GError **error) {
    if (!check_installed(error) || !check_permitted(frequency, path, error))
        return FALSE;
    g_auto(GStrv) argv = record_arguments(frequency, (const char *const[]){"--quiet", NULL}, path, command);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        G_SPAWN_DO_NOT_REAP_CHILD;
    GPid perf;
    if (!g_spawn_async(NULL, argv, NULL, flags, NULL, NULL, &perf, error))
        return FALSE;
    wait_for_recorder(perf, wait_status);
    return TRUE;
}

static gboolean read_stream(Script *script, int descriptor, GError **error) {
    enum {
        PIPE_BYTES = 1 << 20
    };
    /* With a roomy pipe, perf and we wait for each other less. */
    (void)fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    FILE *stream = fdopen(descriptor, "r");
    g_autofree char *line = NULL;
    size_t capacity = 0;
    gboolean is_read = TRUE;
    while (is_read && getline(&line, &capacity, stream) >= 0)
        is_read = script_read_line(script, line, error);
    (void)fclose(stream);
    return is_read;
}

Script *perf_tool_script(const char *path, GError **error) {
    const char *argv[] = {"perf",
                          "script",
                          "--force",
                          "--input",
                          path,
                          "--header",
                          "--hide-call-graph",
                          "--no-demangle",
                          "--show-mmap-events",
                          "--show-task-events",
                          "--show-lost-events",
                          "--fields",
                          "pid,tid,time,period,event,ip,sym,symoff,dso",
                          NULL};
    GPid perf;
    int output, status = 0;
    if (!check_installed(error) ||
        !g_spawn_async_with_pipes(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                  NULL, NULL, &perf, NULL, &output, NULL, error))
        return NULL;
    g_autoptr(Script) script = script_new(TRUE);
    gboolean is_read = read_stream(script, output, error);
    waitpid(perf, &status, 0);
    if (!is_read)
        return NULL;
    if (status != 0) {
        fail(error, ERROR_MALFORMED,
             "`perf script` cannot read %s. If the recording was cut short, make it again.", path);
        return NULL;
    }
    script_close(script);
    return g_steal_pointer(&script);
}

GHashTable *perf_tool_build_ids(const char *path, GError **error) {
    const char *argv[] = {"perf", "buildid-list", "--force", "--input", path, NULL};
    g_autofree char *output = capture((char **)argv, error);
    if (!output)
        return NULL;
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char *rest = output; rest;) {
        char *file = strsep(&rest, "\n"), *id = strsep(&file, " ");
        if (file && *id)
            g_hash_table_insert(ids, g_strdup(g_strchug(file)), g_strdup(id));
    }
    return ids;
}
