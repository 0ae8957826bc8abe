#include "store/digests.h"

void digest_write(Transaction *transaction, gint64 run_id, gint64 revision, const Digest *digest) {
    db_run(transaction,
           "INSERT OR REPLACE INTO digests (run_id, revision, packed)"
           " SELECT id, revision, ?3 FROM runs WHERE id = ?1 AND revision = ?2",
           "iib", run_id, revision, digest->packed);
}

void digest_save(Transaction *transaction, const Run *run, gint64 revision) {
    g_autoptr(Digest) digest = digest_of_rows(run, ROW_FUNCTION);
    digest_write(transaction, run->id, revision, digest);
}

void digest_keep(Transaction *transaction, const Run *run, gint64 old_revision) {
    db_run(transaction, "UPDATE digests SET revision = ? WHERE run_id = ? AND revision = ?", "iii",
           run->revision, run->id, old_revision);
}

Digest *digest_read(Store *store, const Run *summary) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *query =
        db_query(transaction, "SELECT packed FROM digests WHERE run_id = ? AND revision = ?", "ii",
                 summary->id, summary->revision);
    g_autoptr(GBytes) packed = db_next(transaction, query) ? db_bytes(query, 0) : NULL;
    return transaction_commit(transaction, NULL) && packed ? digest_unpack(packed) : NULL;
}

/* In the table's order, so that each of its pages is read once. The next row is tried before a search. */
gboolean store_visit_symbols(Store *store, const GArray *ids, SymbolVisitor visit, gpointer data,
                             GError **error) {
    g_autofree guint *order = order_of_hashes((const guint64 *)(void *)ids->data, ids->len);
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *query = NULL;
    for (guint i = 0; i < ids->len; i++) {
        gint64 id = g_array_index(ids, gint64, order[i]);
        if (!query || !db_next(transaction, query) || sqlite3_column_int64(query, 0) != id) {
            query = db_query(transaction, "SELECT id, module, name FROM symbols WHERE id >= ? ORDER BY id",
                             "i", id);
            if (!db_next(transaction, query))
                break;
        }
        if (sqlite3_column_int64(query, 0) == id)
            visit((guint64)id, db_text(query, 1), db_text(query, 2), data);
    }
    return transaction_commit(transaction, error);
}
