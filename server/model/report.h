/* What one experiment, page or table gave: its runs, and the files that they were read from. */
#pragma once

#include "model/run.h"

#define CONTENT_HASH_SIZE 33

/* Writes the identity of some content: its 128-bit XXH3 hash, in hex. */
void content_hash(const void *content, gsize size, char hash[CONTENT_HASH_SIZE]);

typedef struct {
    char *path;     /* relative, with forward slashes */
    gsize size;     /* before compression */
    GBytes *packed; /* zstd */
    char hash[CONTENT_HASH_SIZE];
} Original;

/* Originals are counted by reference. */
Original *original_new(const char *path, GBytes *content);
Original *original_new_packed(const char *path, gsize size, GBytes *packed, const char *hash);
Original *original_ref(Original *original);
void original_unref(Original *original);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Original, original_unref)

/* Returns the content, followed by a NUL that its size does not count. The caller frees it. */
GBytes *original_content(const Original *original, GError **error);

/* Only the recorder can know this, so a run keeps it when its originals are read again. */
#define INTERRUPTED_WARNING "The command was interrupted, so this is only the start of its work."

typedef enum {
    SAVED_NEW,
    SAVED_BEFORE,
    SAVED_RESTORED, /* it came back from the trash */
} SaveStatus;

/* What saving did with one run. A run that was stored before keeps its labels. */
typedef struct {
    SaveStatus status;
    gboolean name_differs, commit_differs, branch_differs, date_differs; /* from those that were offered */
} SaveOutcome;

typedef struct {
    const char *importer;  /* its name in the registry */
    const char *measure;   /* the one to read of a file that has several; NULL for its default */
    GPtrArray *runs;       /* Run, in the report's order */
    GPtrArray *originals;  /* Original */
    SaveOutcome *outcomes; /* one per run: set by the store, with the runs' ids */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

static inline Run *report_run(const Report *report, guint index) {
    return g_ptr_array_index(report->runs, index);
}

/* Adds an empty run, which the report owns. `name` may be NULL: it is then named after its file. */
Run *report_add_run(Report *report, const char *name);

/* Adds the warning to every run that the report has so far. */
void report_warn(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A hash of the measure and the originals' contents, whatever their names, order or archive. The caller frees
 * it. */
char *report_fingerprint(const Report *report);
