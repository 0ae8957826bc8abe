/* The front end's files, which are compiled into the program. Paths are those under static/. */
#pragma once

#include <glib.h>

/* Returns them all, as "js/main.js". The caller frees the array. */
GPtrArray *static_paths(void);

/* Returns NULL if there is no such file. The text lasts as long as the program. */
const char *static_text(const char *path);
