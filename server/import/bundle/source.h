/* A stretch of bytes that was handed over, and the way through it if it is an archive or compressed. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>

typedef struct {
    char *path;     /* a file that the user named or a folder held; opened only while it is read */
    GBytes *bytes;  /* or memory */
    int descriptor; /* or, with neither, part of an open file */
    gboolean owns_descriptor;
    gint64 offset;
    gint64 size;
} ByteSource;

void source_free(ByteSource *source);

/* Returns the first `size` bytes, followed by a NUL that is not counted. The caller frees them. */
GBytes *source_read(const ByteSource *source, gsize size, GError **error);

typedef enum {
    PACKING_NONE,
    PACKING_COMPRESSED, /* one file */
    PACKING_ARCHIVE,
} Packing;

/* Walks the entries of a source. What is no archive has one entry. */
typedef struct Unpacker Unpacker;

Unpacker *unpacker_open(const ByteSource *source, GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* Moves to the next entry, of any type. Returns NULL at the end, or with `error` set. */
struct archive_entry *unpacker_next(Unpacker *unpacker, GError **error);

/* Known after the first unpacker_next. */
Packing unpacker_packing(const Unpacker *unpacker);

/* How much of the source has been taken in. */
gint64 unpacker_position(const Unpacker *unpacker);

/* Returns the entry's content, or fails with ERROR_LIMIT past LIMIT_FILE_BYTES. The caller frees it. */
GBytes *unpacker_read(Unpacker *unpacker, GError **error);

/* Copies the entry to an unlinked temporary file, for an archive inside an archive. */
ByteSource *unpacker_spool(Unpacker *unpacker, GError **error);

/* Sets the ERROR_LIMIT of a file that is too large to read whole, and returns FALSE. */
gboolean fail_file_size(GError **error);
