#include "store/pool.h"

#include "base/error.h"

enum {
    MOST_IDLE_CONNECTIONS = 8,
    BUSY_TIMEOUT_MS = 120000
};

static const char SETTINGS[] = "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;"
                               "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216;";

gboolean fail_from_sqlite(GError **error, const Store *store, sqlite3 *db) {
    int code = sqlite3_errcode(db), detail = sqlite3_extended_errcode(db);
    /* SQLite reports a quota as a failure to write, and keeps no errno. */
    if (code == SQLITE_FULL || detail == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_FSYNC ||
        detail == SQLITE_IOERR_SHMSIZE)
        return fail(error, ERROR_DISK_FULL,
                    "Cannot write to %s: its disk is full or over quota. Nothing was changed.",
                    store->folder);
    if (code == SQLITE_BUSY)
        return fail(error, ERROR_BUSY, "Another program has kept %s locked. Try again.", store->path);
    return fail(error, ERROR_INTERNAL, "%s: %s.", store->path, sqlite3_errmsg(db));
}

static void finalize(gpointer statement) {
    sqlite3_finalize(statement);
}

void connection_free(Connection *connection) {
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->db);
    g_free(connection);
}

Connection *pool_take(Store *store, GError **error) {
    Connection *connection = g_async_queue_try_pop(store->idle);
    if (connection)
        return connection;
    connection = g_new0(Connection, 1);
    connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(store->path, &connection->db, flags, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(connection->db, BUSY_TIMEOUT_MS) == SQLITE_OK &&
        sqlite3_exec(connection->db, SETTINGS, NULL, NULL, NULL) == SQLITE_OK)
        return connection;
    fail_from_sqlite(error, store, connection->db);
    connection_free(connection);
    return NULL;
}

void pool_give_back(Store *store, Connection *connection) {
    if (g_async_queue_length(store->idle) < MOST_IDLE_CONNECTIONS)
        g_async_queue_push_front(store->idle, connection);
    else
        connection_free(connection);
}
