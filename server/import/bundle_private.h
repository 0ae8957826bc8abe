/* What the bundle's own files and the registry share. */
#pragma once

#include "import/bundle_input.h"
#include "import/source.h"

typedef struct {
    BundleFile file;
    Source *source;       /* the file itself, or the archive that holds it */
    guint input_number;   /* which of the things handed over it came in */
    guint entry_number;   /* in that archive, from 1; 0 for a file that stands by itself */
    Original *original;   /* NULL until it is needed, unless it came in an archive's first pass */
    guint original_index; /* where it was last put among a report's originals */
} Member;

struct Bundle {
    GRegex *wanted;
    GRegex *archive_name;
    ProgressFunc progress;
    gpointer progress_data;
    GPtrArray *sources;  /* Source */
    GPtrArray *members;  /* Member; sorted by bundle_seal */
    GPtrArray *inputs;   /* the path of each folder and archive that was handed over */
    GPtrArray *reports;  /* Report: what has been read so far */
    GPtrArray *failures; /* Failure */
    GHashTable *names;   /* of the files handed over, each with how often it came */
    guint64 unpacked_bytes;
    guint input_number;
    guint entries;
    guint files_read;
    const Member *head_owner;
    char *head;
};

void bundle_report_progress(const Bundle *bundle, const char *phase, gint64 done, gint64 total);

/* Takes in a source that is named `path`, unpacking it if its content says so. */
void bundle_add_source(Bundle *bundle, const char *path, Source *source, gboolean is_loose);

Member *bundle_add_member(Bundle *bundle, const char *path, gsize size, gboolean is_loose);

/* Counts one more entry of `size` bytes against the stated limits. */
gboolean bundle_count_entry(Bundle *bundle, gint64 size, GError **error);

/* Goes through the archive of `needed` again, for it and every unclaimed file that the first pass left. */
gboolean bundle_fetch_deferred(Bundle *bundle, Member *needed, GError **error);

/* Sorts the files, which ends the filling. Of two with one path the later stays. */
void bundle_seal(Bundle *bundle);

/* Returns `name` with forward slashes and without empty, "." and ".." parts. The caller frees it. */
char *clean_path(const char *name);
