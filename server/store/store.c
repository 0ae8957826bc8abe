#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "model/detail.h"
#include "model/footprint.h"
#include "model/validate.h"
#include "store/contents.h"
#include "store/digests.h"
#include "store/joins.h"
#include "store/journal.h"
#include "store/migrate.h"
#include "store/room.h"
#include "store/rows.h"
#include "store/stacks.h"
#include "store/summaries.h"

enum {
    RUN_CACHE_BYTES = 48 << 20,
    VIEW_CACHE_BYTES = 96 << 20,
    DIGEST_CACHE_BYTES = 80 << 20,
};

Store *store_open(const char *folder, GError **error) {
    /* Its statistics take a global lock for every allocation. Only the first call in a process has effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (g_mkdir_with_parents(folder, S_IRWXU) != 0) {
        fail(error, ERROR_INVALID, "Cannot create the data folder %s: %s.", folder, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Store) store = g_new0(Store, 1);
    store->folder = g_canonicalize_filename(folder, NULL);
    store->path = g_build_filename(store->folder, DATABASE_FILE, NULL);
    store->idle = db_pool_new();
    store->runs = cache_new(RUN_CACHE_BYTES, (GBoxedCopyFunc)run_ref, (GDestroyNotify)run_unref);
    store->views = cache_new(VIEW_CACHE_BYTES, (GBoxedCopyFunc)run_ref, (GDestroyNotify)run_unref);
    store->digests = cache_new(DIGEST_CACHE_BYTES, (GBoxedCopyFunc)digest_ref, (GDestroyNotify)digest_unref);
    g_mutex_init(&store->writer);
    /* Made here so that it, and the journals that copy its mode, are the owner's alone. */
    int created = open(store->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (created >= 0)
        close(created);
    FolderPlace place;
    if (!find_folder_place(store->folder, &place, error) || !journal_make_safe(store, place, error) ||
        !store_check_version(store, error) || !journal_start(store, error))
        return NULL;
    gint64 version = db_ask(store, "PRAGMA user_version");
    if (!store_migrate(store, error))
        return NULL;
    if (version != db_ask(store, "PRAGMA user_version"))
        room_give_back(store);
    return g_steal_pointer(&store);
}

void store_close(Store *store) {
    cache_free(store->runs);
    cache_free(store->views);
    cache_free(store->digests);
    g_async_queue_unref(store->idle);
    g_mutex_clear(&store->writer);
    g_free(store->path);
    g_free(store->folder);
    g_free(store);
}

const char *store_folder(const Store *store) {
    return store->folder;
}

static gint64 stored_run_at(Transaction *transaction, gint64 report_id, guint position) {
    return db_run(transaction, "SELECT id FROM runs WHERE report_id = ? AND position = ?", "ii", report_id,
                  (gint64)position);
}

/* Gives `run` what users can change about `stored`, and its identity. */
static void take_labels(Run *run, const Run *stored) {
    run->id = stored->id;
    run->report_id = stored->report_id;
    run->name = run_text(run, stored->name);
    run->project = run_text(run, stored->project);
    run->notes = run_text(run, stored->notes);
    run->commit_id = run_text(run, stored->commit_id);
    run->branch = run_text(run, stored->branch);
    run->date = stored->date ? run_text(run, stored->date) : run->date;
    g_ptr_array_set_size(run->tags, 0);
    for (guint i = 0; i < stored->tags->len; i++)
        g_ptr_array_add(run->tags, (gpointer)run_text(run, g_ptr_array_index(stored->tags, i)));
}

static SaveOutcome become_stored_run(Transaction *transaction, Run *run, gint64 id) {
    g_autoptr(Run) stored = load_summary(transaction, id);
    if (!stored)
        return (SaveOutcome){SAVED_BEFORE};
    SaveOutcome outcome = {
        .status = stored->deleted_at ? SAVED_RESTORED : SAVED_BEFORE,
        .name_differs = g_strcmp0(run->name, stored->name) != 0,
        .commit_differs = g_strcmp0(run->commit_id, stored->commit_id) != 0,
        .branch_differs = g_strcmp0(run->branch, stored->branch) != 0,
        .date_differs = g_strcmp0(run->date, stored->date) != 0,
    };
    take_labels(run, stored);
    /* The recorder adds these after it has made the originals. */
    if (stored->command && g_strcmp0(stored->tool, "perf") == 0)
        run->command = run_text(run, stored->command);
    if (g_ptr_array_find_with_equal_func(stored->warnings, INTERRUPTED_WARNING, g_str_equal, NULL))
        run_warn(run, INTERRUPTED_WARNING);
    return outcome;
}

static void save_run(Transaction *transaction, Run *run, guint position) {
    GError *error = NULL;
    if (!run_validate_labels(run, &error))
        transaction_abort(transaction, error);
    save_summary(transaction, run, position);
    save_rows(transaction, run);
    save_stacks(transaction, run);
    digest_save(transaction, run, run->revision);
}

static gint64 insert_report(Transaction *transaction, const Report *report, const char *fingerprint) {
    gint64 id = db_run(
        transaction, "INSERT INTO reports (fingerprint, importer, run_count) VALUES (?, ?, ?) RETURNING id",
        "tti", fingerprint, report->importer ? report->importer : "", (gint64)report->runs->len);
    for (guint i = 0; i < report->originals->len; i++) {
        const Original *original = g_ptr_array_index(report->originals, i);
        db_run(transaction, "INSERT OR IGNORE INTO originals VALUES (?, ?, ?)", "iti", id, original->path,
               save_original_content(transaction, original));
    }
    return id;
}

/* The reports that were read from the same files. */
#define SAME_REPORTS "SELECT id FROM reports WHERE fingerprint = ?1 AND run_count = ?2"

/* Returns the stored report that is to hold all the runs of `report` in `project`. If users have spread one
 * over several projects, this project's part of it becomes a report of its own. */
static gint64 report_in_project(Transaction *transaction, const Report *report, const char *project) {
    g_autofree char *fingerprint = report_fingerprint(report);
    gint64 count = report->runs->len;
    if (report->originals->len == 0)
        return insert_report(transaction, report, fingerprint);
    gint64 whole = db_run(transaction,
                          SAME_REPORTS " AND (SELECT min(project = ?3) FROM runs INDEXED BY runs_of_report"
                                       " WHERE report_id = reports.id)",
                          "tit", fingerprint, count, project);
    gint64 id = whole ? whole : insert_report(transaction, report, fingerprint);
    db_run(transaction,
           "UPDATE OR IGNORE runs INDEXED BY runs_of_report SET report_id = ?4, revision = revision + 1"
           " WHERE report_id IN (" SAME_REPORTS " AND id != ?4) AND project = ?3",
           "titi", fingerprint, count, project, id);
    return id;
}

static void save_report(Transaction *transaction, Report *report) {
    const Run *first = report_run(report, 0);
    const char *project = first->project ? first->project : DEFAULT_PROJECT;
    gint64 report_id = report_in_project(transaction, report, project);
    g_free(report->outcomes);
    report->outcomes = g_new0(SaveOutcome, report->runs->len);
    for (guint position = 0; position < report->runs->len; position++) {
        Run *run = report_run(report, position);
        gint64 stored = stored_run_at(transaction, report_id, position);
        if (stored) {
            report->outcomes[position] = become_stored_run(transaction, run, stored);
            continue;
        }
        run->id = 0;
        run->report_id = report_id;
        run->project = run_text(run, project);
        run->name = run->name ? run->name : "Run";
        save_run(transaction, run, position);
    }
    db_run(transaction,
           "UPDATE runs INDEXED BY runs_of_report SET deleted_at = NULL, revision = revision + 1"
           " WHERE report_id = ? AND deleted_at IS NOT NULL",
           "i", report_id);
}

gboolean store_save_reports(Store *store, GPtrArray *reports, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    for (guint i = 0; i < reports->len; i++) {
        Report *report = g_ptr_array_index(reports, i);
        if (report->runs->len > 0)
            save_report(transaction, report);
    }
    return commit_leaving_room(store, transaction, error);
}

gboolean store_replace_report(Store *store, gint64 report_id, Report *report, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    gint64 count = db_run(transaction, "SELECT run_count FROM reports WHERE id = ?", "i", report_id);
    if (count != report->runs->len)
        transaction_abort(transaction,
                          g_error_new(LOOPSCOPE_ERROR, ERROR_MALFORMED,
                                      "The kept files now give %u runs where they gave %" G_GINT64_FORMAT
                                      ", so the runs cannot be matched. They were left as they are.",
                                      report->runs->len, count));
    for (guint position = 0; position < report->runs->len; position++) {
        Run *run = report_run(report, position);
        gint64 stored = stored_run_at(transaction, report_id, position);
        if (stored) {
            become_stored_run(transaction, run, stored);
            take_stored_remarks(transaction, run);
            remove_rows(transaction, stored);
            remove_stacks(transaction, stored);
            save_run(transaction, run, position);
        }
    }
    return commit_leaving_room(store, transaction, error);
}

gboolean store_update_run(Store *store, const Run *edited, GError **error) {
    if (!run_validate_labels(edited, error))
        return FALSE;
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    g_autoptr(Run) run = load_summary(transaction, edited->id);
    if (run) {
        gint64 revision = run->revision;
        carry_joins(transaction, run->id, edited->project);
        run->date = NULL;
        take_labels(run, edited);
        save_summary(transaction, run, 0);
        digest_keep(transaction, run, revision);
    }
    return transaction_commit(transaction, error);
}

static Run *load_untrashed(Transaction *transaction, gint64 id, LoadDepth depth, PackedRows **unsaved) {
    Run *run = load_summary(transaction, id);
    if (run && depth > LOAD_SUMMARY && run->deleted_at)
        transaction_abort(
            transaction, g_error_new(LOOPSCOPE_ERROR, ERROR_NOT_FOUND,
                                     "Run %" G_GINT64_FORMAT " is in the trash. Restore it to open it.", id));
    else if (run && depth > LOAD_SUMMARY)
        load_rows(transaction, run, depth, unsaved);
    if (run && depth == LOAD_EVERYTHING)
        run->call_stacks = load_stacks(transaction, id);
    return run;
}

static Run *load_uncached(Store *store, gint64 id, LoadDepth depth, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(PackedRows) unsaved = NULL;
    g_autoptr(Run) run = load_untrashed(transaction, id, depth, &unsaved);
    if (!transaction_commit(transaction, error))
        return NULL;
    if (unsaved) {
        /* Neither an import nor a full disk may hold up a page. */
        g_autoptr(Transaction) saving = transaction_begin(store, FOR_WRITING_IF_FREE);
        packed_rows_save(saving, unsaved, run);
        transaction_commit(saving, NULL);
    }
    return g_steal_pointer(&run);
}

/* Asked every time, because another process may have changed the run. 0 matches nothing. */
static gint64 current_revision(Store *store, gint64 id) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    gint64 revision = db_run(transaction, "SELECT revision FROM runs WHERE id = ?", "i", id);
    return transaction_commit(transaction, NULL) ? revision : 0;
}

