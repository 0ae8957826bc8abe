#include "store/contents.h"
#include "store/summaries.h"

gboolean store_set_trashed(Store *store, gint64 id, gboolean trashed, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    if (!db_run(transaction,
                "UPDATE runs SET deleted_at = iif(?, coalesce(deleted_at, " SQL_NOW "), NULL),"
                " revision = revision + 1 WHERE id = ? RETURNING id",
                "ii", (gint64)trashed, id))
        abort_without_run(transaction, id);
    return transaction_commit(transaction, error);
}

gboolean store_empty_trash(Store *store, guint *removed, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    *removed = (guint)db_run(transaction, "SELECT count(*) FROM runs WHERE deleted_at IS NOT NULL", "");
    if (*removed > 0) {
        db_script(transaction, "DELETE FROM runs WHERE deleted_at IS NOT NULL;"
                               "DELETE FROM reports WHERE id NOT IN (SELECT report_id FROM runs);"
                               "DELETE FROM symbols WHERE id NOT IN (SELECT symbol_id FROM functions UNION "
                               "SELECT symbol_id FROM loops);");
        remove_unused_contents(transaction);
    }
    return transaction_commit(transaction, error);
}
