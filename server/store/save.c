#include "base/error.h"
#include "model/validate.h"
#include "store/contents.h"
#include "store/digests.h"
#include "store/rows.h"
#include "store/summaries.h"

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

static void become_stored_run(Transaction *transaction, Run *run, gint64 id) {
    g_autoptr(Run) stored = load_summary(transaction, id);
    if (stored)
        take_labels(run, stored);
}

static void save_run(Transaction *transaction, Run *run, guint position) {
    GError *error = NULL;
    if (!run_validate_labels(run, &error))
        transaction_abort(transaction, error);
    save_summary(transaction, run, position);
    save_rows(transaction, run);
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

static gint64 find_same_report(Transaction *transaction, const Report *report, const char *fingerprint,
                               const char *project) {
    if (report->originals->len == 0)
        return 0;
    return db_run(
        transaction,
        "SELECT id FROM reports WHERE fingerprint = ? AND run_count = ? AND EXISTS"
        " (SELECT 1 FROM runs INDEXED BY runs_of_report WHERE report_id = reports.id AND project = ?)",
        "tit", fingerprint, (gint64)report->runs->len, project);
}

static void save_report(Transaction *transaction, Report *report) {
    const Run *first = g_ptr_array_index(report->runs, 0);
    const char *project = first->project ? first->project : DEFAULT_PROJECT;
    g_autofree char *fingerprint = report_fingerprint(report);
    gint64 report_id = find_same_report(transaction, report, fingerprint, project);
    if (!report_id)
        report_id = insert_report(transaction, report, fingerprint);
    db_run(transaction,
           "UPDATE runs INDEXED BY runs_of_report SET deleted_at = NULL, revision = revision + 1"
           " WHERE report_id = ? AND deleted_at IS NOT NULL",
           "i", report_id);

    report->already_stored = TRUE;
    for (guint position = 0; position < report->runs->len; position++) {
        Run *run = g_ptr_array_index(report->runs, position);
        gint64 stored = stored_run_at(transaction, report_id, position);
        if (stored) {
            become_stored_run(transaction, run, stored);
            continue;
        }
        run->id = 0;
        run->report_id = report_id;
        run->project = run_text(run, project);
        run->name = run->name ? run->name : "Run";
        save_run(transaction, run, position);
        report->already_stored = FALSE;
    }
}

gboolean store_save_reports(Store *store, GPtrArray *reports, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    for (guint i = 0; i < reports->len; i++) {
        Report *report = g_ptr_array_index(reports, i);
        if (report->runs->len > 0)
            save_report(transaction, report);
    }
    return transaction_commit(transaction, error);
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
        Run *run = g_ptr_array_index(report->runs, position);
        gint64 stored = stored_run_at(transaction, report_id, position);
        if (stored) {
            become_stored_run(transaction, run, stored);
            remove_rows(transaction, stored);
            save_run(transaction, run, position);
        }
    }
    return transaction_commit(transaction, error);
}

gboolean store_update_run(Store *store, const Run *edited, GError **error) {
    if (!run_validate_labels(edited, error))
        return FALSE;
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    g_autoptr(Run) run = load_summary(transaction, edited->id);
    if (run) {
        run->date = NULL;
        take_labels(run, edited);
        save_summary(transaction, run, 0);
    }
    return transaction_commit(transaction, error);
}
