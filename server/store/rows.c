#include "store/rows.h"

#include <string.h>

#include "base/error.h"
#include "model/detail.h"
#include "model/evidence.h"
#include "model/limit.h"
#include "store/bulk_insert.h"
#include "store/columns.h"
#include "store/contents.h"
#include "store/packed_rows.h"
#include "store/room.h"

/* The columns that `functions` and `loops` share, then each one's own. The metrics follow. */
#define ROW_COLUMNS                                                                                          \
    "run_id, symbol_id, id, key, number, file, first_line, last_line, regions, categories, options_id"
#define FUNCTION_COLUMNS ROW_COLUMNS ", link_name"
#define LOOP_COLUMNS ROW_COLUMNS ", function_id, parent_id, nesting, level, bottlenecks, evidence, limited_by"

/* Positions in those lists, from 0. */
enum {
    COLUMN_RUN,
    COLUMN_SYMBOL,
    COLUMN_ID,
    COLUMN_KEY,
    COLUMN_NUMBER,
    COLUMN_FILE,
    COLUMN_FIRST_LINE,
    COLUMN_LAST_LINE,
    COLUMN_REGIONS,
    COLUMN_CATEGORIES,
    COLUMN_OPTIONS,
    COLUMN_LINK_NAME,
    COLUMN_FUNCTION_METRICS,
    COLUMN_FUNCTION = COLUMN_LINK_NAME,
    COLUMN_PARENT,
    COLUMN_NESTING,
    COLUMN_LEVEL,
    COLUMN_BOTTLENECKS,
    COLUMN_EVIDENCE,
    COLUMN_LIMIT,
    COLUMN_LOOP_METRICS,
};

/* Fewer rows load from their tables in a few milliseconds. More are packed when they are first loaded, which
 * spares their import. */
enum {
    FEWEST_PACKED_ROWS = 1000,
    MOST_ROWS_PACKED_AT_IMPORT = 150000,
};

G_STATIC_ASSERT(COLUMN_LOOP_METRICS + METRIC_COUNT + 2 <= MOST_PACKED_CELLS);

static guint first_metric_column(RowKind kind) {
    return kind == ROW_LOOP ? COLUMN_LOOP_METRICS : COLUMN_FUNCTION_METRICS;
}

/* A row that is read or packed has its module and its name after the table's columns. */
static guint module_column(RowKind kind) {
    return first_metric_column(kind) + row_metric_count(kind);
}

static guint32 packed_layout(void) {
    return g_str_hash(FUNCTION_COLUMNS LOOP_COLUMNS) + g_str_hash(metric_columns(ROW_LOOP)) +
           FUNCTION_METRIC_COUNT;
}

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
    bulk_set_text(insert, COLUMN_LIMIT, LIMIT_NAMES[loop->limit]);
    bulk_set_text(insert, COLUMN_BOTTLENECKS, loop->bottlenecks);
    bulk_take_text(insert, COLUMN_EVIDENCE, evidence_to_text(loop->evidence));
}

static void save_symbol(BulkInsert *symbols, const Row *row) {
    bulk_set_integer(symbols, 0, (gint64)row->symbol_id);
    bulk_set_text(symbols, 1, row->module);
    bulk_set_text(symbols, 2, row->name ? row->name : "");
    bulk_end_row(symbols);
}

static void set_row(Saving *saving, BulkInsert *insert, const Row *row) {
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
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
        bulk_set_number(insert, (int)(first_metric_column(row->kind) + metric), row->metrics[metric]);
}

static void save_row(Saving *saving, BulkInsert *insert, const Row *row) {
    set_row(saving, insert, row);
    bulk_end_row(insert);
    if (!row->function || row->symbol_id != row->function->symbol_id)
        save_symbol(saving->symbols, row);
}

/* Functions are saved in the order of their hashes, so each, and its name, would be a wait for memory.
 * GCC drops a call that only prefetches. */
