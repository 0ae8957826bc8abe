/* Arrays of structures that begin with a `guint64 address`. */
#pragma once

#include <glib.h>

#define SORTED_BY_ADDRESS(Type) G_STATIC_ASSERT(offsetof(Type, address) == 0)

void sort_by_address(GArray *array);

/* Returns how many elements of the sorted array lie below `address`. */
guint count_below(GArray *array, guint64 address);

/* Returns the last element of the sorted array that is not above `address`, or NULL. */
gpointer last_at_or_before(GArray *array, guint64 address);
