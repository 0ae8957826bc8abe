#include <stdlib.h>

#include "model/detail.h"
#include "store/bulk_insert.h"
#include "store/columns.h"
#include "store/contents.h"
#include "store/rows.h"

typedef struct {
    Transaction *transaction;
    const Run *run;
    BulkInsert *symbols;
    GHashTable *option_ids; /* text to its id in compile_options */
} Saving;

static void set_unless(BulkInsert *insert, int column, gint64 value, gint64 unknown) {
    if (value != unknown)
        bulk_set_integer(insert, column, value);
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

static void set_place_in_nest(BulkInsert *insert, const Row *loop) {
    set_unless(insert, COLUMN_FUNCTION, loop->function ? loop->function->id : 0, 0);
    set_unless(insert, COLUMN_PARENT, loop->parent ? loop->parent->id : 0, 0);
    bulk_set_text(insert, COLUMN_NESTING, NESTING_NAMES[loop->nesting]);
    bulk_set_text(insert, COLUMN_LEVEL, LEVEL_NAMES[loop->level]);
    bulk_set_text(insert, COLUMN_BOTTLENECKS, loop->bottlenecks);
}

static void save_symbol(BulkInsert *symbols, const Row *row) {
    bulk_set_integer(symbols, 0, (gint64)row->symbol_id);
    bulk_set_text(symbols, 1, row->module);
    bulk_set_text(symbols, 2, row->name ? row->name : "");
    bulk_end_row(symbols);
}

static void save_row(Saving *saving, BulkInsert *insert, const Row *row) {
    bulk_set_integer(insert, COLUMN_RUN, saving->run->id);
    bulk_set_integer(insert, COLUMN_SYMBOL, (gint64)row->symbol_id);
    bulk_set_integer(insert, COLUMN_ID, row->id);
    bulk_set_text(insert, COLUMN_KEY, row->key);
    set_unless(insert, COLUMN_NUMBER, row->number, NO_NUMBER);
    bulk_set_text(insert, COLUMN_FILE, row->place.file);
    set_unless(insert, COLUMN_FIRST_LINE, row->place.first_line, 0);
    set_unless(insert, COLUMN_LAST_LINE, row->place.last_line, 0);
    bulk_take_text(insert, COLUMN_REGIONS, regions_to_column(row));
    bulk_take_text(insert, COLUMN_CATEGORIES, categories_to_column(row->categories));
    set_unless(insert, COLUMN_OPTIONS, save_options(saving, row->compile_options), 0);
    if (row->kind == ROW_LOOP)
        set_place_in_nest(insert, row);
    else
        bulk_set_text(insert, COLUMN_LINK_NAME, row->link_name);
    int first_metric = row->kind == ROW_LOOP ? COLUMN_LOOP_METRICS : COLUMN_FUNCTION_METRICS;
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
        bulk_set_number(insert, first_metric + (int)metric, row->metrics[metric]);
    bulk_end_row(insert);
    if (!row->function || row->symbol_id != row->function->symbol_id)
        save_symbol(saving->symbols, row);
}

static void save_table(Saving *saving, const char *into, const char *own_columns, RowKind kind,
                       const GPtrArray *rows) {
    g_autofree char *columns = g_strconcat(own_columns, metric_columns(kind), NULL);
    BulkInsert *insert = bulk_insert_new(saving->transaction, into, columns);
    for (guint i = 0; i < rows->len && !transaction_failed(saving->transaction); i++)
        save_row(saving, insert, g_ptr_array_index(rows, i));
    bulk_insert_finish(insert);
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
                     bulk_insert_new(transaction, "INSERT OR IGNORE INTO symbols", "id, module, name"),
                     option_ids};
    g_autoptr(GPtrArray) functions = functions_by_symbol(run);
    /* OR FAIL spares SQLite a journal for each statement: any failure undoes the whole transaction. */
    save_table(&saving, "INSERT OR FAIL INTO functions", FUNCTION_COLUMNS, ROW_FUNCTION, functions);
    save_table(&saving, "INSERT OR FAIL INTO loops", LOOP_COLUMNS, ROW_LOOP, run->loops);
    bulk_insert_finish(saving.symbols);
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
