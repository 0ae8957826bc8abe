#include "import/formats/cube_files.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "base/error.h"
#include "base/id_map.h"
#include "import/bundle/source.h"
#include "model/stated_limits.h"

GHashTable *cube_untar(GBytes *tar, GError **error) {
    enum {
        BLOCK = TAR_BLOCK_BYTES,
        NAME_LENGTH = 100,
        SIZE_AT = 124,
        SIZE_LENGTH = 12,
    };
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    gsize total;
    const char *data = g_bytes_get_data(tar, &total);
    for (gsize at = 0; at + BLOCK <= total && data[at];) {
        g_autofree char *name = g_strndup(data + at, NAME_LENGTH),
                        *digits = g_strndup(data + at + SIZE_AT, SIZE_LENGTH);
        guint64 size = g_ascii_strtoull(digits, NULL, 8);
        at += BLOCK;
        if (size > total - at) {
            fail(error, ERROR_MALFORMED, "the Cube file is cut off.");
            return NULL;
        }
        g_hash_table_insert(files, g_path_get_basename(name), g_bytes_new_from_bytes(tar, at, size));
        at += (size + BLOCK - 1) / BLOCK * BLOCK;
    }
    return g_steal_pointer(&files);
}

typedef struct {
    const char *name;
    guint size;
    enum {
        CUBE_REAL,
        CUBE_SIGNED,
        CUBE_UNSIGNED
    } kind;
} CubeType;

/* Cube's FLOAT and INTEGER have eight bytes too. */
static const CubeType *type_named(const char *name) {
    static const CubeType TYPES[] = {
        {"DOUBLE", 8, CUBE_REAL},    {"FLOAT", 8, CUBE_REAL},      {"UINT64", 8, CUBE_UNSIGNED},
        {"INT64", 8, CUBE_SIGNED},   {"INTEGER", 8, CUBE_SIGNED},  {"UINT32", 4, CUBE_UNSIGNED},
        {"INT32", 4, CUBE_SIGNED},   {"UINT16", 2, CUBE_UNSIGNED}, {"INT16", 2, CUBE_SIGNED},
        {"UINT8", 1, CUBE_UNSIGNED}, {"INT8", 1, CUBE_SIGNED},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_strcmp0(name, TYPES[i].name) == 0)
            return &TYPES[i];
    return NULL;
}

gboolean cube_type_adds_up(const char *type) {
    return type_named(type) != NULL;
}

struct CubeValues {
    const CubeType *type;
    gboolean is_big_endian;
    guint locations;
    guint *positions; /* by row: its place in `numbers`, or NO_INDEX */
    GBytes *numbers;
};

void cube_values_free(CubeValues *values) {
    g_free(values->positions);
    g_bytes_unref(values->numbers);
    g_free(values);
}

static guint64 unsigned_at(const guint8 *at, guint size, gboolean is_big_endian) {
    guint64 value = 0;
    for (guint i = 0; i < size; i++)
        value = value << 8 | at[is_big_endian ? i : size - 1 - i];
    return value;
}

/* The signature; the number 1, for the byte order; a version; and, if it is sparse, a count and the rows.
 * Returns how many rows have values, or NO_INDEX. */
static guint read_index(CubeValues *values, GBytes *index, guint rows) {
    enum {
        ONE_AT = 11,
        SPARSE_AT = 17,
        COUNT_AT = 18,
        ROWS_AT = 22,
    };
    gsize size;
    const guint8 *data = g_bytes_get_data(index, &size);
    if (size < COUNT_AT || memcmp(data, "CUBEX.INDEX", ONE_AT) != 0 || (data[SPARSE_AT] && size < ROWS_AT))
        return NO_INDEX;
    values->is_big_endian = data[ONE_AT] == 0;
    guint64 count = data[SPARSE_AT] ? unsigned_at(data + COUNT_AT, 4, values->is_big_endian) : rows;
    if (count > rows || (data[SPARSE_AT] && count > (size - ROWS_AT) / 4))
        return NO_INDEX;
    memset(values->positions, 0xff, rows * sizeof *values->positions);
    for (guint i = 0; i < count; i++) {
        guint64 row =
            data[SPARSE_AT] ? unsigned_at(data + ROWS_AT + (gsize)4 * i, 4, values->is_big_endian) : i;
        if (row >= rows)
            return NO_INDEX;
        values->positions[row] = i;
    }
    return (guint)count;
}