__attribute__((always_inline)) static inline void look_ahead(const GPtrArray *rows, guint at) {
    enum {
        AHEAD = 8,
        CACHE_LINE = 64,
    };
    if (at + 2 * AHEAD >= rows->len)
        return;
    const char *later = rows->pdata[at + 2 * AHEAD], *name = ((const Row *)rows->pdata[at + AHEAD])->name;
    for (gsize offset = 0; offset < sizeof(Row) + sizeof(double[FUNCTION_METRIC_COUNT]) + CACHE_LINE;
         offset += CACHE_LINE)
        __builtin_prefetch(later + offset);
    for (gsize line = 0; name && line < 3; line++)
        __builtin_prefetch(name + line * CACHE_LINE);
}

static void save_table(Saving *saving, const char *into, const char *own_columns, RowKind kind,
                       const GPtrArray *rows) {
    g_autofree char *columns = g_strconcat(own_columns, metric_columns(kind), NULL);
    BulkInsert *insert = bulk_insert_new(saving->transaction, into, columns);
    for (guint i = 0; i < rows->len && !transaction_failed(saving->transaction); i++) {
        look_ahead(rows, i);
        save_row(saving, insert, g_ptr_array_index(rows, i));
    }
    bulk_insert_finish(insert);
}

/* In the order of their ids, so that loading fills memory from one end to the other. */
static void save_packed(Saving *saving) {
    g_autoptr(PackedRows) packed = packed_rows_new(packed_layout());
    g_autofree char *columns = g_strconcat(LOOP_COLUMNS, metric_columns(ROW_LOOP), ", module, name", NULL);
    BulkInsert *scratch = bulk_insert_new(saving->transaction, NULL, columns);
    for (guint i = 0; i < run_row_count(saving->run); i++) {
        const Row *row = run_row(saving->run, i);
        guint module = module_column(row->kind);
        set_row(saving, scratch, row);
        bulk_set_text(scratch, (int)module, row->module);
        bulk_set_text(scratch, (int)module + 1, row->name ? row->name : "");
        packed_rows_add(packed, row->kind, bulk_row(scratch), module + 2);
        bulk_drop_row(scratch);
    }
    bulk_insert_finish(scratch);
    packed_rows_save(saving->transaction, packed, saving->run);
}

static void save_detail(Transaction *transaction, gint64 run_id, const Row *row, DetailPart part,
                        const char *json) {
    db_run(transaction, "INSERT INTO details VALUES (?, ?, ?, ?)", "itti", run_id, row->key,
           DETAIL_NAMES[part], save_text_content(transaction, json));
}

gboolean store_set_remarks(Store *store, gint64 run_id, GHashTable *by_loop, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    db_run(transaction, "DELETE FROM details WHERE run_id = ? AND part = ?", "it", run_id,
           DETAIL_NAMES[DETAIL_REMARKS]);
    g_autoptr(GList) loops = by_loop ? g_hash_table_get_keys(by_loop) : NULL;
    for (const GList *loop = loops; loop; loop = loop->next)
        save_detail(transaction, run_id, loop->data, DETAIL_REMARKS,
                    g_hash_table_lookup(by_loop, loop->data));
    return commit_leaving_room(store, transaction, error);
}

static void save_long_parts(Transaction *transaction, gint64 run_id, const Row *row) {
    g_autofree char *times = thread_times_to_column(row);
    if (times)
        db_run(transaction, "INSERT INTO thread_times VALUES (?, ?, ?)", "itt", run_id, row->key, times);
    for (DetailPart part = 0; row->details && part < DETAIL_PART_COUNT; part++)
        if (row_detail(row, part))
            save_detail(transaction, run_id, row, part, row_detail(row, part));
}

static void save_threads(Transaction *transaction, const Run *run) {
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        g_autofree char *categories = categories_to_column(thread->categories);
        db_run(transaction, "INSERT INTO threads VALUES (?, ?, ?, ?, ?, nullif(?, -1), ?, ?, ?)", "iitttidtd",
               run->id, (gint64)i, thread->node, thread->process, thread->name, (gint64)thread->rank,
               thread->time_s, categories, thread->waiting_s);
    }
}

