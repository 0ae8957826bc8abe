#include "import/bundle/originals.h"

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

#include "base/error.h"

#define BLOCK_BYTES (64 << 10)

struct OriginalsWriter {
    const GPtrArray *originals;
    guint begun; /* how many of them */
    gsize left;  /* bytes of the last of those */
    ZSTD_inBuffer packed;
    ZSTD_DCtx *unpacker;
    struct archive *archive;
    char block[BLOCK_BYTES];
};

static la_ssize_t on_write(G_GNUC_UNUSED struct archive *archive, void *out, const void *block, size_t size) {
    g_string_append_len(out, block, (gssize)size);
    return (la_ssize_t)size;
}

OriginalsWriter *originals_begin(const GPtrArray *originals, GString *out) {
    OriginalsWriter *writer = g_new0(OriginalsWriter, 1);
    writer->originals = originals;
    writer->unpacker = ZSTD_createDCtx();
    writer->archive = archive_write_new();
    archive_write_add_filter_gzip(writer->archive);
    archive_write_set_format_pax_restricted(writer->archive);
    archive_write_set_bytes_in_last_block(writer->archive, 1);
    archive_write_open(writer->archive, out, NULL, on_write, NULL);
    return writer;
}

void originals_writer_free(OriginalsWriter *writer) {
    archive_write_fail(writer->archive); /* or an unfinished file would be padded to its size */
    archive_write_close(writer->archive);
    archive_write_free(writer->archive);
    ZSTD_freeDCtx(writer->unpacker);
    g_free(writer);
}

static gboolean fail_to_archive(const OriginalsWriter *writer, GError **error) {
    return fail(error, ERROR_INTERNAL, "Cannot write the archive: %s", archive_error_string(writer->archive));
}

static gboolean begin_file(OriginalsWriter *writer, const Original *original, GError **error) {
    writer->left = original->size;
    writer->packed =
        (ZSTD_inBuffer){g_bytes_get_data(original->packed, NULL), g_bytes_get_size(original->packed)};
    ZSTD_DCtx_reset(writer->unpacker, ZSTD_reset_session_only);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, original->path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)original->size);
    archive_entry_set_mtime(entry, g_get_real_time() / G_USEC_PER_SEC, 0);
    gboolean written = archive_write_header(writer->archive, entry) >= ARCHIVE_WARN;
    archive_entry_free(entry);
    return written || fail_to_archive(writer, error);
}

static gboolean write_block(OriginalsWriter *writer, const Original *original, GError **error) {
    ZSTD_outBuffer block = {writer->block, MIN(writer->left, BLOCK_BYTES)};
    if (ZSTD_isError(ZSTD_decompressStream(writer->unpacker, &block, &writer->packed)) || block.pos == 0)
        return fail(error, ERROR_INTERNAL, "The kept copy of %s is damaged.", original->path);
    writer->left -= block.pos;
    return archive_write_data(writer->archive, block.dst, block.pos) >= 0 || fail_to_archive(writer, error);
}

gboolean originals_write_more(gpointer state, GError **error) {
    OriginalsWriter *writer = state;
    if (writer->left > 0)
        return write_block(writer, g_ptr_array_index(writer->originals, writer->begun - 1), error);
    if (writer->begun < writer->originals->len)
        return begin_file(writer, g_ptr_array_index(writer->originals, writer->begun++), error);
    return archive_write_close(writer->archive) != ARCHIVE_OK && fail_to_archive(writer, error);
}
