#include <stdlib.h>

#include "model/detail.h"
#include "store/columns.h"
#include "store/contents.h"
#include "store/rows.h"

typedef struct {
    Transaction *transaction;
    const Run *run;
    sqlite3_stmt *insert_symbol;
    sqlite3_stmt *insert_row;
    GHashTable *option_ids; /* text to its id in compile_options */
} Saving;

static void bind_integer_or_null(sqlite3_stmt *statement, int column, gint64 value, gint64 null_value) {
    if (value == null_value)
        sqlite3_bind_null(statement, column + 1);
    else
        sqlite3_bind_int64(statement, column + 1, value);
}

static void bind_text(sqlite3_stmt *statement, int column, const char *text) {
    db_bind_text(statement, column + 1, text);
}

static guint save_options(Saving *saving, const char *options) {
    guint id = options ? GPOINTER_TO_UINT(g_hash_table_lookup(saving->option_ids, options)) : 0;
    if (options && !id) {
        id = g_hash_table_size(saving->option_ids) + 1;
        g_hash_table_insert(saving->option_ids, (gpointer)options, GUINT_TO_POINTER(id));
        db_run(saving->transaction, "INSERT INTO compile_options VALUES (?, ?, ?)", "iit", saving->run->id,
               (gint64)id, options);
    }
    return id;
}

static void bind_place_in_nest(sqlite3_stmt *insert, const Row *loop) {
    bind_integer_or_null(insert, COLUMN_FUNCTION, loop->function ? loop->function->id : 0, 0);
    bind_integer_or_null(insert, COLUMN_PARENT, loop->parent ? loop->parent->id : 0, 0);
    bind_text(insert, COLUMN_NESTING, NESTING_NAMES[loop->nesting]);
    bind_text(insert, COLUMN_LEVEL, LEVEL_NAMES[loop->level]);
    bind_text(insert, COLUMN_BOTTLENECKS, loop->bottlenecks);
}

static void save_symbol(Saving *saving, const Row *row) {
    sqlite3_bind_int64(saving->insert_symbol, 1, (gint64)row->symbol_id);
    db_bind_text(saving->insert_symbol, 2, row->module);
    db_bind_text(saving->insert_symbol, 3, row->name ? row->name : "");
    db_next(saving->transaction, saving->insert_symbol);
}

static void save_row(Saving *saving, const Row *row) {
    sqlite3_stmt *insert = saving->insert_row;
    g_autofree char *regions = regions_to_column(row);
    g_autofree char *categories = categories_to_column(row->categories);
    sqlite3_bind_int64(insert, COLUMN_SYMBOL + 1, (gint64)row->symbol_id);
    sqlite3_bind_int64(insert, COLUMN_ID + 1, row->id);
    bind_text(insert, COLUMN_KEY, row->key);
    bind_integer_or_null(insert, COLUMN_NUMBER, row->number, NO_NUMBER);
    bind_text(insert, COLUMN_FILE, row->place.file);
    bind_integer_or_null(insert, COLUMN_FIRST_LINE, row->place.first_line, 0);
    bind_integer_or_null(insert, COLUMN_LAST_LINE, row->place.last_line, 0);
    bind_text(insert, COLUMN_REGIONS, regions);
    bind_text(insert, COLUMN_CATEGORIES, categories);
    bind_integer_or_null(insert, COLUMN_OPTIONS, save_options(saving, row->compile_options), 0);
    if (row->kind == ROW_LOOP)
        bind_place_in_nest(insert, row);
    else
        bind_text(insert, COLUMN_LINK_NAME, row->link_name);
    int first_metric = row->kind == ROW_LOOP ? COLUMN_LOOP_METRICS : COLUMN_FUNCTION_METRICS;
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
        db_bind_number(insert, first_metric + (int)metric + 1, row->metrics[metric]);
    db_next(saving->transaction, insert);
    if (!row->function || row->symbol_id != row->function->symbol_id)
        save_symbol(saving, row);
}

static void save_table(Saving *saving, const char *table, const char *own_columns, RowKind kind,
                       const GPtrArray *rows) {
    g_autofree char *columns = g_strconcat(own_columns, metric_columns(kind), NULL);
    g_autofree char *marks = marks_for(columns);
    g_autofree char *sql = g_strdup_printf("INSERT INTO %s (%s) VALUES (%s)", table, columns, marks);
    saving->insert_row = db_query(saving->transaction, sql, "i", saving->run->id);
    for (guint i = 0; i < rows->len && !transaction_failed(saving->transaction); i++)
        save_row(saving, g_ptr_array_index(rows, i));
}

static void save_long_parts(Transaction *transaction, gint64 run_id, const Row *row) {
    g_autofree char *times = thread_times_to_column(row);
    if (times)
        db_run(transaction, "INSERT INTO thread_times VALUES (?, ?, ?)", "itt", run_id, row->key, times);
    for (DetailPart part = 0; row->details && part < DETAIL_PART_COUNT; part++)
        if (row_detail(row, part))
            db_run(transaction, "INSERT INTO details VALUES (?, ?, ?, ?)", "itti", run_id, row->key,
                   DETAIL_NAMES[part], save_text_content(transaction, row_detail(row, part)));
}

static void save_threads(Transaction *transaction, const Run *run) {
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        g_autofree char *categories = categories_to_column(thread->categories);
        db_run(transaction, "INSERT INTO threads VALUES (?, ?, ?, ?, ?, nullif(?, -1), ?, ?)", "iitttidt",
               run->id, (gint64)i, thread->node, thread->process, thread->name, (gint64)thread->rank,
               thread->time_s, categories);
    }
}

typedef struct {
    gint64 symbol_id;
    Row *row;
} SymbolEntry;

static int by_symbol(const void *a, const void *b) {
    const SymbolEntry *left = a, *right = b;
    return (left->symbol_id > right->symbol_id) - (left->symbol_id < right->symbol_id);
}

/* The order of the keys of `functions` and `symbols`, in which each page is written once. */
static GPtrArray *functions_by_symbol(const Run *run) {
    guint count = run->functions->len;
    g_autofree SymbolEntry *entries = g_new(SymbolEntry, count + 1);
    for (guint i = 0; i < count; i++)
        entries[i] = (SymbolEntry){(gint64)run_function(run, i)->symbol_id, run_function(run, i)};
    qsort(entries, count, sizeof *entries, by_symbol);
    GPtrArray *functions = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(functions, entries[i].row);
    return functions;
}

void save_rows(Transaction *transaction, const Run *run) {
    g_autoptr(GHashTable) option_ids = g_hash_table_new(g_str_hash, g_str_equal);
    Saving saving = {transaction, run,
                     db_query(transaction, "INSERT OR IGNORE INTO symbols VALUES (?, ?, ?)", ""), NULL,
                     option_ids};
    g_autoptr(GPtrArray) functions = functions_by_symbol(run);
    save_table(&saving, "functions", FUNCTION_COLUMNS, ROW_FUNCTION, functions);
    save_table(&saving, "loops", LOOP_COLUMNS, ROW_LOOP, run->loops);
    for (guint i = 0; i < run_row_count(run); i++)
        save_long_parts(transaction, run->id, run_row(run, i));
    save_threads(transaction, run);
}

void remove_rows(Transaction *transaction, gint64 run_id) {
    static const char *const TABLES[] = {"functions", "loops",        "compile_options",
                                         "threads",   "thread_times", "details"};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        g_autofree char *sql = g_strdup_printf("DELETE FROM %s WHERE run_id = ?", TABLES[i]);
        db_run(transaction, sql, "i", run_id);
    }
}