/* The order of the keys of `functions` and `symbols`, in which each page is written once. */
static GPtrArray *functions_by_symbol(const Run *run) {
    guint count = run->functions->len;
    g_autofree guint64 *ids = g_new(guint64, count + 1);
    for (guint i = 0; i < count; i++)
        ids[i] = run_function(run, i)->symbol_id;
    g_autofree guint *order = order_of_hashes(ids, count);
    GPtrArray *functions = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(functions, run_function(run, order[i]));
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
    if (run_row_count(run) >= FEWEST_PACKED_ROWS && run_row_count(run) <= MOST_ROWS_PACKED_AT_IMPORT)
        save_packed(&saving);
    for (guint i = 0; i < run_row_count(run); i++)
        save_long_parts(transaction, run->id, run_row(run, i));
    save_threads(transaction, run);
}

void remove_rows(Transaction *transaction, gint64 run_id) {
    static const char *const TABLES[] = {"functions",    "loops",   "compile_options", "threads",
                                         "thread_times", "details", "packed_rows"};
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        g_autofree char *sql = g_strdup_printf("DELETE FROM %s WHERE run_id = ?", TABLES[i]);
        db_run(transaction, sql, "i", run_id);
    }
}

typedef struct {
    Transaction *transaction;
    Run *run;
    GPtrArray *options;     /* texts, by their id less one */
    GHashTable *categories; /* a column's text to its Categories, which most rows share */
    guint count;            /* of the rows that have been read */
} Loading;

/* Returns the element whose id, from 1, is in the cell, or NULL. */
static gpointer referred_to(const GPtrArray *array, DbValue cell) {
    gint64 id = value_integer(cell, 0);
    return id >= 1 && id <= array->len ? g_ptr_array_index(array, id - 1) : NULL;
}

static gint64 number_or_none(sqlite3_stmt *select, int column) {
    return sqlite3_column_type(select, column) == SQLITE_NULL ? NO_NUMBER
                                                              : sqlite3_column_int64(select, column);
}

static Categories *shared_categories(Loading *loading, const char *column) {
    Categories *categories = column ? g_hash_table_lookup(loading->categories, column) : NULL;
    if (!categories && (categories = categories_from_column(column)))
        g_hash_table_insert(loading->categories, g_strdup(column), categories);
    return categories ? g_array_ref(categories) : NULL;
}

static void read_row(Loading *loading, const DbValue *cells, Row *row) {
    Run *run = loading->run;
    row->symbol_id = (guint64)value_integer(cells[COLUMN_SYMBOL], 0);
    g_strlcpy(row->key, value_text(cells[COLUMN_KEY]), sizeof row->key);
    row->number = value_integer(cells[COLUMN_NUMBER], NO_NUMBER);
    row->place = (Region){run_text(run, value_text(cells[COLUMN_FILE])),
                          (int)value_integer(cells[COLUMN_FIRST_LINE], 0),
                          (int)value_integer(cells[COLUMN_LAST_LINE], 0)};
    regions_from_column(run, row, value_text(cells[COLUMN_REGIONS]));
    row->categories = shared_categories(loading, value_text(cells[COLUMN_CATEGORIES]));
    row->compile_options = referred_to(loading->options, cells[COLUMN_OPTIONS]);

    const DbValue *metrics = &cells[first_metric_column(row->kind)];
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
        row->metrics[metric] = metrics[metric].type == SQLITE_FLOAT ? metrics[metric].number : MISSING;
    guint column = module_column(row->kind);
    const char *module = run_text(run, value_text(cells[column])), *name = value_text(cells[column + 1]);
    row->module = module ? module : "";
    if (row->kind == ROW_FUNCTION) {
        row->name = g_string_chunk_insert(run->texts, name);
        row->link_name = run_text(run, value_text(cells[COLUMN_LINK_NAME]));
        return;
    }
    row->function = referred_to(run->functions, cells[COLUMN_FUNCTION]);
    row->name =
        row->function && strcmp(row->function->name, name) == 0 ? row->function->name : run_text(run, name);
    row->parent = referred_to(run->loops, cells[COLUMN_PARENT]);
    row->nesting = (guint8)nesting_by_name(value_text(cells[COLUMN_NESTING]));
    row->level = (guint8)level_by_name(value_text(cells[COLUMN_LEVEL]));
    row->limit = (guint8)limit_by_name(value_text(cells[COLUMN_LIMIT]));
    row->bottlenecks = run_text(run, value_text(cells[COLUMN_BOTTLENECKS]));
    row->evidence = evidence_from_text(value_text(cells[COLUMN_EVIDENCE]));
}

