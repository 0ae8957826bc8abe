#include "analysis/pair/pairing.h"

Pairing *pairing_new(guint run_count, guint most_rows) {
    Pairing *pairing = g_new(Pairing, 1);
    *pairing = (Pairing){.run_count = run_count,
                         .rows = g_new(PairedRow, most_rows),
                         .row_of = g_new0(guint32 *, run_count),
                         .function_of = g_new0(guint64 *, run_count)};
    return pairing;
}

void pairing_free(Pairing *pairing) {
    for (guint run = 0; run < pairing->run_count; run++) {
        g_free(pairing->row_of[run]);
        g_free(pairing->function_of[run]);
    }
    g_free(pairing->row_of);
    g_free(pairing->function_of);
    g_free(pairing->rows);
    g_free(pairing->places);
    g_clear_pointer(&pairing->module_names, g_hash_table_unref);
    g_free(pairing);
}

const char *pairing_module_class(const Pairing *pairing, const char *module) {
    const char *class = pairing->module_names ? g_hash_table_lookup(pairing->module_names, module) : NULL;
    return class ? class : module;
}

void pairing_take_entries(Pairing *pairing, Units *units, const guint *row_of_unit) {
    for (guint run = 0; run < units->run_count; run++) {
        guint32 *entries = pairing->row_of[run] = g_steal_pointer(&units->unit_of[run]);
        for (guint i = 0, count = units->digests[run]->count; i < count; i++)
            entries[i] = row_of_unit[entries[i]];
    }
}

void paired_key_write(guint64 key, char text[PAIRED_KEY_SIZE]) {
    text[0] = 'c';
    for (int digit = PAIRED_KEY_SIZE - 2; digit > 0; digit--, key >>= 4)
        text[digit] = "0123456789abcdef"[key & 15];
    text[PAIRED_KEY_SIZE - 1] = '\0';
}

guint64 paired_key_read(const char *text) {
    guint64 key;
    gboolean valid =
        text && text[0] == 'c' && g_ascii_string_to_unsigned(text + 1, 16, 0, G_MAXUINT64, &key, NULL);
    return valid ? key : G_MAXUINT64;
}

guint pairing_find(const Pairing *pairing, const char *text) {
    guint64 key = paired_key_read(text);
    for (guint row = 0; row < pairing->row_count; row++)
        if (paired_key_is(pairing->rows[row].key, key))
            return row;
    return NO_INDEX;
}
