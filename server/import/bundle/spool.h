/* Where files that were taken out of archives wait for their readers, compressed: the first in memory, the
 * rest in an unlinked temporary file. Many are never read, so none is ever held whole. */
#pragma once

#include "import/bundle/source.h"

typedef struct Spool Spool;

Spool *spool_new(void);
void spool_free(Spool *spool);

/* Takes in the unpacker's entry, and sets its `size`. Returns its zstd frame, which the caller frees before
 * the spool. Fails with ERROR_LIMIT past LIMIT_FILE_BYTES. */
ByteSource *spool_add(Spool *spool, Unpacker *unpacker, gsize *size, GError **error);

/* The size of all its frames. */
guint64 spool_bytes(const Spool *spool);

/* Returns the first `size` bytes that a zstd frame holds, followed by a NUL that is not counted. The caller
 * frees them. */
GBytes *frame_read(const ByteSource *frame, gsize size, GError **error);
