#include "store/migrate.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "store/database.h"

#define MIGRATIONS "/loopscope/sql/"
enum {
    APPLICATION_ID = 0x4c6f6f70
}; /* "Loop" */

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char **list_migrations(void) {
    char **names = g_resources_enumerate_children(MIGRATIONS, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    qsort(names, g_strv_length(names), sizeof *names, by_name);
    return names;
}

/* Returns how many migrations the database has had. */
static guint read_version(Transaction *transaction, const Store *store, guint latest) {
    gint64 version = db_run(transaction, "PRAGMA user_version", "");
    gboolean is_empty = db_run(transaction, "SELECT count(*) FROM sqlite_schema", "") == 0;
    GError *error = NULL;
    if (!is_empty && db_run(transaction, "PRAGMA application_id", "") != APPLICATION_ID)
        fail(&error, ERROR_INVALID, "%s is not a loopscope database. It was left as it is.", store->path);
    else if (version > latest)
        fail(&error, ERROR_INVALID,
             "%s is version %" G_GINT64_FORMAT
             ", written by a newer loopscope; this one reads up to version %u. "
             "It was left as it is: upgrade loopscope.",
             store->path, version, latest);
    if (error)
        transaction_abort(transaction, error);
    return (guint)CLAMP(version, 0, latest);
}

static gboolean count_applied(Store *store, guint latest, guint *applied, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    *applied = read_version(transaction, store, latest);
    return transaction_commit(transaction, error);
}

gboolean store_check_version(Store *store, GError **error) {
    g_auto(GStrv) names = list_migrations();
    guint applied;
    return count_applied(store, g_strv_length(names), &applied, error);
}

gboolean store_migrate(Store *store, GError **error) {
    g_auto(GStrv) names = list_migrations();
    guint latest = g_strv_length(names), applied;
    if (!count_applied(store, latest, &applied, error))
        return FALSE;
    if (applied == latest)
        return TRUE; /* without waiting for the write lock, which a long import may hold */

    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    for (guint i = read_version(transaction, store, latest); i < latest; i++) {
        g_autofree char *path = g_strconcat(MIGRATIONS, names[i], NULL);
        g_autoptr(GBytes) sql = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
        db_script(transaction, g_bytes_get_data(sql, NULL));
    }
    g_autofree char *stamp =
        g_strdup_printf("PRAGMA user_version = %u; PRAGMA application_id = %d", latest, APPLICATION_ID);
    db_script(transaction, stamp);
    return transaction_commit(transaction, error);
}
