#include "import/bundle/spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "base/error.h"
#include "model/stated_limits.h"

enum {
    MEMORY_BYTES = 32 << 20,
    BLOCK_BYTES = 256 << 10,
};

struct Spool {
    ZSTD_CCtx *packer;
    GByteArray *frame; /* the part of the current one that is not in the file */
    gsize memory_bytes;
    int descriptor; /* -1 until it is needed */
    gint64 file_bytes;
    char block[BLOCK_BYTES];
};

Spool *spool_new(void) {
    Spool *spool = g_new0(Spool, 1);
    spool->packer = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(spool->packer, ZSTD_c_compressionLevel, 1);
    spool->frame = g_byte_array_new();
    spool->descriptor = -1;
    return spool;
}

void spool_free(Spool *spool) {
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    g_byte_array_unref(spool->frame);
    ZSTD_freeCCtx(spool->packer);
    g_free(spool);
}

guint64 spool_bytes(const Spool *spool) {
    return spool->memory_bytes + (guint64)spool->file_bytes;
}

static void pack_block(Spool *spool, gsize size, gboolean is_last) {
    ZSTD_inBuffer in = {spool->block, size, 0};
    for (gsize left = 1; in.pos < size || (is_last && left > 0);) {
        guint used = spool->frame->len;
        g_byte_array_set_size(spool->frame, used + (guint)ZSTD_compressBound(BLOCK_BYTES));
        ZSTD_outBuffer out = {spool->frame->data, spool->frame->len, used};
        left = ZSTD_compressStream2(spool->packer, &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(left))
            g_error("zstd: %s", ZSTD_getErrorName(left)); /* out of memory, as with g_malloc */
        g_byte_array_set_size(spool->frame, (guint)out.pos);
    }
}

static gboolean move_to_file(Spool *spool, GError **error) {
    if (spool->descriptor < 0) {
        g_autofree char *path = NULL;
        if ((spool->descriptor = g_file_open_tmp("loopscope-XXXXXX", &path, error)) < 0)
            return FALSE;
        unlink(path);
    }
    for (gsize done = 0; done < spool->frame->len;) {
        gssize count = write(spool->descriptor, spool->frame->data + done, spool->frame->len - done);
        if (count < 0)
            return fail(error, ERROR_DISK_FULL, "there is no space to unpack it in %s: %s.", g_get_tmp_dir(),
                        g_strerror(errno));
        done += (gsize)count;
        spool->file_bytes += count;
    }
    g_byte_array_set_size(spool->frame, 0);
    return TRUE;
}

ByteSource *spool_add(Spool *spool, Unpacker *unpacker, gsize *size, GError **error) {
    ZSTD_CCtx_reset(spool->packer, ZSTD_reset_session_only);
    g_byte_array_set_size(spool->frame, 0);
    ByteSource frame = {.offset = spool->file_bytes};
    *size = 0;
    for (gssize count = BLOCK_BYTES; count == BLOCK_BYTES;) {
        if ((count = unpacker_read(unpacker, spool->block, BLOCK_BYTES, error)) < 0)
            return NULL;
        *size += (gsize)count;
        if (*size > LIMIT_FILE_BYTES) {
            fail_file_size(error);
            return NULL;
        }
        pack_block(spool, (gsize)count, count < BLOCK_BYTES);
        gboolean fits = spool->file_bytes == 0 && spool->memory_bytes + spool->frame->len <= MEMORY_BYTES;
        if (!fits && !move_to_file(spool, error))
            return NULL;
    }
    frame.descriptor = spool->descriptor;
    frame.size = spool->file_bytes - frame.offset + spool->frame->len;
    if (spool->frame->len > 0)
        frame.bytes = g_bytes_new(spool->frame->data, spool->frame->len);
    spool->memory_bytes += spool->frame->len;
    return g_memdup2(&frame, sizeof frame);
}

GBytes *frame_read(const ByteSource *frame, gsize size, GError **error) {
    /* A block of zstd is decoded only as a whole, and is smaller than one of ours. */
    gsize enough = MIN((gsize)frame->size, ZSTD_compressBound(size) + BLOCK_BYTES);
    g_autoptr(GBytes) packed = frame->bytes ? g_bytes_ref(frame->bytes) : source_read(frame, enough, error);
    if (!packed)
        return NULL;
    g_autofree char *content = g_malloc(size + 1);
    ZSTD_inBuffer in = {g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), 0};
    ZSTD_outBuffer out = {content, size, 0};
    ZSTD_DCtx *reader = ZSTD_createDCtx();
    while (out.pos < size && in.pos < in.size && !ZSTD_isError(ZSTD_decompressStream(reader, &out, &in)))
        continue;
    ZSTD_freeDCtx(reader);
    if (out.pos < size) {
        fail(error, ERROR_INTERNAL, "its unpacked copy is damaged.");
        return NULL;
    }
    content[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&content), size);
}
