#include "store/journal.h"

#include "base/error.h"
#include "unit.h"

static gboolean uses_log(Store *store) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *query = db_query(transaction, "PRAGMA journal_mode", "");
    g_assert_true(db_next(transaction, query));
    return g_str_equal(db_text(query, 0), "wal");
}

static Store *open_here(void) {
    Store *store = store_open(g_get_user_data_dir(), NULL);
    g_assert_nonnull(store);
    return store;
}

static gboolean open_from_a_node(GError **error) {
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), DATABASE_FILE, NULL);
    return journal_make_safe(&(Store){(char *)g_get_user_data_dir(), path}, FOLDER_MOUNTED, error);
}

UNIT_TEST(a_folder_that_a_node_has_used_stays_safe_for_it) {
    store_close(open_here());
    g_assert_true(open_from_a_node(NULL));
    g_autoptr(Store) server = open_here();
    g_assert_false(uses_log(server));
    g_autoptr(Transaction) import = transaction_begin(server, FOR_WRITING);
    g_assert_true(open_from_a_node(NULL));
}

UNIT_TEST(a_node_is_refused_until_the_server_has_restarted) {
    g_autoptr(GError) error = NULL;
    Store *server = open_here();
    g_assert_true(uses_log(server));
    g_assert_false(open_from_a_node(&error));
    assert_contains(error->message, "restart 'loopscope serve'");
    store_close(open_here()); /* commands beside the server go on working */
    store_close(server);
    g_autoptr(Store) restarted = open_here();
    g_assert_false(uses_log(restarted));
    g_assert_true(open_from_a_node(NULL));
}

UNIT_TEST(network_file_systems_and_exported_folders_are_told) {
    const guint32 nfs = 0x6969, lustre = 0x0bd00bd0, gpfs = 0x47504653, ext4 = 0xef53;
    g_assert_true(is_network_file_system(nfs) && is_network_file_system(lustre) &&
                  is_network_file_system(gpfs));
    g_assert_false(is_network_file_system(ext4));
    const char *exports = "/home\t10.0.0.0/24(rw,sync)\n/srv/team\\040data\tnode*(rw)\n";
    g_assert_true(is_exported("/home/ada/.local/share/loopscope", exports));
    g_assert_true(is_exported("/srv/team data", exports));
    g_assert_false(is_exported("/home2/ada", exports) || is_exported("/srv", exports) ||
                   is_exported("/home", ""));
    g_assert_true(is_exported("/data", "/\t*(rw)\n"));
}
