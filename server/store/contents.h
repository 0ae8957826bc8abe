/* Long contents (originals and row details), stored compressed and once. */
#pragma once

#include "store/database.h"

/* Each returns the content's id. */
gint64 save_original_content(Transaction *transaction, const Original *original);
gint64 save_text_content(Transaction *transaction, const char *text);

/* The columns that read_content expects, from `contents`. Its `digest` is a content_hash. */
#define CONTENT_COLUMNS "size, zstd, digest"

/* Returns the content whose CONTENT_COLUMNS start at `column`. The caller unrefs it. */
Original *read_content(sqlite3_stmt *statement, int column, const char *path);

/* The same, unpacked. Damaged content aborts the transaction and gives NULL. The caller frees it. */
char *read_text_content(Transaction *transaction, sqlite3_stmt *statement, int column);
