#include "store/summaries.h"

#include <string.h>

#include "base/error.h"
#include "store/columns.h"

/* Each list is followed by run_field_columns(). */
#define CONTENT_OF_RUN "profiled_inferred, function_count, loop_count, tags, warnings, categories"
#define REPORT_RUNS                                                                                          \
    "(SELECT count(*) FROM runs AS other WHERE other.report_id = runs.report_id AND other.deleted_at IS "    \
    "NULL)"
#define SELECTED "id, revision, report_id, imported_at, deleted_at, " REPORT_RUNS ", " CONTENT_OF_RUN
enum {
    FIELDS_SELECTED_AT = 12,
    FIELDS_SAVED_AT = 7
};

static Run *read_summary(sqlite3_stmt *select) {
    Run *run = run_new();
    run->id = sqlite3_column_int64(select, 0);
    run->revision = sqlite3_column_int64(select, 1);
    run->report_id = sqlite3_column_int64(select, 2);
    run->imported_at = run_text(run, db_text(select, 3));
    run->deleted_at = run_text(run, db_text(select, 4));
    run->report_runs = (guint)sqlite3_column_int(select, 5);
    run->profiled_inferred = sqlite3_column_int(select, 6);
    run->function_count = (guint)sqlite3_column_int(select, 7);
    run->loop_count = (guint)sqlite3_column_int(select, 8);
    texts_from_column(run, run->tags, db_text(select, 9));
    texts_from_column(run, run->warnings, db_text(select, 10));
    run->categories = categories_from_column(db_text(select, 11));
    int column = FIELDS_SELECTED_AT;
    for (const RunField *field = RUN_FIELDS; field->key; field++, column++) {
        if (field->is_text)
            RUN_TEXT(run, field) = run_text(run, db_text(select, column));
        else
            RUN_NUMBER(run, field) = db_number(select, column);
    }
    return run;
}

void abort_without_run(Transaction *transaction, gint64 id) {
    transaction_abort(transaction, g_error_new(LOOPSCOPE_ERROR, ERROR_NOT_FOUND,
                                               "There is no run %" G_GINT64_FORMAT ".", id));
}

Run *load_summary(Transaction *transaction, gint64 id) {
    g_autofree char *sql =
        g_strconcat("SELECT " SELECTED, run_field_columns(), " FROM runs WHERE id = ?", NULL);
    sqlite3_stmt *select = db_query(transaction, sql, "i", id);
    if (db_next(transaction, select))
        return read_summary(select);
    abort_without_run(transaction, id);
    return NULL;
}

void save_summary(Transaction *transaction, Run *run, guint position) {
    g_autofree char *columns = g_strconcat(CONTENT_OF_RUN, run_field_columns(), NULL);
    g_autofree char *marks = marks_for(columns);
    g_autofree char *sql =
        run->id ? g_strdup_printf("UPDATE runs SET (%s) = (%s), revision = revision + 1 WHERE id = ?"
                                  " RETURNING id, revision",
                                  columns, marks)
                : g_strdup_printf("INSERT INTO runs (%s, report_id, position, imported_at)"
                                  " VALUES (%s, ?, ?, %s) RETURNING id, revision",
                                  columns, marks, SQL_NOW);
    g_autofree char *tags = texts_to_column(run->tags), *warnings = texts_to_column(run->warnings);
    g_autofree char *categories = categories_to_column(run->categories);
    sqlite3_stmt *save =
        db_query(transaction, sql, "iiittt", (gint64)run->profiled_inferred, (gint64)run->function_count,
                 (gint64)run->loop_count, tags, warnings, categories);
    int index = FIELDS_SAVED_AT;
    for (const RunField *field = RUN_FIELDS; field->key; field++, index++) {
        if (field->is_text)
            db_bind_text(save, index, RUN_TEXT(run, field));
        else
            db_bind_number(save, index, RUN_NUMBER(run, field));
    }
    db_bind_number(save, index, (double)(run->id ? run->id : run->report_id));
    if (!run->id)
        db_bind_number(save, index + 1, position);
    while (db_next(transaction, save)) {
        run->id = sqlite3_column_int64(save, 0);
        run->revision = sqlite3_column_int64(save, 1);
    }
}

static gboolean is_sortable(const char *key) {
    static const char *const OTHERS[] = {"id",         "imported_at", "deleted_at", "function_count",
                                         "loop_count", NULL};
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        if (strcmp(field->key, key) == 0)
            return TRUE;
    return g_strv_contains(OTHERS, key);
}

#define TAGS_AS_TEXT "iif(tags = '[]', '', (SELECT group_concat(value, '\n') FROM json_each(tags)))"
#define SEARCHED_TEXTS "name, project, notes, commit_id, branch, host, compiler, " TAGS_AS_TEXT

/* Only the conditions in use are written, so that SQLite can choose an index. */
static char *conditions_of(const RunFilter *filter) {
    return g_strconcat(" FROM runs WHERE deleted_at IS ", filter->in_trash ? "NOT NULL" : "NULL",
                       filter->project ? " AND project = ?1" : "",
                       filter->tag ? " AND tags != '[]' AND ?2 IN (SELECT value FROM json_each(tags))" : "",
                       filter->search ? " AND search_finds(?3, " SEARCHED_TEXTS ")" : "",
                       filter->report_id ? " AND report_id = ?4" : "",
                       filter->ids ? " AND id IN (SELECT value FROM json_each('[' || ?5 || ']'))" : "", NULL);
}

static sqlite3_stmt *query_filtered(Transaction *transaction, const char *sql, const RunFilter *filter) {
    return db_query(transaction, sql, "tttitii", filter->project, filter->tag, filter->search,
                    filter->report_id, filter->ids, filter->limit ? (gint64)filter->limit : G_MAXINT64,
                    (gint64)filter->offset);
}

GPtrArray *list_summaries(Transaction *transaction, const RunFilter *filter, guint *total) {
    if (filter->sort && !is_sortable(filter->sort)) {
        transaction_abort(
            transaction,
            g_error_new(LOOPSCOPE_ERROR, ERROR_INVALID,
                        "Runs cannot be sorted by \"%s\". Use a field such as name, date or profiled_s.",
                        filter->sort));
        return NULL;
    }
    g_autofree char *conditions = conditions_of(filter);
    g_autofree char *order = filter->sort ? g_strdup_printf("%s COLLATE NOCASE %s NULLS LAST, ", filter->sort,
                                                            filter->descending ? "DESC" : "ASC")
                                          : g_strdup("");
    g_autofree char *sql = g_strconcat("SELECT " SELECTED, run_field_columns(), conditions, " ORDER BY ",
                                       order, "report_id DESC, position LIMIT ?6 OFFSET ?7", NULL);
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    sqlite3_stmt *select = query_filtered(transaction, sql, filter);
    while (db_next(transaction, select))
        g_ptr_array_add(runs, read_summary(select));
    gboolean is_last_page = runs->len < filter->limit && (runs->len > 0 || filter->offset == 0);
    if (total && is_last_page) {
        *total = filter->offset + runs->len;
    } else if (total) {
        g_autofree char *count_sql = g_strconcat("SELECT count(*), ?7", conditions, NULL);
        sqlite3_stmt *count = query_filtered(transaction, count_sql, filter);
        *total = db_next(transaction, count) ? (guint)sqlite3_column_int(count, 0) : 0;
    }
    return runs;
}
