#include "import/bundle/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/pattern.h"
#include "model/stated_limits.h"

enum {
    BLOCK_BYTES = 64 * 1024
};

struct Unpacker {
    const ByteSource *source;
    struct archive *archive;
    gint64 position;
    gboolean is_in_entry;
    char block[BLOCK_BYTES];
};

void source_free(ByteSource *source) {
    g_free(source->path);
    g_bytes_unref(source->bytes);
    g_free(source);
}

/* Like pread, within the source. */
static gssize read_at(const ByteSource *source, void *buffer, gsize size, gint64 position) {
    size = MIN(size, (gsize)(source->size - position));
    if (size == 0)
        return 0;
    if (source->bytes) {
        memcpy(buffer, (const char *)g_bytes_get_data(source->bytes, NULL) + position, size);
        return (gssize)size;
    }
    if (!source->path)
        return pread(source->descriptor, buffer, size, source->offset + position);
    int descriptor = open(source->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return -1;
    gssize count = pread(descriptor, buffer, size, position);
    close(descriptor);
    return count;
}

GBytes *source_read(const ByteSource *source, gsize size, GError **error) {
    g_autofree char *content = g_malloc(size + 1);
    gsize done = 0;
    gssize count;
    while ((count = read_at(source, content + done, size - done, (gint64)done)) > 0)
        done += (gsize)count;
    if (count < 0) {
        fail(error, ERROR_INVALID, "it cannot be read: %s.", g_strerror(errno));
        return NULL;
    }
    content[done] = '\0';
    return g_bytes_new_take(g_steal_pointer(&content), done);
}

static la_ssize_t on_read(struct archive *archive, void *data, const void **block) {
    Unpacker *unpacker = data, *outer = unpacker->source->outer;
    gssize count = outer ? unpacker_read(outer, unpacker->block, BLOCK_BYTES, NULL)
                         : read_at(unpacker->source, unpacker->block, BLOCK_BYTES, unpacker->position);
    if (count < 0 && !outer)
        archive_set_error(archive, errno, "%s", g_strerror(errno));
    unpacker->position += MAX(count, 0);
    *block = unpacker->block;
    return count;
}

static la_int64_t on_seek(G_GNUC_UNUSED struct archive *archive, void *data, la_int64_t offset, int whence) {
    Unpacker *unpacker = data;
    gint64 size = unpacker->source->size;
    gint64 origin = whence == SEEK_END ? size : whence == SEEK_CUR ? unpacker->position : 0;
    if (offset < -origin || offset > size - origin)
        return ARCHIVE_FATAL;
    return unpacker->position = origin + offset;
}

static gboolean fail_damaged(const Unpacker *unpacker, GError **error) {
    const char *cause = archive_error_string(unpacker->archive);
    if (archive_read_has_encrypted_entries(unpacker->archive) > 0)
        return fail(error, ERROR_MALFORMED, "the archive needs a password. Unpack it and import the folder.");
    if (archive_errno(unpacker->archive) == EACCES)
        return fail(error, ERROR_INVALID, "it cannot be read: %s.", cause);
    return fail(error, ERROR_MALFORMED, "the archive is cut off or damaged (%s).",
                cause ? cause : "it ends too soon");
}

gboolean fail_file_size(GError **error) {
    return fail(error, ERROR_LIMIT, "the file is past the limit on the size of one file, %llu MiB.",
                LIMIT_FILE_BYTES >> 20);
}

gboolean starts_as_cube_file(GBytes *head) {
    const gsize name_length = 100, magic_at = 257;
    gsize size;
    const char *data = g_bytes_get_data(head, &size);
    if (size < TAR_BLOCK_BYTES || strncmp(data + magic_at, "ustar", strlen("ustar")) != 0)
        return FALSE;
    g_autofree char *name = g_strndup(data, name_length);
    return any_pattern_matches(PATTERNS("anchor.xml", "remapping.spec", "#.data", "#.index"), name);
}

Unpacker *unpacker_open(const ByteSource *source, GError **error) {
    g_autoptr(Unpacker) unpacker = g_new0(Unpacker, 1);
    unpacker->source = source;
    struct archive *archive = unpacker->archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    g_autoptr(GBytes) head = source->outer ? NULL : source_read(source, TAR_BLOCK_BYTES, NULL);
    if (!head || !starts_as_cube_file(head))
        archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    archive_read_set_read_callback(archive, on_read);
    if (!source->outer)
        archive_read_set_seek_callback(archive, on_seek);
    archive_read_set_callback_data(archive, unpacker);
    if (archive_read_open1(archive) == ARCHIVE_OK)
        return g_steal_pointer(&unpacker);
    fail_damaged(unpacker, error);
    return NULL;
}

void unpacker_free(Unpacker *unpacker) {
    archive_read_free(unpacker->archive);
    g_free(unpacker);
}

struct archive_entry *unpacker_next(Unpacker *unpacker, GError **error) {
    /* Skipping a compressed entry unpacks it too, but could not be stopped. */
    if (unpacker->is_in_entry && archive_filter_count(unpacker->archive) > 1) {
        const void *block;
        size_t size;
        la_int64_t offset;
        while (still_wanted(NULL) &&
               archive_read_data_block(unpacker->archive, &block, &size, &offset) == ARCHIVE_OK)
            continue;
    }
    if (!still_wanted(error))
        return NULL;
    unpacker->is_in_entry = TRUE;
    struct archive_entry *entry;
    int status = archive_read_next_header(unpacker->archive, &entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        return entry;
    if (status != ARCHIVE_EOF)
        fail_damaged(unpacker, error);
    return NULL;
}

Packing unpacker_packing(const Unpacker *unpacker) {
    int format = archive_format(unpacker->archive);
    if (format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY)
        return PACKING_ARCHIVE;
    return archive_filter_count(unpacker->archive) > 1 ? PACKING_COMPRESSED : PACKING_NONE;
}

gint64 unpacker_position(const Unpacker *unpacker) {
    return unpacker->position;
}

gssize unpacker_read(Unpacker *unpacker, char *buffer, gsize size, GError **error) {
    if (!still_wanted(error))
        return -1;
    gsize done = 0;
    for (la_ssize_t count = 1; count > 0 && done < size; done += (gsize)count) {
        if ((count = archive_read_data(unpacker->archive, buffer + done, size - done)) < 0) {
            fail_damaged(unpacker, error);
            return -1;
        }
    }
    return (gssize)done;
}
