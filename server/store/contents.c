#include "store/contents.h"

#include <string.h>

static gint64 find_content(Transaction *transaction, const char *hash) {
    return db_run(transaction, "SELECT id FROM contents WHERE digest = ?", "t", hash);
}

static gint64 insert_content(Transaction *transaction, const Original *original) {
    db_run(transaction, "INSERT INTO contents (digest, size, zstd) VALUES (?, ?, ?)", "tib", original->hash,
           (gint64)original->size, original->packed);
    return db_run(transaction, "SELECT last_insert_rowid()", "");
}

gint64 save_original_content(Transaction *transaction, const Original *original) {
    gint64 id = find_content(transaction, original->hash);
    return id ? id : insert_content(transaction, original);
}

gint64 save_text_content(Transaction *transaction, const char *text) {
    char hash[CONTENT_HASH_SIZE];
    gsize size = strlen(text);
    content_hash(text, size, hash);
    gint64 id = find_content(transaction, hash);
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
