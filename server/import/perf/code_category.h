#pragma once

#include <glib.h>

/* Returns the category (model/category.h) of a function. `module` is a base name, and is itself returned for
 * a library of no known kind. */
const char *code_category(const char *module, const char *symbol);
