#include "fixtures.h"

#include <string.h>

#define FIXTURES "tests/fixtures"

/* A path under FIXTURES -> its GBytes. */
static GHashTable *contents;

static void load(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    char *data = NULL;
    gsize size = 0;
    if (!folder && g_file_get_contents(path, &data, &size, NULL))
        g_hash_table_insert(contents, g_strdup(path + strlen(FIXTURES "/")), g_bytes_new_take(data, size));
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        load(inner);
    }
}

gboolean add_fixture_report(Bundle *bundle, const char *path, GBytes *content) {
    if (!contents) {
        contents = g_hash_table_new(g_str_hash, g_str_equal);
        load(FIXTURES);
    }
    g_auto(GStrv) parts = g_strsplit(path, "/", 3);
    if (!g_hash_table_contains(contents, path) || g_strv_length(parts) < 3)
        return FALSE;
    g_autofree char *report = g_strdup_printf("%s/%s/", parts[0], parts[1]);
    GHashTableIter files;
    g_hash_table_iter_init(&files, contents);
    for (gpointer name, bytes; g_hash_table_iter_next(&files, &name, &bytes);)
        if (g_str_has_prefix(name, report))
            bundle_add_bytes(bundle, name, g_str_equal(name, path) ? content : bytes);
    return TRUE;
}
