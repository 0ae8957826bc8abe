/* A compressed copy of the cells of a run's functions and loops, which loads several times faster than the
 * tables. It is derived from them, and may be absent. */
#pragma once

#include "store/database.h"

typedef struct PackedRows PackedRows;

/* `layout` stands for the columns and their order. A copy with another is not read. */
PackedRows *packed_rows_new(guint32 layout);
void packed_rows_free(PackedRows *packed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackedRows, packed_rows_free)

#define MOST_PACKED_CELLS 80

/* All functions come before the first loop. */
void packed_rows_add(PackedRows *packed, RowKind kind, const DbValue *cells, guint count);

/* Stores it, unless the run has changed since it was read. */
void packed_rows_save(Transaction *transaction, PackedRows *packed, const Run *run);

/* `cells` has MOST_PACKED_CELLS values, whose texts last until it returns. */
typedef void (*PackedRowVisitor)(RowKind kind, const DbValue *cells, gpointer data);

/* Visits the stored rows in the order that they were added, as far as they can be read. */
void packed_rows_visit(Transaction *transaction, gint64 run_id, guint32 layout, PackedRowVisitor visit,
                       gpointer data);
