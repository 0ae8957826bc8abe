/* Inserts many rows into one table, a batch to a statement and without the columns that are NULL so far.
 * That takes about half the time of a statement for each row. */
#pragma once

#include "store/database.h"

typedef struct BulkInsert BulkInsert;

/* `into` is as "INSERT OR FAIL INTO loops", and `columns` is separated by ", ". */
BulkInsert *bulk_insert_new(Transaction *transaction, const char *into, const char *columns);

/* Set the current row's cells, which start as NULL. A text must last until bulk_insert_finish; one that is
 * taken is freed. NULL and MISSING leave the cell NULL. */
void bulk_set_integer(BulkInsert *insert, int column, gint64 value);
void bulk_set_number(BulkInsert *insert, int column, double value);
void bulk_set_text(BulkInsert *insert, int column, const char *text);
void bulk_take_text(BulkInsert *insert, int column, char *text);

/* The current row as set so far, which is then either dropped or ended. */
const DbValue *bulk_row(const BulkInsert *insert);
void bulk_drop_row(BulkInsert *insert);
void bulk_end_row(BulkInsert *insert);

/* Writes the last rows and frees `insert`. */
void bulk_insert_finish(BulkInsert *insert);