/* A count; for each row, two positions and its packed size; then the rows, each packed with zlib. */
static GBytes *unpack_rows(const guint8 *data, gsize size, guint count, gsize row_size,
                           gboolean is_big_endian) {
    enum {
        WORD = 8,
        ENTRY = 3 * WORD
    };
    guint64 entries = size >= WORD ? unsigned_at(data, WORD, is_big_endian) : G_MAXUINT64;
    if (size < WORD || entries > (size - WORD) / ENTRY)
        return NULL;
    g_autofree guint8 *rows = g_malloc(count * row_size + 1);
    gsize at = WORD + entries * ENTRY, done = 0;
    for (gsize i = 0; i < entries; i++) {
        guint64 packed = unsigned_at(data + (i + 1) * ENTRY, WORD, is_big_endian);
        uLongf room = count * row_size - done;
        if (packed == 0)
            continue;
        if (packed > size - at || uncompress(rows + done, &room, data + at, packed) != Z_OK)
            return NULL;
        at += packed;
        done += room;
    }
    return g_bytes_new_take(g_steal_pointer(&rows), done);
}

static GBytes *read_numbers(GBytes *file, guint count, gsize row_size, gboolean is_big_endian) {
    static const char PLAIN[] = "CUBEX.DATA", PACKED[] = "ZCUBEX.DATA";
    gsize size;
    const guint8 *data = g_bytes_get_data(file, &size);
    if (size >= strlen(PLAIN) && memcmp(data, PLAIN, strlen(PLAIN)) == 0)
        return g_bytes_new_from_bytes(file, strlen(PLAIN), size - strlen(PLAIN));
    if (size >= strlen(PACKED) && memcmp(data, PACKED, strlen(PACKED)) == 0)
        return unpack_rows(data + strlen(PACKED), size - strlen(PACKED), count, row_size, is_big_endian);
    return NULL;
}

CubeValues *cube_values_new(GBytes *index, GBytes *data, const char *type, guint rows, guint locations,
                            GError **error) {
    g_autoptr(CubeValues) values = g_new(CubeValues, 1);
    *values = (CubeValues){type_named(type), FALSE, locations, g_new(guint, rows + 1)};
    guint count = read_index(values, index, rows);
    gsize row_size = (gsize)locations * values->type->size;
    if (count != NO_INDEX && count * row_size > LIMIT_FILE_BYTES) {
        fail_file_size(error);
        return NULL;
    }
    values->numbers = count == NO_INDEX ? NULL : read_numbers(data, count, row_size, values->is_big_endian);
    if (values->numbers && g_bytes_get_size(values->numbers) == count * row_size)
        return g_steal_pointer(&values);
    fail(error, ERROR_MALFORMED,
         "a metric's values do not fit the call tree and threads: the Cube file is damaged.");
    return NULL;
}

void cube_add_row(const CubeValues *values, guint row, double factor, double *sums) {
    if (values->positions[row] == NO_INDEX)
        return;
    guint size = values->type->size;
    double range = ldexp(1, 8 * (int)size);
    const guint8 *at = g_bytes_get_data(values->numbers, NULL);
    at += (gsize)values->positions[row] * values->locations * size;
    for (guint i = 0; i < values->locations; i++, at += size) {
        guint64 bits = unsigned_at(at, size, values->is_big_endian);
        double value = (double)bits;
        if (values->type->kind == CUBE_REAL)
            memcpy(&value, &bits, sizeof value);
        else if (values->type->kind == CUBE_SIGNED && value >= range / 2)
            value = size == sizeof bits ? (double)(gint64)bits : value - range;
        else if (bits >> 63) /* a hardware counter that ran backwards */
            value = 0;
        sums[i] += isfinite(value) ? factor * value : 0;
    }
}
