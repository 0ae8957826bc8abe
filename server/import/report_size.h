/* The stated limits on a report, which readers check before they build its runs. */
#pragma once

#include <glib.h>

/* Fails with ERROR_LIMIT for too many runs, or too many rows in all. `rows` is that of each run, or 0. */
gboolean check_report_size(guint64 runs, guint64 rows, GError **error);

/* Fails with ERROR_LIMIT where `text` has too many of the characters `marks`, each of which stands for a node
 * of the tree that it would be parsed into. */
gboolean check_item_count(const char *text, const char *marks, GError **error);
