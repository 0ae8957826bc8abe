/* Paths as reports and debug data give them: with forward slashes, and never opened. */
#pragma once

#include <string.h>

/* Returns what follows the last slash, within `path`; NULL for NULL. */
static inline const char *base_name(const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path;
}
