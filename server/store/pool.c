#include "store/pool.h"

#include <errno.h>

#include "model/error.h"

enum {
    MOST_IDLE_CONNECTIONS = 8,
    BUSY_TIMEOUT_MS = 120000
};

static const char SETTINGS[] = "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;"
                               "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216;";

gboolean fail_from_sqlite(GError **error, const Store *store, sqlite3 *db) {
    int code = sqlite3_errcode(db), cause = sqlite3_system_errno(db);
    gboolean no_room = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && no_room))
        return fail(error, ERROR_DISK_FULL, "The disk that holds %s is full. Nothing was changed.",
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
