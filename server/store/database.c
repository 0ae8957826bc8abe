#include "store/database.h"

#include "store/pool.h"

struct Transaction {
    Store *store;
    TransactionKind kind;
    Connection *connection;
    GError *error;
};

static void note_failure(Transaction *transaction) {
    if (!transaction->error)
        fail_from_sqlite(&transaction->error, transaction->store, transaction->connection->db);
}

Transaction *transaction_begin(Store *store, TransactionKind kind) {
    Transaction *transaction = g_new(Transaction, 1);
    *transaction = (Transaction){store, kind, NULL, NULL};
    if (kind == FOR_WRITING)
        g_mutex_lock(&store->writer);
    transaction->connection = pool_take(store, &transaction->error);
    /* A read transaction that turns to writing would not wait for the lock. */
    db_run(transaction, kind == FOR_WRITING ? "BEGIN IMMEDIATE" : "BEGIN", "");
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

void transaction_free(Transaction *transaction) {
    if (transaction->connection) {
        sqlite3 *db = transaction->connection->db;
        reset_statements(db);
        if (sqlite3_get_autocommit(db) || sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL) == SQLITE_OK)
            pool_give_back(transaction->store, transaction->connection);
        else
            connection_free(transaction->connection);
    }
    if (transaction->kind == FOR_WRITING)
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
