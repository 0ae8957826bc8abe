#include "store/contents.h"

#include <string.h>

#include "model/detail.h"

static gint64 find_content(Transaction *transaction, const char *digest) {
    return db_run(transaction, "SELECT id FROM contents WHERE digest = ?", "t", digest);
}

static gint64 insert_content(Transaction *transaction, const Original *original) {
    db_run(transaction, "INSERT INTO contents (digest, size, zstd) VALUES (?, ?, ?)", "tib", original->digest,
           (gint64)original->size, original->packed);
    return db_run(transaction, "SELECT last_insert_rowid()", "");
}

gint64 save_original_content(Transaction *transaction, const Original *original) {
    gint64 id = find_content(transaction, original->digest);
    return id ? id : insert_content(transaction, original);
}

gint64 save_text_content(Transaction *transaction, const char *text) {
    char digest[CONTENT_DIGEST_SIZE];
    gsize size = strlen(text);
    content_digest(text, size, digest);
    gint64 id = find_content(transaction, digest);
    if (id)
        return id;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, size);
    g_autoptr(Original) packed = original_new("", bytes);
    return insert_content(transaction, packed);
}

Original *read_content(sqlite3_stmt *statement, int column, const char *path) {
    g_autoptr(GBytes) packed = db_bytes(statement, column + 1);
    return original_new_packed(path, (gsize)sqlite3_column_int64(statement, column), packed,
                               db_text(statement, column + 2));
}

char *read_text_content(Transaction *transaction, sqlite3_stmt *statement, int column) {
    g_autoptr(Original) packed = read_content(statement, column, "a row's details");
    GError *error = NULL;
    g_autoptr(GBytes) text = original_content(packed, &error);
    if (!text) {
        transaction_abort(transaction, error);
        return NULL;
    }
    return g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

void remove_unused_contents(Transaction *transaction) {
    db_run(transaction,
           "DELETE FROM contents WHERE id NOT IN (SELECT content_id FROM originals UNION SELECT content_id "
           "FROM details)",
           "");
}

GPtrArray *store_load_originals(Store *store, gint64 report_id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func((GDestroyNotify)original_unref);
    sqlite3_stmt *files =
        db_query(transaction,
                 "SELECT path, " CONTENT_COLUMNS " FROM originals JOIN contents ON id = content_id"
                 " WHERE report_id = ? ORDER BY path",
                 "i", report_id);
    while (db_next(transaction, files))
        g_ptr_array_add(originals, read_content(files, 1, db_text(files, 0)));
    return transaction_commit(transaction, error) ? g_steal_pointer(&originals) : NULL;
}

gboolean store_load_details(Store *store, gint64 run_id, const char *key, char *parts[DETAIL_PART_COUNT],
                            GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        sqlite3_stmt *found =
            db_query(transaction,
                     "SELECT " CONTENT_COLUMNS " FROM details JOIN contents ON id = content_id"
                     " WHERE run_id = ? AND key = ? AND part = ?",
                     "itt", run_id, key, DETAIL_NAMES[part]);
        parts[part] = db_next(transaction, found) ? read_text_content(transaction, found, 0) : NULL;
    }
    if (transaction_commit(transaction, error))
        return TRUE;
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        g_clear_pointer(&parts[part], g_free);
    return FALSE;
}
