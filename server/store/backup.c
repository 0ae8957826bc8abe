/* A backup is written under another name first, so that an interrupted one is never taken for a whole one. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "store/database.h"

/* A process that removes the partial files once this one lets go of `pipe`, which even SIGKILL makes it do.
 * An unnamed file would need none, but SQLite cannot open one, and network file systems have none. */
typedef struct {
    pid_t process;
    int pipe;
} Cleaner;

static Cleaner cleaner_start(const char *partial) {
    g_autofree char *journal = g_strconcat(partial, "-journal", NULL);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (Cleaner){-1, -1};
    pid_t process = fork();
    if (process == 0) {
        setsid(); /* out of reach of Ctrl+C */
        close(ends[1]);
        for (char byte; read(ends[0], &byte, 1) < 0 && errno == EINTR;)
            continue;
        unlink(journal);
        unlink(partial);
        _exit(0);
    }
    close(ends[0]);
    return (Cleaner){process, ends[1]};
}

static void cleaner_finish(Cleaner cleaner) {
    if (cleaner.pipe >= 0)
        close(cleaner.pipe);
    if (cleaner.process > 0)
        waitpid(cleaner.process, NULL, 0);
}

gboolean store_backup(Store *store, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INVALID, "%s exists already. Name a new file.", path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *partial = g_strdup_printf("%s.partial-%.8s", absolute, unique);
    Cleaner cleaner = cleaner_start(partial);
    int descriptor = open(partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", partial);
    g_autoptr(GError) cause = NULL;
    gboolean done = descriptor >= 0 && db_run_alone(store, sql, &cause) && fsync(descriptor) == 0 &&
                    g_rename(partial, absolute) == 0;
    if (!done) {
        gboolean is_full = g_error_matches(cause, LOOPSCOPE_ERROR, ERROR_DISK_FULL);
        const char *reason = cause ? cause->message : g_strerror(errno);
        fail(error,
             is_full ? ERROR_DISK_FULL
             : cause ? ERROR_INTERNAL
                     : ERROR_INVALID,
             "Cannot write %s: %s%s", path, is_full ? "its disk is full." : reason, cause ? "" : ".");
        g_unlink(partial);
    }
    sqlite3_free(sql);
    if (descriptor >= 0)
        close(descriptor);
    cleaner_finish(cleaner);
    return done;
}
