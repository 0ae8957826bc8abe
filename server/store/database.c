#include "store/database.h"

#include "base/error.h"
#include "base/search.h"
enum {
    MOST_IDLE_CONNECTIONS = 8,
    BUSY_TIMEOUT_MS = 120000,
    CHECKPOINT_WAIT_MS = 2000,
};

/* Some builds of SQLite overwrite what is deleted, which takes as much room in the journal as it frees. */
static const char SETTINGS[] =
    "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = FAST;"
    "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216;";

typedef struct {
    sqlite3 *db;
    GHashTable *statements; /* SQL text to sqlite3_stmt */
} Connection;

struct Transaction {
    Store *store;
    TransactionKind kind;
    Connection *connection;
    GError *error;
};

gboolean fail_disk_full(const Store *store, GError **error) {
    return fail(error, ERROR_DISK_FULL,
                "Cannot write to %s: its disk is full or over quota. Nothing was changed. Deleting runs and "
                "emptying the trash frees space.",
                store->folder);
}

/* Turns the connection's last failure into a message for the user, and returns FALSE. */
static gboolean fail_from_sqlite(GError **error, const Store *store, sqlite3 *db) {
    int code = sqlite3_errcode(db), detail = sqlite3_extended_errcode(db);
    /* SQLite reports a quota as a failure to write, and keeps no errno. */
    if (code == SQLITE_FULL || detail == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_FSYNC ||
        detail == SQLITE_IOERR_SHMSIZE)
        return fail_disk_full(store, error);
    if (code == SQLITE_BUSY)
        return fail(error, ERROR_BUSY, "Another program has kept %s locked. Try again.", store->path);
    return fail(error, ERROR_INTERNAL, "%s: %s.", store->path, sqlite3_errmsg(db));
}

static void finalize(gpointer statement) {
    sqlite3_finalize(statement);
}

static void connection_free(Connection *connection) {
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->db);
    g_free(connection);
}

/* search_finds(typed, text, ...) in SQL. SQLite keeps the parsed search from row to row. */
static void search_finds_in_sql(sqlite3_context *context, int count, sqlite3_value **values) {
    Search *kept = sqlite3_get_auxdata(context, 0);
    Search *search = kept ? kept : search_new((const char *)sqlite3_value_text(values[0]));
    SearchWords found = 0;
    for (int i = 1; i < count; i++)
        found |= search_in_text(search, (const char *)sqlite3_value_text(values[i]));
    sqlite3_result_int(context, search_is_met(search, found));
    if (search && !kept)
        sqlite3_set_auxdata(context, 0, search, (GDestroyNotify)search_free);
}

static Connection *pool_take(Store *store, GError **error) {
    Connection *connection = g_async_queue_try_pop(store->idle);
    if (connection)
        return connection;
    connection = g_new0(Connection, 1);
    connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(store->path, &connection->db, flags, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(connection->db, BUSY_TIMEOUT_MS) == SQLITE_OK &&
        sqlite3_create_function(connection->db, "search_finds", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                search_finds_in_sql, NULL, NULL) == SQLITE_OK &&
        sqlite3_exec(connection->db, SETTINGS, NULL, NULL, NULL) == SQLITE_OK)
        return connection;
    fail_from_sqlite(error, store, connection->db);
    connection_free(connection);
    return NULL;
}

static void pool_give_back(Store *store, Connection *connection) {
    if (g_async_queue_length(store->idle) < MOST_IDLE_CONNECTIONS)
        g_async_queue_push_front(store->idle, connection);
    else
        connection_free(connection);
}

GAsyncQueue *db_pool_new(void) {
    return g_async_queue_new_full((GDestroyNotify)connection_free);
}

