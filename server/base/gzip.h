/* Writes gzip a piece at a time. */
#pragma once

#include <glib.h>

typedef struct Gzip Gzip;

typedef enum {
    GZIP_QUICK = 1, /* zlib's levels */
    GZIP_SMALL = 6,
} GzipLevel;

Gzip *gzip_new(GzipLevel level);
void gzip_free(Gzip *gzip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gzip, gzip_free)

/* Appends to `out` what is ready, which may be nothing; with `is_last`, all that is left. */
void gzip_append(Gzip *gzip, GString *out, const char *piece, gsize size, gboolean is_last);
