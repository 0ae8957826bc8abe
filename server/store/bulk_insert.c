#include "store/bulk_insert.h"

#include <string.h>

enum {
    BATCH_ROWS = 32
};

struct BulkInsert {
    Transaction *transaction;
    const char *into;
    char **names;
    gsize width;
    gboolean *is_used;       /* by column; it only ever turns on, so statements are remade few times */
    sqlite3_stmt *statement; /* for a whole batch of the used columns, or NULL */
    DbValue *cells;
    gsize rows;
    GPtrArray *taken;
};

BulkInsert *bulk_insert_new(Transaction *transaction, const char *into, const char *columns) {
    char **names = g_strsplit(columns, ", ", -1);
    gsize width = g_strv_length(names);
    BulkInsert *insert = g_new(BulkInsert, 1);
    *insert = (BulkInsert){transaction,
                           into,
                           names,
                           width,
                           g_new0(gboolean, width),
                           NULL,
                           g_new0(DbValue, width * BATCH_ROWS),
                           0,
                           g_ptr_array_new_with_free_func(g_free)};
    return insert;
}

static void forget_statement(BulkInsert *insert) {
    sqlite3_finalize(g_steal_pointer(&insert->statement));
}

static void set_cell(BulkInsert *insert, int column, DbValue cell) {
    insert->cells[insert->rows * insert->width + (gsize)column] = cell;
    if (!insert->is_used[column]) {
        insert->is_used[column] = TRUE;
        forget_statement(insert);
    }
}

void bulk_set_integer(BulkInsert *insert, int column, gint64 value) {
    set_cell(insert, column, (DbValue){SQLITE_INTEGER, .integer = value});
}

void bulk_set_number(BulkInsert *insert, int column, double value) {
    if (is_known(value))
        set_cell(insert, column, (DbValue){SQLITE_FLOAT, .number = value});
}

void bulk_set_text(BulkInsert *insert, int column, const char *text) {
    if (text)
        set_cell(insert, column, (DbValue){SQLITE_TEXT, .text = text});
}

void bulk_take_text(BulkInsert *insert, int column, char *text) {
    if (text)
        g_ptr_array_add(insert->taken, text);
    bulk_set_text(insert, column, text);
}

static sqlite3_stmt *prepare_batch(const BulkInsert *insert) {
    g_autoptr(GString) sql = g_string_new(insert->into);
    g_autoptr(GString) marks = g_string_new("");
    for (gsize column = 0; column < insert->width; column++) {
        if (insert->is_used[column]) {
            g_string_append_printf(sql, "%s%s", marks->len ? ", " : " (", insert->names[column]);
            g_string_append(marks, marks->len ? ",?" : "?");
        }
    }
    for (gsize row = 0; row < insert->rows; row++)
        g_string_append_printf(sql, "%s(%s)", row ? "," : ") VALUES ", marks->str);
    return db_prepare_once(insert->transaction, sql->str);
}

static void bind_cell(sqlite3_stmt *statement, int index, const DbValue *cell) {
    if (cell->type == SQLITE_INTEGER)
        sqlite3_bind_int64(statement, index, cell->integer);
    else if (cell->type == SQLITE_FLOAT)
        db_bind_number(statement, index, cell->number);
    else
        db_bind_text(statement, index, cell->type == SQLITE_TEXT ? cell->text : NULL);
}

static void write_batch(BulkInsert *insert) {
    if (!insert->statement)
        insert->statement = prepare_batch(insert);
    int index = 1;
    for (gsize row = 0; insert->statement && row < insert->rows; row++)
        for (gsize column = 0; column < insert->width; column++)
            if (insert->is_used[column])
                bind_cell(insert->statement, index++, &insert->cells[row * insert->width + column]);
    db_next(insert->transaction, insert->statement);
    memset(insert->cells, 0, insert->rows * insert->width * sizeof(DbValue));
    g_ptr_array_set_size(insert->taken, 0);
    insert->rows = 0;
}

const DbValue *bulk_row(const BulkInsert *insert) {
    return &insert->cells[insert->rows * insert->width];
}

void bulk_drop_row(BulkInsert *insert) {
    memset(&insert->cells[insert->rows * insert->width], 0, insert->width * sizeof(DbValue));
    if (!insert->rows)
        g_ptr_array_set_size(insert->taken, 0);
}

void bulk_end_row(BulkInsert *insert) {
    if (++insert->rows == BATCH_ROWS)
        write_batch(insert);
}

void bulk_insert_finish(BulkInsert *insert) {
    forget_statement(insert);
    if (insert->rows > 0)
        write_batch(insert);
    forget_statement(insert);
    g_ptr_array_unref(insert->taken);
    g_strfreev(insert->names);
    g_free(insert->is_used);
    g_free(insert->cells);
    g_free(insert);
}
