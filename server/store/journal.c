#include "store/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>

#include "base/error.h"

#define NFS_EXPORTS "/var/lib/nfs/etab"
#define SHARED_NOTE                                                                                          \
    "While this file is here, loopscope keeps the database safe to open from several machines.\n"

enum {
    MOST_TRIES = 100,
    PAUSE_US = 20000,
};

static const guint32 NETWORK_FILE_SYSTEMS[] = {
    0x00006969, /* NFS */
    0x0bd00bd0, /* Lustre */
    0x47504653, /* GPFS */
    0x19830326, /* BeeGFS */
    0x00c36400, /* CephFS */
    0xaad7aaea, /* PanFS */
    0x18031977, /* WekaFS */
    0x20030528, /* OrangeFS */
    0x5346414f, /* AFS */
    0x6b414653, /* kAFS */
    0xff534d42, /* CIFS */
    0xfe534d42, /* SMB2 */
    0x01161970, /* GFS2 */
    0x7461636f, /* OCFS2 */
    0x01021997, /* 9P */
    0x65735546, /* FUSE, which may be any of these */
};

gboolean is_network_file_system(guint32 type) {
    for (size_t i = 0; i < G_N_ELEMENTS(NETWORK_FILE_SYSTEMS); i++)
        if (NETWORK_FILE_SYSTEMS[i] == type)
            return TRUE;
    return FALSE;
}

gboolean is_exported(const char *folder, const char *exports) {
    g_auto(GStrv) lines = g_strsplit(exports, "\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, " \t")] = '\0';
        g_autofree char *root = g_strcompress(*line);
        gsize length = g_str_equal(root, "/") ? 0 : strlen(root);
        if (*root == '/' && strncmp(folder, root, length) == 0 && (!folder[length] || folder[length] == '/'))
            return TRUE;
    }
    return FALSE;
}

gboolean find_folder_place(const char *folder, FolderPlace *place, GError **error) {
    struct statfs file_system;
    g_autofree char *real = realpath(folder, NULL);
    if (!real || statfs(real, &file_system) != 0)
        return fail(error, ERROR_INTERNAL, "Cannot use %s: %s.", folder, g_strerror(errno));
    g_autofree char *exports = NULL;
    if (is_network_file_system((guint32)file_system.f_type))
        *place = FOLDER_MOUNTED;
    else if (g_file_get_contents(NFS_EXPORTS, &exports, NULL, NULL) && is_exported(real, exports))
        *place = FOLDER_EXPORTED;
    else
        *place = FOLDER_LOCAL;
    return TRUE;
}

static gboolean is_marked_shared(const Store *store) {
    g_autofree char *path = g_build_filename(store->folder, SHARED_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The header's format version is 2 in a database with a write-ahead log. It is read without a lock, so that
 * neither a writer nor the log's shared memory is met. */
static gboolean has_log(sqlite3 *db) {
    const sqlite3_int64 version_offset = 18;
    sqlite3_file *file = NULL;
    guint8 version = 0;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file && file->pMethods && file->pMethods->xRead(file, &version, 1, version_offset) == SQLITE_OK &&
           version == 2;
}

/* In exclusive mode SQLite keeps the log's index in its own memory. Returns FALSE while any other program has
 * the database open with its log. Other faults are left for the first query to report. */
static gboolean try_leaving_log(const Store *store) {
    sqlite3 *db = NULL;
    int result = sqlite3_open_v2(store->path, &db, SQLITE_OPEN_READWRITE, NULL);
    if (result == SQLITE_OK && has_log(db))
        result = sqlite3_exec(db, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE", NULL, NULL,
                              NULL);
    sqlite3_close(db);
    return result != SQLITE_BUSY;
}

gboolean journal_make_safe(Store *store, FolderPlace place, GError **error) {
    g_autofree char *path = g_build_filename(store->folder, SHARED_FILE, NULL);
    gboolean is_marked = is_marked_shared(store);
    if (place == FOLDER_LOCAL && !is_marked)
        return TRUE;
    store->is_shared = TRUE;
    /* A full disk must not keep the runs from being read. */
    if (!is_marked)
        g_file_set_contents(path, SHARED_NOTE, -1, NULL);
    for (int tries = 1; !try_leaving_log(store); tries++) {
        if (place != FOLDER_MOUNTED)
            return TRUE; /* the log is safe from here, and goes once nobody has it open */
        if (tries == MOST_TRIES)
            return fail(
                error, ERROR_BUSY,
                "%s is open on the machine whose disk it is on, in a way that is unsafe over a network. "
                "The folder is now marked as shared: restart 'loopscope serve' there once, and try again.",
                store->path);
        g_usleep(PAUSE_US);
    }
    return TRUE;
}

gboolean journal_start(Store *store, GError **error) {
    /* Large pages spare an import three quarters of its system calls. Only a new database takes the size. */
    const char *sql =
        store->is_shared ? "PRAGMA page_size = 16384" : "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL";
    /* Changing the mode does not wait for locks, and two programs may create the database at once. */
    for (int tries = 1; tries < MOST_TRIES; tries++) {
        if (db_run_alone(store, sql, NULL))
            return TRUE;
        g_usleep(PAUSE_US);
    }
    return db_run_alone(store, sql, error);
}
