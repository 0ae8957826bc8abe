#include "base/gzip.h"

#include <zlib.h>

enum {
    WINDOW_WITH_GZIP_HEADER = 16 + MAX_WBITS,
    USUAL_MEMORY_LEVEL = 8,
    BLOCK_BYTES = 1 << 16,
};

struct Gzip {
    z_stream stream;
};

Gzip *gzip_new(GzipLevel level) {
    Gzip *gzip = g_new0(Gzip, 1);
    if (deflateInit2(&gzip->stream, (int)level, Z_DEFLATED, WINDOW_WITH_GZIP_HEADER, USUAL_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory"); /* as g_malloc does */
    return gzip;
}

void gzip_free(Gzip *gzip) {
    deflateEnd(&gzip->stream);
    g_free(gzip);
}

void gzip_append(Gzip *gzip, GString *out, const char *piece, gsize size, gboolean is_last) {
    z_stream *stream = &gzip->stream;
    stream->next_in = (Bytef *)piece;
    stream->avail_in = (uInt)size;
    do {
        g_string_set_size(out, out->len + BLOCK_BYTES);
        stream->next_out = (Bytef *)out->str + out->len - BLOCK_BYTES;
        stream->avail_out = BLOCK_BYTES;
        deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
        g_string_truncate(out, out->len - stream->avail_out);
    } while (stream->avail_out == 0);
}
