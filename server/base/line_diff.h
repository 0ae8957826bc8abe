/* Which lines of two texts are the same lines, as an editor's diff would show. */
#pragma once

#include <glib.h>

#include "base/id_map.h"

/* The lines of a text, by a hash of each without its white space. */
typedef struct {
    guint64 *hashes;
    guint count;
} Lines;

Lines lines_of(const char *text);
void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

/* Returns, for each of `from`, the index of the same line in `to`, or NO_INDEX if an edit added or changed
 * it. The indices rise. It takes time in proportion to n log n. The caller frees the array. */
guint *line_diff(Lines from, Lines to);
