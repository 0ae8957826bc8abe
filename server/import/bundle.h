/* The files of one import, whether they came loose, in a folder or in an archive. Readers see only this:
 * paths inside an input are names, and are never opened on the file system. */
#pragma once

#include "model/report.h"

typedef struct Bundle Bundle;

typedef struct {
    const char *path; /* relative, with forward slashes; an archive's entries lie under the archive's name */
    gsize size;
    gboolean is_loose;   /* handed over by itself, so its name says nothing and its content decides */
    gboolean is_claimed; /* see bundle_claim_folder */
} BundleFile;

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

/* Return the file's content, which the caller frees, and keep the file among the originals of `report`.
 * With a NULL report the file is read and not kept, as for one that may hold secrets. Text is valid UTF-8
 * with no byte-order mark. */
GBytes *bundle_read(Bundle *bundle, BundleFile *file, Report *report, GError **error);
char *bundle_read_text(Bundle *bundle, BundleFile *file, Report *report, GError **error);

/* A file that was read is claimed. Claiming the rest of a report's folder stops later importers from
 * making a second report of it. */
void bundle_claim_folder(Bundle *bundle, const char *folder);
