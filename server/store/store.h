/* The database: the only SQL in the program. A Store may be used from many threads, and several processes
 * may open one data folder. Every change is one transaction, on disk when the call returns. */
#pragma once

#include "model/digest.h"
#include "model/report.h"
#include "model/source_view.h"

#define DEFAULT_PROJECT "default"
#define DATABASE_FILE "loopscope.db"

typedef struct Store Store;

/* Creates `folder` and the database if need be, and migrates it. A newer database is refused untouched. */
Store *store_open(const char *folder, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

const char *store_folder(const Store *store);

/* Saves `reports` (Report, with finished runs), all or none, and sets the runs' ids. A report goes into the
 * project that its first run names, or DEFAULT_PROJECT. A run that this project has already is not stored
 * again: it gets the stored run's id and labels, and leaves the trash. `outcomes` tells which those are. */
gboolean store_save_reports(Store *store, GPtrArray *reports, GError **error);

/* Replaces the figures of a stored report's runs, by position, with those of `report`. Ids, names,
 * projects, notes, tags, commits, branches and dates stay. */
gboolean store_replace_report(Store *store, gint64 report_id, Report *report, GError **error);

/* Returns a report's kept files and the name of its importer, without its runs. The caller frees it. */
Report *store_load_originals(Store *store, gint64 report_id, GError **error);

typedef enum {
    LOAD_SUMMARY,      /* the run's own fields, without rows or threads */
    LOAD_THREADS,      /* also threads; never cached */
    LOAD_ROWS,         /* also functions and loops */
    LOAD_THREAD_TIMES, /* also Row.thread_times */
    LOAD_EVERYTHING,   /* also Row.details and Run.call_stacks; never cached */
} LoadDepth;

/* Returns the run, which the caller unrefs and must not change: recent ones are shared from a bounded
 * cache. A run in the trash is ERROR_NOT_FOUND, except as a summary. */
Run *store_load_run(Store *store, gint64 id, LoadDepth depth, GError **error);

/* Returns the run by source function (model/source_view.h), with its thread times and `call_stacks`, shared
 * as above. ERROR_NOT_FOUND if it has no stacks. */
Run *store_load_source_view(Store *store, gint64 id, SourceFigures figures, GError **error);

/* Returns a run with only the functions of these symbols (guint64): the others are NULL in `functions`, and
 * it has no loops or threads. The caller unrefs it. */
Run *store_load_some_functions(Store *store, gint64 id, const GArray *symbol_ids, GError **error);

/* Fills `parts` with a JSON text or NULL for each DetailPart of one row. The caller frees the texts. */
gboolean store_load_details(Store *store, gint64 run_id, const char *key, char *parts[DETAIL_PART_COUNT],
                            GError **error);

/* Replaces the compiler's remarks on a run's loops. `by_loop` goes from its rows to JSON texts; NULL leaves
 * it with none. They stay through store_replace_report. */
gboolean store_set_remarks(Store *store, gint64 run_id, GHashTable *by_loop, GError **error);

/* Returns the digest of the functions of a stored run, given its summary. It comes from a bounded cache, else
 * from its table, else from the run's rows. The caller unrefs it. */
Digest *store_load_digest(Store *store, const Run *summary, GError **error);

typedef struct {
    const char *project; /* each of these three may be NULL */
    const char *tag;
    const char *search; /* in the name, project, notes, tags, commit, branch, host or compiler */
    const char *ids;    /* whole numbers between commas; NULL for any */
    gint64 report_id;   /* 0 for any */
    gboolean in_trash;
    const char *sort; /* a run's field; NULL for the latest import first, its runs in order */
    gboolean descending;
    guint offset;
    guint limit; /* 0 for all */
} RunFilter;

/* Returns summaries (Run), and in `total`, if given, how many match in all. The caller frees the array. */
GPtrArray *store_list_runs(Store *store, const RunFilter *filter, guint *total, GError **error);

typedef struct {
    char *name;
    guint runs;
} ProjectSummary;

/* Returns the projects (ProjectSummary) with runs outside the trash. The caller frees the array. */
GPtrArray *store_list_projects(Store *store, GError **error);

/* Copies the name, project, notes, tags, commit, branch and date of `edited` to the stored run. */
gboolean store_update_run(Store *store, const Run *edited, GError **error);

/* Moves a run into the trash, or back. This and the next work on a full disk. */
gboolean store_set_trashed(Store *store, gint64 id, gboolean trashed, GError **error);

/* Removes those of the runs `ids` (whole numbers between commas) that are in the trash, or with NULL all that
 * are, for good. The files that only they needed go too, and the disk gets the room back. */
gboolean store_empty_trash(Store *store, const char *ids, guint *removed, GError **error);

/* Writes a consistent copy of the database to `path`, which must not exist. If it fails or is killed, no
 * file is left. */
gboolean store_backup(Store *store, const char *path, GError **error);
