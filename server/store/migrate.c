#include "store/migrate.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "model/derive.h"
#include "model/limit.h"
#include "store/database.h"
#include "store/rows.h"
#include "store/summaries.h"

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

static void save_longest_times(Transaction *transaction, const Run *run) {
    for (guint i = 0; i < run->thread_list->len; i++)
        db_run(transaction, "UPDATE threads SET waiting_s = ? WHERE run_id = ? AND position = ?", "dii",
               run_thread(run, i)->waiting_s, run->id, (gint64)i);
    for (guint i = 0; i < run_row_count(run); i++) {
        const Row *row = run_row(run, i);
        db_run(transaction,
               row->kind == ROW_LOOP ? "UPDATE loops SET longest_time_s = ?, self_longest_time_s = ?"
                                       " WHERE run_id = ? AND symbol_id = ? AND id = ?"
                                     : "UPDATE functions SET longest_time_s = ?, self_longest_time_s = ?"
                                       " WHERE run_id = ? AND symbol_id = ? AND id = ?",
               "ddiii", row_get(row, METRIC_LONGEST_TIME), row_get(row, METRIC_SELF_LONGEST_TIME), run->id,
               (gint64)row->symbol_id, (gint64)row->id);
    }
}

/* Version 1 took the thread with the most time for the longest, even in a tie. This needs the latest schema.
 */
static void choose_longest_threads(Transaction *transaction) {
    const char *next = "SELECT run_id FROM threads WHERE run_id > ? AND position = 1 ORDER BY run_id LIMIT 1";
    for (gint64 id = 0; (id = db_run(transaction, next, "i", id)) != 0;) {
        g_autoptr(Run) run = load_summary(transaction, id);
        if (!run)
            return;
        load_rows(transaction, run, LOAD_THREAD_TIMES, NULL);
        run_choose_longest_thread(run);
        save_longest_times(transaction, run);
    }
}

/* Version 1 kept ONE View's advice and bottlenecks, but drew no limit from them. */
static void decide_limits(Transaction *transaction) {
    const char *next =
        "SELECT run_id FROM loops WHERE run_id > ? AND cycles NOT NULL ORDER BY run_id LIMIT 1";
    for (gint64 id = 0; (id = db_run(transaction, next, "i", id)) != 0;) {
        g_autoptr(Run) run = load_summary(transaction, id);
        if (!run)
            return;
        load_rows(transaction, run, LOAD_EVERYTHING, NULL);
        for (guint i = 0; i < run->loops->len; i++) {
            LoopLimit limit = decide_limit(run_loop(run, i));
            if (limit != LIMIT_UNKNOWN)
                db_run(transaction, "UPDATE loops SET limited_by = ? WHERE run_id = ? AND id = ?", "tii",
                       LIMIT_NAMES[limit], id, (gint64)run_loop(run, i)->id);
        }
    }
}

gboolean store_migrate(Store *store, GError **error) {
    g_auto(GStrv) names = list_migrations();
    guint latest = g_strv_length(names), applied;
    if (!count_applied(store, latest, &applied, error))
        return FALSE;
    if (applied == latest)
        return TRUE; /* without waiting for the write lock, which a long import may hold */

    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    applied = read_version(transaction, store, latest);
    for (guint i = applied; i < latest; i++) {
        g_autofree char *path = g_strconcat(MIGRATIONS, names[i], NULL);
        g_autoptr(GBytes) sql = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
        db_script(transaction, g_bytes_get_data(sql, NULL));
    }
    if (applied == 1) {
        choose_longest_threads(transaction);
        decide_limits(transaction);
    }
    g_autofree char *stamp =
        g_strdup_printf("PRAGMA user_version = %u; PRAGMA application_id = %d", latest, APPLICATION_ID);
    db_script(transaction, stamp);
    return transaction_commit(transaction, error);
}
