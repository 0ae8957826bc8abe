/* A function that is gone, and another that is slower by as much, may be one inlined into the other; a loop
 * may be unrolled into the one around it. They stay two rows, but the sentence must not blame them. */
#pragma once

#include "analysis/compare/selection.h"

/* Returns the run at `position` with the selection's members, for the caller to unref; or NULL, with `error`
 * set. */
typedef Run *(*RowSource)(const Selection *selection, gpointer data, guint position, GError **error);

/* Looks among the largest changes of a computed comparison, and sets its `absorbed`, and for the largest pair
 * its `inlined` and `inliner`. Rows are asked for only where a function that one side lacks shares a source
 * file with one that changed the other way. */
gboolean comparison_find_inlining(Comparison *comparison, RowSource source, gpointer data, GError **error);
