#include "store/history.h"

#define OUTLINE                                                                                              \
    "id, function_count, name, project, date, imported_at, commit_id, branch, executable, command, cpu,"     \
    " compiler, flags, unit, tool, stacks, profiled_s, wall_s, threads, processes, nodes, amount"
#define LATEST_FIRST " ORDER BY coalesce(date, imported_at) DESC, id DESC"

static Run *read_outline(sqlite3_stmt *select) {
    Run *run = run_new();
    const char **texts[] = {&run->name,   &run->project,    &run->date,    &run->imported_at, &run->commit_id,
                            &run->branch, &run->executable, &run->command, &run->cpu,         &run->compiler,
                            &run->flags,  &run->unit,       &run->tool,    &run->stacks};
    double *numbers[] = {&run->profiled_s, &run->wall_s, &run->threads,
                         &run->processes,  &run->nodes,  &run->amount};
    int column = 0;
    run->id = sqlite3_column_int64(select, column++);
    run->function_count = (guint)sqlite3_column_int(select, column++);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = run_text(run, db_text(select, column++));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = db_number(select, column++);
    return run;
}

/* Only the conditions in use are written, so that SQLite can choose an index. */
static sqlite3_stmt *query_runs(Transaction *transaction, const char *columns, const HistoryFilter *filter,
                                const char *order, guint offset, guint limit) {
    g_autofree char *sql =
        g_strconcat("SELECT ", columns, " FROM runs WHERE deleted_at IS NULL",
                    filter->project ? " AND project = ?1" : "", filter->branch ? " AND branch = ?2" : "",
                    filter->search ? " AND search_finds(?3, name, commit_id, branch, host, compiler)" : "",
                    order, " LIMIT ?4 OFFSET ?5", NULL);
    return db_query(transaction, sql, "tttii", filter->project, filter->branch, filter->search, (gint64)limit,
                    (gint64)offset);
}

void read_history(Transaction *transaction, const HistoryFilter *filter, guint offset, guint limit,
                  GPtrArray *runs) {
    sqlite3_stmt *select = query_runs(transaction, OUTLINE, filter, LATEST_FIRST, offset, limit);
    while (db_next(transaction, select))
        g_ptr_array_add(runs, read_outline(select));
}

static void read_branches(Transaction *transaction, const char *project, GPtrArray *branches) {
    sqlite3_stmt *select =
        db_query(transaction,
                 "SELECT DISTINCT branch FROM runs WHERE project = ? AND deleted_at IS NULL"
                 " AND branch IS NOT NULL ORDER BY branch",
                 "t", project);
    while (db_next(transaction, select))
        g_ptr_array_add(branches, g_strdup(db_text(select, 0)));
}

HistoryPage *store_load_history(Store *store, const HistoryFilter *filter, const HistoryRange *range,
                                GError **error) {
    g_autoptr(HistoryPage) page = g_new0(HistoryPage, 1);
    page->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    page->branches = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *count = query_runs(transaction, "count(*)", filter, "", 0, 1);
    while (db_next(transaction, count))
        page->total = (guint)sqlite3_column_int(count, 0);
    guint offset = MIN(range->offset, page->total), length = MIN(range->limit, page->total - offset);
    guint later = range->from_oldest ? page->total - offset - length : offset;
    page->skipped = later - MIN(later, range->margin);
    read_history(transaction, filter, page->skipped, later - page->skipped + length + range->margin,
                 page->runs);
    read_branches(transaction, filter->project, page->branches);
    return transaction_commit(transaction, error) ? g_steal_pointer(&page) : NULL;
}

void history_page_free(HistoryPage *page) {
    g_ptr_array_unref(page->runs);
    g_ptr_array_unref(page->branches);
    g_free(page);
}