static gint64 cached_version(gint64 revision, LoadDepth depth) {
    return revision * LOAD_EVERYTHING + depth;
}

static Run *find_cached(Store *store, gint64 id, gint64 revision, LoadDepth depth) {
    Run *run = NULL;
    for (; !run && depth < LOAD_EVERYTHING; depth++)
        run = cache_get(store->runs, id, cached_version(revision, depth));
    return run;
}

Run *store_load_run(Store *store, gint64 id, LoadDepth depth, GError **error) {
    if (depth < LOAD_ROWS || depth == LOAD_EVERYTHING)
        return load_uncached(store, id, depth, error);
    gint64 revision = current_revision(store, id);
    Run *run = find_cached(store, id, revision, depth);
    if (run)
        return run;
    g_autoptr(GMutexLocker) loading = g_mutex_locker_new(cache_loading_lock(store->runs, id));
    run = find_cached(store, id, revision, depth);
    if (!run && (run = load_uncached(store, id, depth, error))) {
        LoadDepth held = run->thread_list->len == 0 ? LOAD_THREAD_TIMES : depth;
        cache_put(store->runs, id, cached_version(run->revision, held), run, run_footprint(run));
    }
    return run;
}

static Run *load_source_view(Store *store, gint64 id, SourceFigures figures, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(Run) run = load_untrashed(transaction, id, LOAD_ROWS, NULL);
    g_autoptr(Stacks) stacks = run ? load_stacks(transaction, id) : NULL;
    if (!transaction_commit(transaction, error))
        return NULL;
    if (stacks && (figures != SOURCE_TOTAL || run_has_callers(run)))
        return source_view_new(run, stacks, figures);
    fail(error, ERROR_NOT_FOUND,
         "Run %" G_GINT64_FORMAT
         " has no call stacks. `loopscope record` collects them, and `loopscope reimport` "
         "reads those of a ONE View report that an earlier version stored.",
         id);
    return NULL;
}

