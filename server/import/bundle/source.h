/* A stretch of bytes that was handed over, and the way through it if it is an archive or compressed. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>

#define TAR_BLOCK_BYTES 512

/* A Cube profile is a tar, but stands for one file and is left whole. */
gboolean starts_as_cube_file(GBytes *head);

/* Walks the entries of a source. What is no archive has one entry. */
typedef struct Unpacker Unpacker;

typedef struct {
    Unpacker *outer; /* the entry that this is at, which can be read once, from its start */
    char *path;      /* or a file that the user named or a folder held; opened only while it is read */
    GBytes *bytes;   /* or memory */
    int descriptor;  /* or else part of an open file */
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

Unpacker *unpacker_open(const ByteSource *source, GError **error);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/* Moves to the next entry, of any type. Returns NULL at the end, or with `error` set. */
struct archive_entry *unpacker_next(Unpacker *unpacker, GError **error);

/* Known after the first unpacker_next. */
Packing unpacker_packing(const Unpacker *unpacker);

/* How much of the source has been taken in. */
gint64 unpacker_position(const Unpacker *unpacker);

/* Reads on in the entry. Returns how many bytes it gave, which is less than `size` only at the end, or -1. */
gssize unpacker_read(Unpacker *unpacker, char *buffer, gsize size, GError **error);

/* Sets the ERROR_LIMIT of a file that is too large to read whole, and returns FALSE. */
gboolean fail_file_size(GError **error);
