/* A function's code and source map as a value that can be stored, so that it can be analysed again without
 * its binary. The value is a dictionary, which may gain keys. */
#pragma once

#include "binary/function.h"

/* Returns a floating reference. */
GVariant *function_to_variant(const CompiledFunction *function);

/* Returns NULL if the value is damaged. The map's texts go into `texts`. */
CompiledFunction *function_from_variant(GVariant *value, GStringChunk *texts);

/* Returns a floating array of the type `element`, whose layout must be that of the items. */
GVariant *fixed_array_variant(const char *element, GArray *items);

/* Returns a copy of such an array in a dictionary; an empty one if it is not there. */
GArray *fixed_array_lookup(GVariant *dictionary, const char *key, const char *type, guint item_size);
