#include "store/stacks.h"

#include "store/bulk_insert.h"

static void set_positive(BulkInsert *insert, int column, gint64 value) {
    if (value > 0)
        bulk_set_integer(insert, column, value);
}

static void save_routines(Transaction *transaction, gint64 run_id, const Stacks *stacks) {
    BulkInsert *insert =
        bulk_insert_new(transaction, "INSERT OR FAIL INTO source_functions",
                        "run_id, id, module, name, file, line, is_borrowed, text, text_line");
    for (guint i = 0; i < stacks->routines->len; i++) {
        const Routine *routine = routine_at(stacks, i);
        bulk_set_integer(insert, 0, run_id);
        bulk_set_integer(insert, 1, i);
        bulk_set_text(insert, 2, routine->module);
        bulk_set_text(insert, 3, routine->name);
        bulk_set_text(insert, 4, routine->file);
        set_positive(insert, 5, routine->line);
        bulk_set_integer(insert, 6, routine->is_borrowed);
        bulk_set_text(insert, 7, routine->text);
        set_positive(insert, 8, routine->text_line);
        bulk_end_row(insert);
    }
    bulk_insert_finish(insert);
}

static void save_sites(Transaction *transaction, gint64 run_id, const Stacks *stacks) {
    BulkInsert *insert =
        bulk_insert_new(transaction, "INSERT OR FAIL INTO sites",
                        "run_id, id, source_function, file, line, function_id, loop_id, is_inlined");
    for (guint i = 0; i < stacks->sites->len; i++) {
        const CallSite *site = site_at(stacks, i);
        bulk_set_integer(insert, 0, run_id);
        bulk_set_integer(insert, 1, i);
        bulk_set_integer(insert, 2, site->routine);
        bulk_set_text(insert, 3, site->file);
        set_positive(insert, 4, site->line);
        set_positive(insert, 5, site->function);
        set_positive(insert, 6, site->loop);
        bulk_set_integer(insert, 7, site->is_inlined);
        bulk_end_row(insert);
    }
    bulk_insert_finish(insert);
}

/* The arrays are stored as they lie in memory. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN && sizeof(StackNode) == 8 && sizeof(StackValue) == 16);

static GBytes *bytes_of(GArray *array) {
    return g_bytes_new_static(array->data, (gsize)array->len * g_array_get_element_size(array));
}

void save_stacks(Transaction *transaction, const Run *run) {
    const Stacks *stacks = run->call_stacks;
    if (!stacks)
        return;
    save_routines(transaction, run->id, stacks);
    save_sites(transaction, run->id, stacks);
    g_autoptr(GBytes) nodes = bytes_of(stacks->nodes), values = bytes_of(stacks->values);
    db_run(transaction, "INSERT INTO stacks VALUES (?, ?, ?, ?, ?)", "iddbb", run->id, stacks->whole,
           stacks->value_s, nodes, values);
    for (guint i = 0; i < stacks->calls->len; i++) {
        const CallEdge *call = &g_array_index(stacks->calls, CallEdge, i);
        db_run(transaction, "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?)", "iiiiddi", run->id, (gint64)i,
               (gint64)call->site, (gint64)call->callee, call->count, call->value,
               (gint64)call->is_recursive);
    }
}

void remove_stacks(Transaction *transaction, gint64 run_id) {
    db_run(transaction, "DELETE FROM stacks WHERE run_id = ?", "i", run_id);
}

static void append_blob(GArray *array, sqlite3_stmt *select, int column) {
    const void *data = sqlite3_column_blob(select, column);
    g_array_set_size(array, 0);
    g_array_append_vals(array, data,
                        (guint)sqlite3_column_bytes(select, column) / g_array_get_element_size(array));
}

static guint index_in(sqlite3_stmt *select, int column) {
    return (guint)sqlite3_column_int(select, column);
}

static void load_routines(Transaction *transaction, gint64 run_id, Stacks *stacks) {
    sqlite3_stmt *select = db_query(transaction,
                                    "SELECT module, name, file, line, is_borrowed, text, text_line"
                                    " FROM source_functions WHERE run_id = ? ORDER BY id",
                                    "i", run_id);
    while (db_next(transaction, select)) {
        const char *module = stacks_text(stacks, db_text(select, 0));
        Routine routine = {module ? module : "",
                           stacks_text(stacks, db_text(select, 1)),
                           stacks_text(stacks, db_text(select, 2)),
                           sqlite3_column_int(select, 3),
                           sqlite3_column_int(select, 4),
                           stacks_text(stacks, db_text(select, 5)),
                           sqlite3_column_int(select, 6)};
        routine_assign_key(&routine);
        g_array_append_val(stacks->routines, routine);
    }
}

static void load_sites(Transaction *transaction, gint64 run_id, Stacks *stacks) {
    sqlite3_stmt *select = db_query(transaction,
                                    "SELECT source_function, file, line, function_id, loop_id, is_inlined"
                                    " FROM sites WHERE run_id = ? ORDER BY id",
                                    "i", run_id);
    while (db_next(transaction, select)) {
        CallSite site = {index_in(select, 0),           stacks_text(stacks, db_text(select, 1)),
                         sqlite3_column_int(select, 2), index_in(select, 3),
                         index_in(select, 4),           sqlite3_column_int(select, 5)};
        g_array_append_val(stacks->sites, site);
    }
}

Stacks *load_stacks(Transaction *transaction, gint64 run_id) {
    sqlite3_stmt *select = db_query(
        transaction, "SELECT whole, value_s, nodes, own_values FROM stacks WHERE run_id = ?", "i", run_id);
    if (!db_next(transaction, select))
        return NULL;
    Stacks *stacks = stacks_new();
    stacks->whole = db_number(select, 0);
    stacks->value_s = db_number(select, 1);
    append_blob(stacks->nodes, select, 2);
    append_blob(stacks->values, select, 3);
    load_routines(transaction, run_id, stacks);
    load_sites(transaction, run_id, stacks);
    select =
        db_query(transaction,
                 "SELECT site, callee, count, value, is_recursive FROM calls WHERE run_id = ? ORDER BY id",
                 "i", run_id);
    while (db_next(transaction, select)) {
        CallEdge call = {index_in(select, 0), index_in(select, 1), db_number(select, 2), db_number(select, 3),
                         sqlite3_column_int(select, 4)};
        g_array_append_val(stacks->calls, call);
    }
    return stacks;
}
