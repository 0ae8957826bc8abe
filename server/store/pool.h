/* The connections of one Store. */
#pragma once

#include <sqlite3.h>

#include "store/run_cache.h"
#include "store/store.h"

typedef struct {
    sqlite3 *db;
    GHashTable *statements; /* SQL text to sqlite3_stmt */
} Connection;

struct Store {
    char *folder;
    char *path;
    GAsyncQueue *idle; /* Connection */
    GMutex writer;     /* this process's writers queue here, rather than poll SQLite's lock */
    RunCache *cache;
};

Connection *pool_take(Store *store, GError **error);
void pool_give_back(Store *store, Connection *connection);
void connection_free(Connection *connection);

/* Turns the connection's last failure into a message for the user, and returns FALSE. */
gboolean fail_from_sqlite(GError **error, const Store *store, sqlite3 *db);
