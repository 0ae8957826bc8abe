#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/error.h"
#include "store/journal.h"
#include "store/migrate.h"
#include "store/pool.h"

/* Runs a statement that SQLite does not allow inside a transaction. */
static gboolean run_alone(Store *store, const char *sql, GError **error) {
    Connection *connection = pool_take(store, error);
    if (!connection)
        return FALSE;
    gboolean done = sqlite3_exec(connection->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
                    fail_from_sqlite(error, store, connection->db);
    pool_give_back(store, connection);
    return done;
}

static gboolean set_journal_mode(Store *store, GError **error) {
    enum {
        MOST_TRIES = 100,
        PAUSE_US = 20000
    };
    struct statfs file_system;
    if (statfs(store->folder, &file_system) != 0)
        return fail(error, ERROR_INTERNAL, "Cannot use %s: %s.", store->folder, g_strerror(errno));
    /* Large pages spare an import three quarters of its system calls. Only a new database takes the size. */
    g_autofree char *sql = g_strconcat("PRAGMA page_size = 16384; PRAGMA journal_mode = ",
                                       journal_mode_for((guint32)file_system.f_type), NULL);
    /* Changing the mode does not wait for locks, and two programs may create the database at once. */
    for (int tries = 1; tries < MOST_TRIES; tries++) {
        if (run_alone(store, sql, NULL))
            return TRUE;
        g_usleep(PAUSE_US);
    }
    return run_alone(store, sql, error);
}

Store *store_open(const char *folder, GError **error) {
    /* Its statistics take a global lock for every allocation. Only the first call in a process has effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (g_mkdir_with_parents(folder, S_IRWXU) != 0) {
        fail(error, ERROR_INVALID, "Cannot create the data folder %s: %s.", folder, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Store) store = g_new0(Store, 1);
    store->folder = g_canonicalize_filename(folder, NULL);
    store->path = g_build_filename(store->folder, DATABASE_FILE, NULL);
    store->idle = g_async_queue_new_full((GDestroyNotify)connection_free);
    store->cache = run_cache_new();
    g_mutex_init(&store->writer);
    /* Made here so that it, and the journals that copy its mode, are the owner's alone. */
    int created = open(store->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (created >= 0)
        close(created);
    if (!store_check_version(store, error) || !set_journal_mode(store, error) || !store_migrate(store, error))
        return NULL;
    return g_steal_pointer(&store);
}

void store_close(Store *store) {
    run_cache_free(store->cache);
    g_async_queue_unref(store->idle);
    g_mutex_clear(&store->writer);
    g_free(store->path);
    g_free(store->folder);
    g_free(store);
}

const char *store_folder(const Store *store) {
    return store->folder;
}

gboolean store_backup(Store *store, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INVALID, "%s exists already. Name a new file.", path);
    /* Written under another name first, so that an interrupted backup is never taken for a whole one. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *partial = g_strconcat(absolute, ".partial-XXXXXX", NULL);
    int descriptor = g_mkstemp(partial);
    if (descriptor < 0)
        return fail(error, ERROR_INVALID, "Cannot write %s: %s.", path, g_strerror(errno));
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", partial);
    g_autoptr(GError) cause = NULL;
    gboolean done =
        run_alone(store, sql, &cause) && fsync(descriptor) == 0 && g_rename(partial, absolute) == 0;
    if (!done) {
        gboolean is_full = g_error_matches(cause, LOOPSCOPE_ERROR, ERROR_DISK_FULL);
        const char *reason = cause ? cause->message : g_strerror(errno);
        fail(error, is_full ? ERROR_DISK_FULL : ERROR_INTERNAL, "Cannot write %s: %s", path,
             is_full ? "its disk is full." : reason);
        g_unlink(partial);
    }
    sqlite3_free(sql);
    close(descriptor);
    return done;
}