gboolean db_run_alone(Store *store, const char *sql, GError **error) {
    Connection *connection = pool_take(store, error);
    if (!connection)
        return FALSE;
    gboolean done = sqlite3_exec(connection->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
                    fail_from_sqlite(error, store, connection->db);
    sqlite3_exec(connection->db, SETTINGS, NULL, NULL, NULL);
    pool_give_back(store, connection);
    return done;
}

gint64 db_ask(Store *store, const char *sql) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    return db_run(transaction, sql, "");
}

void db_checkpoint(Store *store, gboolean empties_log) {
    Connection *connection = pool_take(store, NULL);
    if (!connection)
        return;
    sqlite3_busy_timeout(connection->db, CHECKPOINT_WAIT_MS);
    sqlite3_exec(connection->db,
                 empties_log ? "PRAGMA wal_checkpoint(TRUNCATE)" : "PRAGMA wal_checkpoint(PASSIVE)", NULL,
                 NULL, NULL);
    sqlite3_busy_timeout(connection->db, BUSY_TIMEOUT_MS);
    pool_give_back(store, connection);
}

static void note_failure(Transaction *transaction) {
    if (!transaction->error)
        fail_from_sqlite(&transaction->error, transaction->store, transaction->connection->db);
}

/* Turns on or off what `kind` does otherwise than the settings say. */
static void set_exceptions(sqlite3 *db, TransactionKind kind, gboolean is_on) {
    if (kind == FOR_WRITING_IF_FREE)
        sqlite3_busy_timeout(db, is_on ? 0 : BUSY_TIMEOUT_MS);
    if (kind == FOR_SWEEPING) {
        sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_FKEY, !is_on, NULL);
        sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_TRIGGER, !is_on, NULL);
    }
}

static gboolean takes_turns(TransactionKind kind) {
    return kind == FOR_WRITING || kind == FOR_SWEEPING;
}

Transaction *transaction_begin(Store *store, TransactionKind kind) {
    Transaction *transaction = g_new(Transaction, 1);
    *transaction = (Transaction){store, kind, NULL, NULL};
    if (takes_turns(kind))
        g_mutex_lock(&store->writer);
    transaction->connection = pool_take(store, &transaction->error);
    if (transaction->connection)
        set_exceptions(transaction->connection->db, kind, TRUE);
    /* A read transaction that turns to writing would not wait for the lock. */
    db_run(transaction, kind == FOR_READING ? "BEGIN" : "BEGIN IMMEDIATE", "");
    return transaction;
}

static void reset_statements(sqlite3 *db) {
    for (sqlite3_stmt *statement = sqlite3_next_stmt(db, NULL); statement;
         statement = sqlite3_next_stmt(db, statement))
        if (sqlite3_stmt_busy(statement))
            sqlite3_reset(statement);
}

gboolean transaction_commit(Transaction *transaction, GError **error) {
    if (!transaction->error)
        reset_statements(transaction->connection->db);
    db_run(transaction, "COMMIT", "");
    if (transaction->error)
        g_propagate_error(error, g_error_copy(transaction->error));
    return !transaction->error;
}

void transaction_roll_back(Transaction *transaction) {
    Connection *connection = g_steal_pointer(&transaction->connection);
    if (!connection)
        return;
    reset_statements(connection->db);
    set_exceptions(connection->db, transaction->kind, FALSE);
    if (sqlite3_get_autocommit(connection->db) ||
        sqlite3_exec(connection->db, "ROLLBACK", NULL, NULL, NULL) == SQLITE_OK)
        pool_give_back(transaction->store, connection);
    else
        connection_free(connection);
}

void transaction_free(Transaction *transaction) {
    transaction_roll_back(transaction);
    if (takes_turns(transaction->kind))
        g_mutex_unlock(&transaction->store->writer);
    g_clear_error(&transaction->error);
    g_free(transaction);
}

gboolean transaction_failed(const Transaction *transaction) {
    return transaction->error != NULL;
}

void transaction_abort(Transaction *transaction, GError *error) {
    if (transaction->error)
        g_error_free(error);
    else
        transaction->error = error;
}