static char *select_rows_sql(const char *table, const char *columns, RowKind kind, const char *condition) {
    return g_strdup_printf("SELECT %s%s, module, name FROM %s CROSS JOIN"
                           " (SELECT id AS symbol, module, name FROM symbols) ON symbol = symbol_id"
                           " WHERE run_id = ?%s",
                           columns, metric_columns(kind), table, condition);
}

static void take_row(RowKind kind, const DbValue *cells, gpointer data) {
    Loading *loading = data;
    Row *row = referred_to(run_rows(loading->run, kind), cells[COLUMN_ID]);
    /* A loop reads its function's name. */
    gboolean is_in_turn = kind == ROW_FUNCTION || loading->count >= loading->run->function_count;
    if (row && !row->module && is_in_turn) {
        read_row(loading, cells, row);
        loading->count++;
    }
}

static void load_table(Loading *loading, const char *table, const char *columns, RowKind kind,
                       PackedRows *packed) {
    g_autofree char *sql = select_rows_sql(table, columns, kind, "");
    sqlite3_stmt *select = db_query(loading->transaction, sql, "i", loading->run->id);
    while (db_next(loading->transaction, select)) {
        DbValue cells[MOST_PACKED_CELLS];
        guint count = db_cells(select, cells);
        take_row(kind, cells, loading);
        if (packed)
            packed_rows_add(packed, kind, cells, count);
    }
}

static void load_functions_and_loops(Loading *loading, PackedRows **unsaved) {
    Run *run = loading->run;
    /* Made beforehand, since they are stored in another order and a loop may come before its parent. */
    for (guint id = 1; id <= run->function_count; id++)
        g_ptr_array_add(run->functions, row_new(ROW_FUNCTION, id));
    for (guint id = 1; id <= run->loop_count; id++)
        g_ptr_array_add(run->loops, row_new(ROW_LOOP, id));
    gboolean is_large = run_row_count(run) >= FEWEST_PACKED_ROWS;
    if (is_large)
        packed_rows_visit(loading->transaction, run->id, packed_layout(), take_row, loading);
    if (loading->count == run_row_count(run))
        return;
    PackedRows *packed = is_large && unsaved ? (*unsaved = packed_rows_new(packed_layout())) : NULL;
    load_table(loading, "functions", FUNCTION_COLUMNS, ROW_FUNCTION, packed);
    load_table(loading, "loops", LOOP_COLUMNS, ROW_LOOP, packed);
    if (loading->count != run_row_count(run))
        transaction_abort(loading->transaction,
                          g_error_new(LOOPSCOPE_ERROR, ERROR_INTERNAL,
                                      "Some rows of run %" G_GINT64_FORMAT " are missing from the database. "
                                      "`loopscope reimport` rebuilds it.",
                                      run->id));
}

static void load_threads(Transaction *transaction, Run *run) {
    sqlite3_stmt *select =
        db_query(transaction,
                 "SELECT node, process, name, rank, time_s, categories, waiting_s FROM threads WHERE "
                 "run_id = ? ORDER BY position",
                 "i", run->id);
    while (db_next(transaction, select)) {
        Thread *thread = run_add_thread(run, db_text(select, 0), db_text(select, 1), db_text(select, 2));
        thread->rank = (int)number_or_none(select, 3);
        thread->time_s = db_number(select, 4);
        thread->categories = categories_from_column(db_text(select, 5));
        thread->waiting_s = db_number(select, 6);
    }
}

