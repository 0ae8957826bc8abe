/* Which of a run's source files a log's path names. The two are spelled from different folders, if not on
 * different machines, so they are compared from the end. */
#pragma once

#include <glib.h>

/* Both sets hold paths as remark_path spells them. Returns a table, which the caller frees, from each of
 * `logged` that surely names one of `sampled` to that one. Adds to the set `unsure` the base name of each
 * that might name one. */
GHashTable *match_files(GHashTable *logged, GHashTable *sampled, GHashTable *unsure);