sqlite3_stmt *db_prepare_once(Transaction *transaction, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (!transaction->error &&
        sqlite3_prepare_v2(transaction->connection->db, sql, -1, &statement, NULL) != SQLITE_OK)
        note_failure(transaction);
    return statement;
}

static sqlite3_stmt *prepare(Transaction *transaction, const char *sql) {
    if (transaction->error)
        return NULL;
    GHashTable *statements = transaction->connection->statements;
    sqlite3_stmt *statement = g_hash_table_lookup(statements, sql);
    if (statement) {
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    } else if ((statement = db_prepare_once(transaction, sql))) {
        g_hash_table_insert(statements, g_strdup(sql), statement);
    }
    return statement;
}

void db_bind_text(sqlite3_stmt *statement, int index, const char *text) {
    if (statement)
        sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC);
}

void db_bind_number(sqlite3_stmt *statement, int index, double number) {
    if (statement)
        sqlite3_bind_double(statement, index, number); /* SQLite binds NaN as NULL */
}

static void bind_bytes(sqlite3_stmt *statement, int index, GBytes *bytes) {
    gsize size = 0;
    const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    sqlite3_bind_blob64(statement, index, bytes && !data ? "" : data, size, SQLITE_STATIC);
}

static sqlite3_stmt *prepare_and_bind(Transaction *transaction, const char *sql, const char *types,
                                      va_list arguments) {
    sqlite3_stmt *statement = prepare(transaction, sql);
    for (int i = 0; statement && types[i]; i++) {
        if (types[i] == 't')
            db_bind_text(statement, i + 1, va_arg(arguments, const char *));
        else if (types[i] == 'i')
            sqlite3_bind_int64(statement, i + 1, va_arg(arguments, gint64));
        else if (types[i] == 'd')
            db_bind_number(statement, i + 1, va_arg(arguments, double));
        else
            bind_bytes(statement, i + 1, va_arg(arguments, GBytes *));
    }
    return statement;
}

sqlite3_stmt *db_query(Transaction *transaction, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = prepare_and_bind(transaction, sql, types, arguments);
    va_end(arguments);
    return statement;
}

gboolean db_next(Transaction *transaction, sqlite3_stmt *statement) {
    if (transaction->error)
        return FALSE;
    int result = sqlite3_step(statement);
    if (result == SQLITE_ROW)
        return TRUE;
    if (result != SQLITE_DONE)
        note_failure(transaction);
    sqlite3_reset(statement);
    return FALSE;
}

gint64 db_run(Transaction *transaction, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = prepare_and_bind(transaction, sql, types, arguments);
    va_end(arguments);
    if (!db_next(transaction, statement))
        return 0;
    gint64 first = sqlite3_column_int64(statement, 0);
    while (db_next(transaction, statement))
        continue;
    return first;
}

void db_script(Transaction *transaction, const char *sql) {
    if (!transaction->error && sqlite3_exec(transaction->connection->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(transaction);
}

const char *db_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}

double db_number(sqlite3_stmt *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL ? MISSING
                                                                 : sqlite3_column_double(statement, column);
}

GBytes *db_bytes(sqlite3_stmt *statement, int column) {
    const void *data = sqlite3_column_blob(statement, column);
    return g_bytes_new(data, (gsize)sqlite3_column_bytes(statement, column));
}

guint db_cells(sqlite3_stmt *statement, DbValue *cells) {
    int count = sqlite3_column_count(statement);
    for (int column = 0; column < count; column++) {
        int type = sqlite3_column_type(statement, column);
        cells[column] =
            type == SQLITE_INTEGER ? (DbValue){type, .integer = sqlite3_column_int64(statement, column)}
            : type == SQLITE_FLOAT ? (DbValue){type, .number = sqlite3_column_double(statement, column)}
            : type == SQLITE_TEXT  ? (DbValue){type, .text = db_text(statement, column)}
                                   : (DbValue){0};
    }
    return (guint)count;
}
