/* The choice of SQLite's journal. A write-ahead log lets pages be served during an import, but needs memory
 * that all programs share, so it is unsafe as soon as two machines open the database. The choice belongs to
 * the data folder, not to the machine: one with a file SHARED_FILE has a rollback journal, for everyone. */
#pragma once

#include "store/database.h"

#define SHARED_FILE "shared"

typedef enum {
    FOLDER_LOCAL,
    FOLDER_EXPORTED, /* on this machine's disk, which others may mount */
    FOLDER_MOUNTED,  /* from another machine */
} FolderPlace;

gboolean find_folder_place(const char *folder, FolderPlace *place, GError **error);

/* `type` is from statfs(2). `exports` is the NFS server's table: a line for each folder and client. */
gboolean is_network_file_system(guint32 type);
gboolean is_exported(const char *folder, const char *exports);

/* Before the first query: marks a folder that is not local as shared, and takes a shared database off its
 * log. On a mounted folder it fails, with the remedy, while the log is in use. */
gboolean journal_make_safe(Store *store, FolderPlace place, GError **error);

/* Once the database is known to be ours: gives one that is not shared its log. */
gboolean journal_start(Store *store, GError **error);
