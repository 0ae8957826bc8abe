#include "import/perf/perf_tool.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/error.h"

gboolean perf_tool_check_installed(GError **error) {
    g_autofree char *path = g_find_program_in_path("perf");
    return path || fail(error, ERROR_NOT_FOUND,
                        "perf is not installed. Install linux-perf (Debian), linux-tools-generic (Ubuntu) or "
                        "perf (Fedora, RHEL, SUSE), or add its folder to PATH.");
}

/* perf would ask the servers in DEBUGINFOD_URLS for each binary without debug data, for minutes and in
 * silence. */
static GStrv offline_environment(void) {
    return g_environ_setenv(g_get_environ(), "DEBUGINFOD_URLS", "", TRUE);
}

char *perf_tool_capture(char **argv, GError **error) {
    g_auto(GStrv) environment = offline_environment();
    g_autofree char *output = NULL, *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status,
                      error))
        return NULL;
    if (status == 0)
        return g_steal_pointer(&output);
    fail(error, ERROR_MALFORMED, "`perf %s` failed:\n%s", argv[1], g_strstrip(complaint));
    return NULL;
}

char *perf_tool_help(const char *command) {
    char *help = NULL;
    g_spawn_sync(NULL, (char *[]){"perf", (char *)command, "-h", NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &help, NULL, NULL);
    return help ? help : g_strdup("");
}

struct PerfOutput {
    GPid perf;
    FILE *stream; /* NULL once perf has ended */
    int errors;
    char *line;
    size_t capacity;
};

PerfOutput *perf_output_open(const char *const *argv, GError **error) {
    enum {
        PIPE_BYTES = 1 << 20
    };
    g_auto(GStrv) environment = offline_environment();
    PerfOutput output = {.errors = memfd_create("perf", MFD_CLOEXEC)};
    int descriptor;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, argv, (const char *const *)environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
            NULL, NULL, -1, -1, output.errors, NULL, NULL, 0, &output.perf, NULL, &descriptor, NULL, error)) {
        g_close(output.errors, NULL);
        return NULL;
    }
    /* With a roomy pipe, perf and we wait for each other less. */
    (void)fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    output.stream = fdopen(descriptor, "r");
    return g_memdup2(&output, sizeof output);
}

char *perf_output_line(PerfOutput *output) {
    return getline(&output->line, &output->capacity, output->stream) >= 0 ? output->line : NULL;
}

/* Returns whether perf succeeded. */
static gboolean wait_for_perf(PerfOutput *output) {
    int status = 0;
    (void)fclose(g_steal_pointer(&output->stream));
    waitpid(output->perf, &status, 0);
    return status == 0;
}

/* Returns the end of what perf printed on its standard error, which the caller frees. */
static char *complaint_of(const PerfOutput *output) {
    enum {
        MOST_BYTES = 4096
    };
    char text[MOST_BYTES];
    ssize_t size =
        pread(output->errors, text, MOST_BYTES, MAX(lseek(output->errors, 0, SEEK_END) - MOST_BYTES, 0));
    return g_strstrip(g_strndup(text, (gsize)MAX(size, 0)));
}

gboolean perf_output_finish(PerfOutput *output, char **complaint) {
    gboolean has_succeeded = wait_for_perf(output);
    *complaint = complaint_of(output);
    return has_succeeded;
}

void perf_output_free(PerfOutput *output) {
    if (output->stream) {
        kill(output->perf, SIGKILL);
        wait_for_perf(output);
    }
    g_close(output->errors, NULL);
    g_free(output->line);
    g_free(output);
}

gboolean perf_tool_read_build_ids(const char *path, GHashTable *ids, GError **error) {
    const char *argv[] = {"perf", "buildid-list", "--force", "--input", path, NULL};
    g_autofree char *output = perf_tool_capture((char **)argv, error);
    if (!output)
        return FALSE;
    for (char *rest = output; rest;) {
        char *file = strsep(&rest, "\n"), *id = strsep(&file, " ");
        if (file && *id)
            g_hash_table_insert(ids, g_strdup(g_strchug(file)), g_strdup(id));
    }
    return TRUE;
}
