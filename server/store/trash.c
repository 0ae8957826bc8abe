/* The trash. Emptying it removes the runs' own lines at once, which is all that anyone can see, and then
 * sweeps up what nothing refers to any more, in steps that a full disk has room for. What an interruption
 * leaves, the next emptying takes. */
#include <string.h>

#include "base/error.h"
#include "store/room.h"
#include "store/summaries.h"

typedef struct {
    gint64 id;
    gboolean trashed;
} Move;

static gint64 move_run(Transaction *transaction, G_GNUC_UNUSED gint64 most, gpointer data) {
    const Move *move = data;
    if (!db_run(transaction,
                "UPDATE runs SET deleted_at = iif(?, coalesce(deleted_at, " SQL_NOW "), NULL),"
                " revision = revision + 1 WHERE id = ? RETURNING id",
                "ii", (gint64)move->trashed, move->id))
        abort_without_run(transaction, move->id);
    return 0;
}

gboolean store_set_trashed(Store *store, gint64 id, gboolean trashed, GError **error) {
    return delete_in_steps(store, move_run, &(Move){id, trashed}, error);
}

/* Deletes up to ?1 rows. */
static gint64 run_deletion(Transaction *transaction, gint64 most, gpointer sql) {
    sqlite3_stmt *deletion = db_prepare_once(transaction, sql);
    db_bind_number(deletion, 1, (double)most);
    db_next(transaction, deletion);
    sqlite3_finalize(deletion);
    return db_run(transaction, "SELECT changes()", "");
}

static gboolean delete_where(Store *store, const char *table, const char *key, const char *condition,
                             GError **error) {
    g_autofree char *sql =
        g_strdup_printf("DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s WHERE %s LIMIT ?1)", table, key, key,
                        table, condition);
    return delete_in_steps(store, run_deletion, sql, error);
}

/* Returns the first text of the query's first row, or "". The caller frees it. */
static char *ask_text(Store *store, const char *sql, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *query = db_prepare_once(transaction, sql);
    g_autofree char *text =
        g_strdup(db_next(transaction, query) && db_text(query, 0) ? db_text(query, 0) : "");
    sqlite3_finalize(query);
    return transaction_commit(transaction, error) ? g_steal_pointer(&text) : NULL;
}

/* Ids are never used again, so a run that is gone stays gone. */
static gboolean sweep_table(Store *store, const char *table, GError **error) {
    g_autofree char *key_sql =
        g_strdup_printf("SELECT group_concat(name) FROM pragma_table_info('%s') WHERE pk", table);
    g_autofree char *gone_sql = g_strdup_printf(
        "SELECT 'run_id IN (' || group_concat(run_id) || ')' FROM (SELECT DISTINCT run_id FROM %s LIMIT -1)"
        " WHERE run_id NOT IN (SELECT id FROM runs)",
        table);
    g_autofree char *key = ask_text(store, key_sql, error);
    g_autofree char *gone = key ? ask_text(store, gone_sql, error) : NULL;
    return gone && (!*gone || delete_where(store, table, key, gone, error));
}

static gboolean sweep(Store *store, GError **error) {
    static const struct {
        const char *table, *key, *is_unused;
    } SHARED[] = {
        {"originals", "report_id, path", "report_id NOT IN (SELECT report_id FROM runs)"},
        {"reports", "id", "id NOT IN (SELECT report_id FROM runs UNION SELECT report_id FROM originals)"},
        {"contents", "id",
         "id NOT IN (SELECT content_id FROM originals UNION SELECT content_id FROM details)"},
        {"symbols", "id", "id NOT IN (SELECT symbol_id FROM functions UNION SELECT symbol_id FROM loops)"},
    };
    /* Those that a foreign key or a trigger would empty, and no table that a user has added. */
    g_autofree char *names = ask_text(
        store,
        "SELECT group_concat(name) FROM sqlite_schema AS owner WHERE type = 'table' AND (EXISTS"
        " (SELECT 1 FROM pragma_foreign_key_list(owner.name) WHERE \"table\" = 'runs' AND \"from\" = 'run_id'"
        " AND on_delete = 'CASCADE') OR EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'trigger'"
        " AND instr(sql, 'DELETE FROM ' || owner.name || ' WHERE run_id = old.')))",
        error);
    if (!names)
        return FALSE;
    g_auto(GStrv) tables = g_strsplit(names, ",", -1);
    for (char **table = tables; *table; table++)
        if (!sweep_table(store, *table, error))
            return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(SHARED); i++)
        if (!delete_where(store, SHARED[i].table, SHARED[i].key, SHARED[i].is_unused, error))
            return FALSE;
    return TRUE;
}

gboolean store_empty_trash(Store *store, const char *ids, guint *removed, GError **error) {
    g_return_val_if_fail(!ids || !ids[strspn(ids, "0123456789,")], FALSE);
    g_autofree char *chosen = g_strdup_printf("deleted_at IS NOT NULL AND id IN (%s)", ids ? ids : "id");
    g_autofree char *count_sql = g_strconcat("SELECT count(*) FROM runs WHERE ", chosen, NULL);
    g_autofree char *count = ask_text(store, count_sql, error);
    if (!count || !delete_where(store, "runs", "id", chosen, error))
        return FALSE;
    *removed = (guint)g_ascii_strtoull(count, NULL, 10);
    g_autoptr(GError) failure = NULL;
    sweep(store, &failure);
    room_give_back(store);
    return !failure ||
           fail(error, (ErrorCode)failure->code,
                "The runs are gone, but not all their disk space is free. Empty the trash again once this "
                "is mended: %s",
                failure->message);
}
