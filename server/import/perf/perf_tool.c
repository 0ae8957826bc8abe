#include "import/perf/perf_tool.h"

#include <fcntl.h>
#include <glib/gstdio.h>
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

/* `complaint` gets perf's standard error, which the caller frees. */
static Script *run_script(const char *path, const char *fields, char **complaint, GError **error) {
    enum {
        MOST_COMPLAINT_BYTES = 4096
    };
    /* Inlining is left to libdw: perf misses most of it. Its default depth is 127. */
    const char *argv[] = {"perf",
                          "script",
                          "--force",
                          "--input",
                          path,
                          "--header",
                          "--no-inline",
                          "--max-stack",
                          "8192",
                          "--no-demangle",
                          "--show-mmap-events",
                          "--show-task-events",
                          "--show-lost-events",
                          "--fields",
                          fields,
                          NULL};
    g_auto(GStrv) environment = offline_environment();
    GPid perf;
    int output, status = 0, errors = memfd_create("perf", MFD_CLOEXEC);
    g_autoptr(Script) script = script_new(TRUE);
    gboolean is_started = g_spawn_async_with_pipes_and_fds(
        NULL, argv, (const char *const *)environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
        NULL, -1, -1, errors, NULL, NULL, 0, &perf, NULL, &output, NULL, error);
    gboolean is_read = is_started && read_stream(script, output, error);
    if (is_started)
        waitpid(perf, &status, 0);
    *complaint = g_malloc0(MOST_COMPLAINT_BYTES + 1);
    if (pread(errors, *complaint, MOST_COMPLAINT_BYTES,
              MAX(lseek(errors, 0, SEEK_END) - MOST_COMPLAINT_BYTES, 0)) > 0)
        script_read_complaint(script, *complaint);
    g_close(errors, NULL);
    if (is_read && status != 0)
        fail(error, ERROR_MALFORMED,
             "`perf script` cannot read %s. If the recording was cut short, make it again.\n%s", path,
             g_strstrip(*complaint));
    return is_read && status == 0 ? g_steal_pointer(&script) : NULL;
}

Script *perf_tool_script(const char *path, GError **error) {
    if (!perf_tool_check_installed(error))
        return NULL;
    g_autofree char *complaint = NULL;
    Script *script = run_script(path, "pid,tid,time,period,event,ip,sym,symoff,dso", &complaint, error);
    /* `perf record --per-thread` takes no times. */
    if (!script && strstr(complaint, "TIME attribute")) {
        g_clear_error(error);
        g_clear_pointer(&complaint, g_free);
        script = run_script(path, "pid,tid,period,event,ip,sym,symoff,dso", &complaint, error);
    }
    if (script)
        script_close(script);
    return script;
}

GHashTable *perf_tool_build_ids(const char *path, GError **error) {
    const char *argv[] = {"perf", "buildid-list", "--force", "--input", path, NULL};
    g_autofree char *output = perf_tool_capture((char **)argv, error);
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
