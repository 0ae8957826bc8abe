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

/* The part of a hash that its key shows. */
static guint64 key_bits(guint64 hash) {
    return hash & ((1ULL << 4 * KEY_DIGITS) - 1);
}

static void assign_keys(const GPtrArray *rows) {
    g_auto(IdMap) taken;
    id_map_init(&taken, rows->len);
    g_autofree guint *repeats = g_new0(guint, rows->len + 1); /* by key: how many later rows wanted it too */
    g_autofree guint64 *identities = g_new(guint64, rows->len + 1);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        row->symbol_id = symbol_id(row->module, row->name);
        identities[i] = row->kind == ROW_LOOP ? mix(row->symbol_id, (guint64)row->number) : row->symbol_id;
    }
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        id_map_look_ahead(&taken, identities, i, rows->len);
        guint64 hash = identities[i];
        guint first = id_map_add(&taken, key_bits(hash));
        while (taken.count == i)
            id_map_add(&taken, key_bits(hash = mix(identities[i], ++repeats[first])));
        key_from_hash(row->key, row->kind == ROW_LOOP ? 'l' : 'f', hash);
    }
}

void run_assign_keys(Run *run) {
    assign_keys(run->functions);
    assign_keys(run->loops);
}
