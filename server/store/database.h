/* Connections, transactions and statements, for the files of store/ alone.
 *
 * A transaction remembers its first error and ignores what follows, so a sequence of statements is checked
 * once, by transaction_commit. One that is freed without a commit is rolled back. */
#pragma once

#include <sqlite3.h>

#include "base/cache.h"
#include "store/store.h"

#define SQL_NOW "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"

struct Store {
    char *folder;
    char *path;
    gboolean is_shared; /* with other machines: see store/journal.h */
    GAsyncQueue *idle;  /* connections, from db_pool_new */
    GMutex writer;      /* this process's writers queue here, rather than poll SQLite's lock */
    Cache *runs;        /* by id */
    Cache *views;       /* source views, by id and figures */
    Cache *digests;     /* by their run's id */
};

GAsyncQueue *db_pool_new(void);

/* Runs statements that SQLite does not allow inside a transaction. */
gboolean db_run_alone(Store *store, const char *sql, GError **error);

/* Returns the number that a query gives, or 0 if it fails. */
gint64 db_ask(Store *store, const char *sql);

/* Copies the write-ahead log into the database, as far as readers and the disk allow. To empty the log as
 * well, it waits a little for them. */
void db_checkpoint(Store *store, gboolean empties_log);

gboolean fail_disk_full(const Store *store, GError **error);

typedef struct Transaction Transaction;

typedef enum {
    FOR_READING,
    FOR_WRITING,
    FOR_WRITING_IF_FREE, /* fails at once where FOR_WRITING would wait */
    FOR_SWEEPING,        /* writes, and a deletion takes nothing else with it */
} TransactionKind;

/* Never NULL: a failure to begin is the transaction's first error. */
Transaction *transaction_begin(Store *store, TransactionKind kind);
gboolean transaction_commit(Transaction *transaction, GError **error);
void transaction_free(Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_free)

/* Lets go of the database now, for a transaction that has failed. */
void transaction_roll_back(Transaction *transaction);

gboolean transaction_failed(const Transaction *transaction);

/* Makes `error`, which it takes, the transaction's first error if it has none. */
void transaction_abort(Transaction *transaction, GError *error);

/* Returns the statement for `sql`, reset, with the arguments bound as `types` says: t text, i gint64,
 * d double, b GBytes. NULL and MISSING bind as NULL. Texts and bytes must outlive the last step. Statements
 * are cached by connection: never finalize one, and never nest two uses of one `sql`. */
sqlite3_stmt *db_query(Transaction *transaction, const char *sql, const char *types, ...);

/* Returns a statement that is not cached, which the caller finalizes; NULL after an error. */
sqlite3_stmt *db_prepare_once(Transaction *transaction, const char *sql);

/* Steps; returns TRUE while there is a row. */
gboolean db_next(Transaction *transaction, sqlite3_stmt *statement);

/* Runs a statement to its end, and returns the first column of its first row, or 0. */
gint64 db_run(Transaction *transaction, const char *sql, const char *types, ...);

/* NULL reads as NULL and MISSING. A text lives until the next step; the caller frees bytes. */
const char *db_text(sqlite3_stmt *statement, int column);
double db_number(sqlite3_stmt *statement, int column);
GBytes *db_bytes(sqlite3_stmt *statement, int column);

typedef struct {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT, or 0 for NULL */
    union {
        gint64 integer;
        double number;
        const char *text;
    };
} DbValue;

static inline gint64 value_integer(DbValue value, gint64 otherwise) {
    return value.type == SQLITE_INTEGER ? value.integer : otherwise;
}

static inline const char *value_text(DbValue value) {
    return value.type == SQLITE_TEXT ? value.text : NULL;
}

/* Fills `cells` with the current row, whose texts live until the next step. Returns how many it has. */
guint db_cells(sqlite3_stmt *statement, DbValue *cells);

/* Runs several statements, such as a migration. */
void db_script(Transaction *transaction, const char *sql);

/* Bind as db_query does, for statements with many columns. They ignore a NULL statement. */
void db_bind_text(sqlite3_stmt *statement, int index, const char *text);
void db_bind_number(sqlite3_stmt *statement, int index, double number);
