/* Filling a bundle. An input that cannot be taken in, such as a cut-off archive, adds no file and becomes one
 * of the import's failures. Add everything before reading anything. */
#pragma once

#include "import/bundle.h"

/* `done` and `total` are in the phase's own unit. */
typedef void (*ProgressFunc)(const char *phase, gint64 done, gint64 total, gpointer data);

/* `wanted` tells which paths to take from folders and archives; import_bundle_new supplies it. */
Bundle *bundle_new(GRegex *wanted, ProgressFunc progress, gpointer progress_data);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

/* Adds files and folders, named from the folder that holds them all. `paths` ends with NULL, and "-" is the
 * standard input. */
void bundle_add_paths(Bundle *bundle, const char *const *paths);

/* Add one file or archive. It is loose unless `name` has a folder in it. The descriptor must stay open as
 * long as the bundle. */
void bundle_add_descriptor(Bundle *bundle, const char *name, int descriptor, gint64 offset, gint64 size);
void bundle_add_bytes(Bundle *bundle, const char *name, GBytes *content);

/* Adds the kept files (Original) of one report under their old paths. */
void bundle_add_originals(Bundle *bundle, const GPtrArray *originals);

/* Adds finished reports (Report) that were read without the bundle, and takes the array. */
void bundle_add_reports(Bundle *bundle, GPtrArray *reports);

/* The names under which a folder's or an archive's file is opened as an archive. */
#define ARCHIVE_NAME_PATTERN "\\.(?:tar|tgz|txz|tbz2|zip|gz|xz|zst|bz2)$"

typedef struct {
    char *path;
    GError *error; /* its message begins with a path */
} Failure;

/* Adds a Failure, which takes `error`, to the bundle's list. */
void bundle_add_failure(Bundle *bundle, const char *path, GError *error);
