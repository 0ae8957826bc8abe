/* The front end's modules as one script, and the first page's style sheets as one. A first visit then takes
 * two requests for them, not sixty. */
#pragma once

#include <glib.h>

/* Does what js/main.js does, from the same address. ESLint keeps modules to the forms that this can join. The
 * caller frees it. */
GBytes *bundle_modules(void);

/* Returns the style sheets that `page` links to, and leaves it one link, to `name`. The caller frees it. */
GBytes *bundle_styles(GString *page, const char *name);
