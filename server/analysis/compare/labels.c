#include "analysis/compare/labels.h"

#include <string.h>

#include "analysis/names/signature.h"

enum {
    LONGEST_NAME = 70
};

/* What a label says besides the function's own name and the loop's lines. */
enum {
    WITH_SIGNATURE = 1,
    WITH_MODULE = 2,
    WITH_NUMBER = 4,
};

static void append_place(GString *label, const Region *place) {
    g_autofree char *file = g_path_get_basename(place->file);
    g_string_append_printf(label, " at %s:%d", file, place->first_line);
    if (place->last_line > place->first_line)
        g_string_append_printf(label, "-%d", place->last_line);
}

static char *label_with(const Comparison *comparison, guint row, guint details) {
    const PairedRow *paired = &comparison->pairing->rows[row];
    const Region *place = comparison->pairing->places ? &comparison->pairing->places[row] : NULL;
    g_autofree char *name = strpbrk(paired->name, "(<") && !(details & WITH_SIGNATURE)
                                ? signature_stem(paired->name)
                                : g_strdup(paired->name);
    glong excess = g_utf8_strlen(name, -1) - LONGEST_NAME;
    GString *label = g_string_new(excess > 0 ? "…" : "");
    g_string_append(label, g_utf8_offset_to_pointer(name, MAX(excess, 0)));
    if (!label->len)
        g_string_append(label, comparison->options.by == COMPARE_MODULES ? "(no module)" : "(unnamed)");
    if (place && (!place->file || details & WITH_NUMBER) && paired->number != NO_NUMBER)
        g_string_append_printf(label, " loop %d", paired->number);
    if (place && place->file)
        append_place(label, place);
    if (details & WITH_MODULE && *paired->module)
        g_string_append_printf(label, " in %s", paired->module);
    return g_string_free(label, FALSE);
}

char *comparison_row_label(const Comparison *comparison, guint row) {
    return label_with(comparison, row, 0);
}

static guint telling_detail(const PairedRow *a, const PairedRow *b) {
    return !g_str_equal(a->name, b->name)       ? WITH_SIGNATURE
           : !g_str_equal(a->module, b->module) ? WITH_MODULE
                                                : WITH_NUMBER;
}

GPtrArray *comparison_labels(const Comparison *comparison, const GArray *rows) {
    const guint *list = (const guint *)rows->data;
    const PairedRow *paired = comparison->pairing->rows;
    g_autoptr(GPtrArray) plain = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_add(plain, comparison_row_label(comparison, list[i]));
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < rows->len; i++) {
        guint details = 0;
        for (guint other = 0; other < rows->len; other++)
            if (other != i && g_str_equal(plain->pdata[i], plain->pdata[other]))
                details |= telling_detail(&paired[list[i]], &paired[list[other]]);
        g_ptr_array_add(labels, label_with(comparison, list[i], details));
    }
    return labels;
}