static void load_detail(Transaction *transaction, const Run *run, DetailPart part, GHashTable *rows_by_key) {
    sqlite3_stmt *select =
        db_query(transaction,
                 "SELECT key, " CONTENT_COLUMNS " FROM details JOIN contents ON id = content_id"
                 " WHERE run_id = ? AND part = ?",
                 "it", run->id, DETAIL_NAMES[part]);
    while (db_next(transaction, select)) {
        Row *row = g_hash_table_lookup(rows_by_key, db_text(select, 0));
        g_autofree char *json = read_text_content(transaction, select, 1);
        if (row && json)
            row_set_detail_text(row, part, json);
    }
}

static GHashTable *index_rows(const Run *run) {
    GHashTable *rows_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run_row_count(run); i++)
        g_hash_table_insert(rows_by_key, run_row(run, i)->key, run_row(run, i));
    return rows_by_key;
}

void take_stored_remarks(Transaction *transaction, Run *run) {
    for (guint i = 0; i < run->loops->len; i++)
        if (row_detail(run_loop(run, i), DETAIL_REMARKS))
            row_set_detail_text(run_loop(run, i), DETAIL_REMARKS, NULL);
    g_autoptr(GHashTable) rows_by_key = index_rows(run);
    load_detail(transaction, run, DETAIL_REMARKS, rows_by_key);
}

static void load_long_parts(Transaction *transaction, const Run *run, LoadDepth depth) {
    if (depth < LOAD_EVERYTHING && run->thread_list->len == 0)
        return;
    g_autoptr(GHashTable) rows_by_key = index_rows(run);
    sqlite3_stmt *select =
        db_query(transaction, "SELECT key, times FROM thread_times WHERE run_id = ?", "i", run->id);
    while (db_next(transaction, select)) {
        Row *row = g_hash_table_lookup(rows_by_key, db_text(select, 0));
        if (row)
            thread_times_from_column(run, row, db_text(select, 1));
    }
    for (DetailPart part = 0; depth == LOAD_EVERYTHING && part < DETAIL_PART_COUNT; part++)
        load_detail(transaction, run, part, rows_by_key);
}

static Loading loading_begin(Transaction *transaction, Run *run) {
    Loading loading = {transaction, run, g_ptr_array_new(),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    sqlite3_stmt *select = db_query(
        transaction, "SELECT options FROM compile_options WHERE run_id = ? ORDER BY id", "i", run->id);
    while (db_next(transaction, select))
        g_ptr_array_add(loading.options, (gpointer)run_text(run, db_text(select, 0)));
    return loading;
}

static void loading_clear(Loading *loading) {
    g_ptr_array_unref(loading->options);
    g_hash_table_unref(loading->categories);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loading, loading_clear)

void load_rows(Transaction *transaction, Run *run, LoadDepth depth, PackedRows **unsaved) {
    load_threads(transaction, run);
    if (depth < LOAD_ROWS)
        return;
    g_auto(Loading) loading = loading_begin(transaction, run);
    load_functions_and_loops(&loading, unsaved);
    if (depth >= LOAD_THREAD_TIMES)
        load_long_parts(transaction, run, depth);
}

static void free_row_if_any(gpointer row) {
    if (row)
        row_free(row);
}

void load_functions_of_symbols(Transaction *transaction, Run *run, const GArray *symbol_ids) {
    g_auto(Loading) loading = loading_begin(transaction, run);
    g_ptr_array_set_free_func(run->functions, free_row_if_any);
    g_ptr_array_set_size(run->functions, (int)run->function_count);
    g_autofree char *sql = select_rows_sql("functions", FUNCTION_COLUMNS, ROW_FUNCTION, " AND symbol_id = ?");
    for (guint i = 0; i < symbol_ids->len; i++) {
        sqlite3_stmt *select =
            db_query(transaction, sql, "ii", run->id, g_array_index(symbol_ids, gint64, i));
        while (db_next(transaction, select)) {
            DbValue cells[MOST_PACKED_CELLS];
            db_cells(select, cells);
            gint64 id = value_integer(cells[COLUMN_ID], 0);
            if (id >= 1 && id <= run->function_count && !run->functions->pdata[id - 1])
                read_row(&loading, cells, run->functions->pdata[id - 1] = row_new(ROW_FUNCTION, (guint)id));
        }
    }
}
