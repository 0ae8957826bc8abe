#include "import/bundle/originals.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/error.h"

static la_ssize_t on_write(G_GNUC_UNUSED struct archive *archive, void *out, const void *block, size_t size) {
    g_string_append_len(out, block, (gssize)size);
    return (la_ssize_t)size;
}

static gboolean write_original(struct archive *archive, const Original *original, GError **error) {
    g_autoptr(GBytes) content = original_content(original, error);
    if (!content)
        return FALSE;
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, original->path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)original->size);
    archive_entry_set_mtime(entry, g_get_real_time() / G_USEC_PER_SEC, 0);
    gboolean written = archive_write_header(archive, entry) >= ARCHIVE_WARN &&
                       archive_write_data(archive, g_bytes_get_data(content, NULL), original->size) >= 0;
    archive_entry_free(entry);
    return written || fail(error, ERROR_INTERNAL, "%s: %s", original->path, archive_error_string(archive));
}

GBytes *originals_archive(const GPtrArray *originals, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    archive_write_add_filter_gzip(archive);
    archive_write_set_format_pax_restricted(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, out, NULL, on_write, NULL);
    gboolean written = TRUE;
    for (guint i = 0; written && i < originals->len; i++)
        written = write_original(archive, g_ptr_array_index(originals, i), error);
    archive_write_free(archive);
    return written ? g_string_free_to_bytes(g_steal_pointer(&out)) : NULL;
}