Run *store_load_source_view(Store *store, gint64 id, SourceFigures figures, GError **error) {
    gint64 revision = current_revision(store, id),
           key = (gint64)((guint64)id * SOURCE_FIGURES_COUNT + figures);
    Run *view = cache_get(store->views, key, revision);
    if (view)
        return view;
    g_autoptr(GMutexLocker) loading = g_mutex_locker_new(cache_loading_lock(store->views, key));
    view = cache_get(store->views, key, revision);
    if (!view && (view = load_source_view(store, id, figures, error)))
        cache_put(store->views, key, view->revision, view, run_footprint(view));
    return view;
}

/* Sets `revision` to that of the rows, which may have changed since the summary was read. */
static Digest *rebuild_digest(Store *store, gint64 run_id, gint64 *revision, GError **error) {
    g_autoptr(Run) run = store_load_run(store, run_id, LOAD_ROWS, error);
    if (!run)
        return NULL;
    *revision = run->revision;
    Digest *digest = digest_of_rows(run, ROW_FUNCTION);
    /* Neither an import nor a full disk may hold up a comparison. */
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING_IF_FREE);
    digest_write(transaction, run->id, run->revision, digest);
    transaction_commit(transaction, NULL);
    return digest;
}

Digest *store_load_digest(Store *store, const Run *summary, GError **error) {
    gint64 revision = summary->revision;
    Digest *digest = cache_get(store->digests, summary->id, revision);
    if (digest)
        return digest;
    digest = digest_read(store, summary);
    if (!digest)
        digest = rebuild_digest(store, summary->id, &revision, error);
    if (digest)
        cache_put(store->digests, summary->id, revision, digest, g_bytes_get_size(digest->packed));
    return digest;
}

