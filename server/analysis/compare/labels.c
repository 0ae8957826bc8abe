#include "analysis/compare/labels.h"

#include "analysis/names/label.h"

GPtrArray *comparison_labels(const Comparison *comparison, const GArray *rows) {
    const Pairing *pairing = comparison->pairing;
    g_autofree LabelSubject *subjects = g_new(LabelSubject, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        guint row = g_array_index(rows, guint, i);
        const PairedRow *paired = &pairing->rows[row];
        gboolean lacks_module = comparison->options.by == COMPARE_MODULES && !*paired->name;
        subjects[i] = (LabelSubject){lacks_module ? "no module" : paired->name,
                                     paired->module,
                                     pairing->places ? pairing->places[row] : (Region){NULL},
                                     paired->number,
                                     .is_loop = pairing->places != NULL,
                                     .is_source_name = TRUE};
    }
    return labels_of(subjects, rows->len);
}
