#include "store/digests.h"

static void write_digest(Transaction *transaction, gint64 run_id, gint64 revision, const Digest *digest) {
    db_run(transaction,
           "INSERT OR REPLACE INTO digests (run_id, revision, packed)"
           " SELECT id, revision, ?3 FROM runs WHERE id = ?1 AND revision = ?2",
           "iib", run_id, revision, digest->packed);
}

void digest_save(Transaction *transaction, const Run *run, gint64 revision) {
    g_autoptr(Digest) digest = digest_of_rows(run, ROW_FUNCTION);
    write_digest(transaction, run->id, revision, digest);
}

void digest_keep(Transaction *transaction, const Run *run, gint64 old_revision) {
    db_run(transaction, "UPDATE digests SET revision = ? WHERE run_id = ? AND revision = ?", "iii",
           run->revision, run->id, old_revision);
}

/* Any failure is a miss: the rebuilding that follows reports what is wrong with the database. */
static Digest *read_digest(Store *store, const Run *summary) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *query =
        db_query(transaction, "SELECT packed FROM digests WHERE run_id = ? AND revision = ?", "ii",
                 summary->id, summary->revision);
    g_autoptr(GBytes) packed = db_next(transaction, query) ? db_bytes(query, 0) : NULL;
    return transaction_commit(transaction, NULL) && packed ? digest_unpack(packed) : NULL;
}

/* Sets `revision` to that of the rows, which may have changed since the summary was read. */
static Digest *rebuild_digest(Store *store, gint64 run_id, gint64 *revision, GError **error) {
    g_autoptr(Run) run = store_load_run(store, run_id, LOAD_ROWS, error);
    if (!run)
        return NULL;
    *revision = run->revision;
    Digest *digest = digest_of_rows(run, ROW_FUNCTION);
    /* Neither an import nor a full disk may hold up a comparison. */
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING_IF_FREE);
    write_digest(transaction, run->id, run->revision, digest);
    transaction_commit(transaction, NULL);
    return digest;
}

Digest *store_load_digest(Store *store, const Run *summary, GError **error) {
    gint64 revision = summary->revision;
    Digest *digest = cache_get(store->digests, summary->id, revision);
    if (digest)
        return digest;
    digest = read_digest(store, summary);
    if (!digest)
        digest = rebuild_digest(store, summary->id, &revision, error);
    if (digest)
        cache_put(store->digests, summary->id, revision, digest, g_bytes_get_size(digest->packed));
    return digest;
}

typedef struct {
    gint64 id;
    const char *module, *name;
} StoredSymbol;

static int by_id(const void *a, const void *b) {
    gint64 left = (*(StoredSymbol *const *)a)->id, right = (*(StoredSymbol *const *)b)->id;
    return (left > right) - (left < right);
}

/* In the table's order, so that each of its pages is read once. */
static void read_symbols(Transaction *transaction, StoredSymbol *symbols, guint count, GStringChunk *texts) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(sorted, &symbols[i]);
    g_ptr_array_sort(sorted, by_id);
    for (guint i = 0; i < count; i++) {
        StoredSymbol *symbol = g_ptr_array_index(sorted, i);
        sqlite3_stmt *query =
            db_query(transaction, "SELECT module, name FROM symbols WHERE id = ?", "i", symbol->id);
        if (db_next(transaction, query)) {
            symbol->module = g_string_chunk_insert_const(texts, db_text(query, 0));
            symbol->name = g_string_chunk_insert(texts, db_text(query, 1));
        }
    }
}

gboolean store_visit_symbols(Store *store, const GArray *ids, SymbolVisitor visit, gpointer data,
                             GError **error) {
    enum {
        TEXT_BLOCK_BYTES = 1 << 16
    };
    g_autoptr(GStringChunk) texts = g_string_chunk_new(TEXT_BLOCK_BYTES);
    g_autofree StoredSymbol *symbols = g_new0(StoredSymbol, ids->len + 1);
    for (guint i = 0; i < ids->len; i++)
        symbols[i].id = (gint64)g_array_index(ids, guint64, i);
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    read_symbols(transaction, symbols, ids->len, texts);
    for (guint i = 0; i < ids->len; i++)
        if (symbols[i].name)
            visit((guint64)symbols[i].id, symbols[i].module, symbols[i].name, data);
    return transaction_commit(transaction, error);
}
