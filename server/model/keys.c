#include "model/keys.h"

#include <string.h>
#include <xxhash.h>

enum {
    KEY_DIGITS = ROW_KEY_SIZE - 2
};

guint64 symbol_id(const char *module, const char *name) {
    const char *text = name ? name : "";
    return XXH3_64bits_withSeed(text, strlen(text), XXH3_64bits(module, strlen(module)));
}

static guint64 mix(guint64 seed, guint64 value) {
    guint64 portable = GUINT64_TO_LE(value);
    return XXH3_64bits_withSeed(&portable, sizeof portable, seed);
}

void key_from_hash(char key[ROW_KEY_SIZE], char letter, guint64 hash) {
    key[0] = letter;
    for (int digit = 1; digit <= KEY_DIGITS; digit++, hash >>= 4)
        key[digit] = "0123456789abcdef"[hash & 15];
    key[KEY_DIGITS + 1] = '\0';
}

static void write_key(Row *row, guint64 hash) {
    key_from_hash(row->key, row->kind == ROW_LOOP ? 'l' : 'f', hash);
}

static void assign_keys(const GPtrArray *rows) {
    /* From a key to how many later rows wanted it too. */
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        row->symbol_id = symbol_id(row->module, row->name);
        guint64 identity = row->kind == ROW_LOOP ? mix(row->symbol_id, (guint64)row->number) : row->symbol_id;
        write_key(row, identity);
        gpointer first, repeats;
        if (g_hash_table_lookup_extended(taken, row->key, &first, &repeats)) {
            guint occurrence = GPOINTER_TO_UINT(repeats);
            do
                write_key(row, mix(identity, ++occurrence));
            while (g_hash_table_contains(taken, row->key));
            g_hash_table_insert(taken, first, GUINT_TO_POINTER(occurrence));
        }
        g_hash_table_insert(taken, row->key, GUINT_TO_POINTER(0));
    }
}

void run_assign_keys(Run *run) {
    assign_keys(run->functions);
    assign_keys(run->loops);
}
