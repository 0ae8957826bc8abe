/* A block is a zstd frame of whole rows. A row is its kind, its cells that are not NULL, and END_OF_ROW. A
 * cell is its column, its type, and eight little-endian bytes or a text with its NUL. */
#include "store/packed_rows.h"

#include <string.h>
#include <zstd.h>

enum {
    BLOCK_BYTES = 128 << 10,
    LARGEST_BLOCK = 64 << 20,
    END_OF_ROW = 0xff,
    QUICK_TO_READ = -5, /* a level of zstd */
};

struct PackedRows {
    guint32 layout;
    GString *block;
    GPtrArray *blocks; /* GBytes */
    ZSTD_CCtx *compressor;
};

PackedRows *packed_rows_new(guint32 layout) {
    PackedRows *packed = g_new(PackedRows, 1);
    *packed = (PackedRows){layout, g_string_new(NULL),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref), ZSTD_createCCtx()};
    ZSTD_CCtx_setParameter(packed->compressor, ZSTD_c_compressionLevel, QUICK_TO_READ);
    ZSTD_CCtx_setParameter(packed->compressor, ZSTD_c_checksumFlag, 1);
    return packed;
}

void packed_rows_free(PackedRows *packed) {
    g_string_free(packed->block, TRUE);
    g_ptr_array_unref(packed->blocks);
    ZSTD_freeCCtx(packed->compressor);
    g_free(packed);
}

static void end_block(PackedRows *packed) {
    gsize room = ZSTD_compressBound(packed->block->len);
    g_autofree char *frame = g_malloc(room);
    gsize size = ZSTD_compress2(packed->compressor, frame, room, packed->block->str, packed->block->len);
    if (packed->block->len && !ZSTD_isError(size))
        g_ptr_array_add(packed->blocks, g_bytes_new(frame, size));
    g_string_truncate(packed->block, 0);
}

void packed_rows_add(PackedRows *packed, RowKind kind, const DbValue *cells, guint count) {
    GString *block = packed->block;
    g_string_append_c(block, (char)kind);
    for (guint column = 0; column < count; column++) {
        const DbValue *cell = &cells[column];
        if (!cell->type)
            continue;
        g_string_append_c(block, (char)column);
        g_string_append_c(block, (char)cell->type);
        gint64 bits = GINT64_TO_LE(cell->integer);
        if (cell->type == SQLITE_TEXT)
            g_string_append_len(block, cell->text, (gssize)strlen(cell->text) + 1);
        else
            g_string_append_len(block, (const char *)&bits, sizeof bits);
    }
    g_string_append_c(block, (char)END_OF_ROW);
    if (block->len >= BLOCK_BYTES)
        end_block(packed);
}

void packed_rows_save(Transaction *transaction, PackedRows *packed, const Run *run) {
    end_block(packed);
    if (db_run(transaction, "SELECT revision FROM runs WHERE id = ?", "i", run->id) != run->revision)
        return;
    db_run(transaction, "DELETE FROM packed_rows WHERE run_id = ?", "i", run->id);
    for (guint i = 0; i < packed->blocks->len; i++)
        db_run(transaction, "INSERT INTO packed_rows VALUES (?, ?, ?, ?)", "iiib", run->id, (gint64)i,
               (gint64)packed->layout, packed->blocks->pdata[i]);
}

/* Returns where the next row starts, or NULL if this one is broken. `*end` is a NUL. `*width` grows to hold
 * the cells that were set. */
static const guint8 *read_cells(const guint8 *at, const guint8 *end, DbValue *cells, guint *width) {
    while (end - at > 2 && *at < MOST_PACKED_CELLS) {
        *width = MAX(*width, *at + 1U);
        DbValue *cell = &cells[*at++];
        cell->type = *at++;
        if (cell->type == SQLITE_TEXT) {
            cell->text = (const char *)at;
            at += strlen(cell->text) + 1;
        } else if (end - at >= (gssize)sizeof cell->integer) {
            memcpy(&cell->integer, at, sizeof cell->integer);
            cell->integer = GINT64_FROM_LE(cell->integer);
            at += sizeof cell->integer;
        } else {
            return NULL;
        }
    }
    return at < end && *at == END_OF_ROW ? at + 1 : NULL;
}

static void visit_block(const GString *block, PackedRowVisitor visit, gpointer data) {
    DbValue cells[MOST_PACKED_CELLS] = {{0}};
    for (const guint8 *at = (const guint8 *)block->str, *end = at + block->len; at && at < end;) {
        RowKind kind = *at == ROW_LOOP ? ROW_LOOP : ROW_FUNCTION;
        guint width = 0;
        if ((at = read_cells(at + 1, end, cells, &width)))
            visit(kind, cells, data);
        memset(cells, 0, width * sizeof *cells);
    }
}

void packed_rows_visit(Transaction *transaction, gint64 run_id, guint32 layout, PackedRowVisitor visit,
                       gpointer data) {
    sqlite3_stmt *select =
        db_query(transaction, "SELECT zstd FROM packed_rows WHERE run_id = ? AND layout = ? ORDER BY block",
                 "ii", run_id, (gint64)layout);
    g_autoptr(GString) block = g_string_new(NULL);
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    while (db_next(transaction, select)) {
        const void *frame = sqlite3_column_blob(select, 0);
        gsize frame_size = (gsize)sqlite3_column_bytes(select, 0);
        unsigned long long size = ZSTD_getFrameContentSize(frame, frame_size);
        if (size > LARGEST_BLOCK || ZSTD_decompressDCtx(decompressor, g_string_set_size(block, size)->str,
                                                        size, frame, frame_size) != size)
            break;
        visit_block(block, visit, data);
    }
    ZSTD_freeDCtx(decompressor);
}