Run *store_load_some_functions(Store *store, gint64 id, const GArray *symbol_ids, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(Run) run = load_summary(transaction, id);
    if (run)
        load_functions_of_symbols(transaction, run, symbol_ids);
    return transaction_commit(transaction, error) ? g_steal_pointer(&run) : NULL;
}

Report *store_load_originals(Store *store, gint64 report_id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(Report) kept = report_new();
    sqlite3_stmt *importer =
        db_query(transaction, "SELECT importer FROM reports WHERE id = ?", "i", report_id);
    while (db_next(transaction, importer))
        kept->importer = g_intern_string(db_text(importer, 0));
    sqlite3_stmt *files =
        db_query(transaction,
                 "SELECT path, " CONTENT_COLUMNS " FROM originals JOIN contents ON id = content_id"
                 " WHERE report_id = ? ORDER BY path",
                 "i", report_id);
    while (db_next(transaction, files))
        g_ptr_array_add(kept->originals, read_content(files, 1, db_text(files, 0)));
    return transaction_commit(transaction, error) ? g_steal_pointer(&kept) : NULL;
}

gboolean store_load_details(Store *store, gint64 run_id, const char *key, char *parts[DETAIL_PART_COUNT],
                            GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        sqlite3_stmt *found =
            db_query(transaction,
                     "SELECT " CONTENT_COLUMNS " FROM details JOIN contents ON id = content_id"
                     " WHERE run_id = ? AND key = ? AND part = ?",
                     "itt", run_id, key, DETAIL_NAMES[part]);
        parts[part] = db_next(transaction, found) ? read_text_content(transaction, found, 0) : NULL;
    }
    if (transaction_commit(transaction, error))
        return TRUE;
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        g_clear_pointer(&parts[part], g_free);
    return FALSE;
}

GPtrArray *store_list_runs(Store *store, const RunFilter *filter, guint *total, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(GPtrArray) runs = list_summaries(transaction, filter, total);
    return transaction_commit(transaction, error) ? g_steal_pointer(&runs) : NULL;
}

static void project_summary_free(gpointer data) {
    g_free(((ProjectSummary *)data)->name);
    g_free(data);
}

GPtrArray *store_list_projects(Store *store, GError **error) {
    g_autoptr(GPtrArray) projects = g_ptr_array_new_with_free_func(project_summary_free);
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *select =
        db_query(transaction,
                 "SELECT project, count(*) FROM runs INDEXED BY runs_by_project"
                 " WHERE deleted_at IS NULL GROUP BY project ORDER BY project COLLATE NOCASE",
                 "");
    while (db_next(transaction, select)) {
        ProjectSummary *project = g_new(ProjectSummary, 1);
        *project = (ProjectSummary){g_strdup(db_text(select, 0)), (guint)sqlite3_column_int(select, 1)};
        g_ptr_array_add(projects, project);
    }
    return transaction_commit(transaction, error) ? g_steal_pointer(&projects) : NULL;
}
