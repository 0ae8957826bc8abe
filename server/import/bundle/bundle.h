/* The files of one import, whether they came loose, in a folder or in an archive. Paths
 * inside an input are names, and are never opened on the file system. */
#pragma once

#include "model/report.h"

typedef struct Bundle Bundle;

typedef struct {
    const char *path; /* relative, with forward slashes; an archive's entries lie under the archive's name */
    gsize size;
    gboolean is_loose;   /* handed over by itself, so its name says nothing and its content decides */
    gboolean is_claimed; /* see bundle_claim_folder */
    guint input_number;  /* which of the things handed over it came in */
} BundleFile;

/* ---- Reading, for importers ---- */

/* Returns every file (BundleFile) that is loose or that some importer wants, sorted by path. */
const GPtrArray *bundle_files(const Bundle *bundle);

/* Returns the file at `path`, or NULL. */
BundleFile *bundle_find(const Bundle *bundle, const char *path);

/* Returns the files (BundleFile) at any depth under `folder`, which is "" or ends with a slash, sorted by
 * path. The caller frees the array. */
GPtrArray *bundle_list(const Bundle *bundle, const char *folder);

/* Returns the start of the file, up to 64 KiB, as UTF-8 text for recognising it. The bundle owns it, until
 * the next call for another file. */
const char *bundle_head(Bundle *bundle, BundleFile *file);

/* Returns at least that start as it is, or NULL if it cannot be read. The caller frees it. */
GBytes *bundle_head_bytes(Bundle *bundle, BundleFile *file);

/* Return the file's content, which the caller frees, and keep the file among the originals of `report`.
 * With a NULL report the file is read and not kept, as for one that may hold secrets. Text is valid UTF-8
 * with no byte-order mark. */
GBytes *bundle_read(Bundle *bundle, BundleFile *file, Report *report, GError **error);
char *bundle_read_text(Bundle *bundle, BundleFile *file, Report *report, GError **error);

/* A file that was read is claimed. Claiming the rest of a report's folder stops later importers from
 * making a second report of it. */
void bundle_claim_folder(Bundle *bundle, const char *folder);

/* Fails, and from then on always, if the import has been called off or has passed a limit on the whole of it.
 */
gboolean bundle_may_go_on(Bundle *bundle, GError **error);

/* The same, after checking what has been counted, and `further_bytes`, against the limit on memory. */
gboolean bundle_has_room(Bundle *bundle, gsize further_bytes, GError **error);
void bundle_count_memory(Bundle *bundle, gsize bytes);

/* ---- Filling, for the registry and its callers ----
 * An input that cannot be taken in, such as a cut-off archive, adds no file and becomes one of the import's
 * failures. */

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

/* Sorts the files, which ends the filling. Of two with one path the later stays. */
void bundle_seal(Bundle *bundle);

/* What was handed over, and what has come of it so far. */
typedef struct {
    GPtrArray *inputs;   /* the path of each folder and archive */
    GPtrArray *reports;  /* Report */
    GPtrArray *failures; /* Failure */
    GData *notes;        /* what an importer found out about all the files at once */
} BundleYield;

BundleYield *bundle_yield(Bundle *bundle);
