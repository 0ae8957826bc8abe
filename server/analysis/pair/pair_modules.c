/* Rows that are sums of functions: modules, and categories told from modules. */
#include "analysis/pair/module_classes.h"

typedef PairedRow (*DescribeFunc)(const Symbol *symbol, const ModuleClass *class);

static Pairing *pair_described(Units *units, const PairingInput *input, DescribeFunc describe) {
    g_autoptr(ModuleClasses) classes = module_classes_new(units, input);
    Pairing *pairing = pairing_new(units->run_count, units->ids.count);
    g_autofree guint *row_of_unit = g_new(guint, units->ids.count);
    g_auto(IdMap) keys;
    id_map_init(&keys, 0);
    for (guint unit = 0; unit < units->ids.count; unit++) {
        PairedRow row = describe(units->list[unit].symbol, unit_module(classes, unit));
        row_of_unit[unit] = id_map_add(&keys, row.key);
        pairing->rows[row_of_unit[unit]] = row;
    }
    pairing->row_count = keys.count;
    pairing->module_names = g_hash_table_ref(classes->names);
    pairing_take_entries(pairing, units, row_of_unit);
    return pairing;
}

static PairedRow describe_module(const Symbol *symbol G_GNUC_UNUSED, const ModuleClass *class) {
    return (PairedRow){class->key, class->name, class->name, class->renamed ? REASON_MODULE : 0};
}

Pairing *pair_modules(Units *units, const PairingInput *input) {
    return pair_described(units, input, describe_module);
}

static PairedRow describe_kind(const Symbol *symbol, const ModuleClass *class) {
    gboolean is_application = class->is_executable && symbol->kind == symbol->module->kind;
    const char *name = kind_category(is_application ? CODE_PROGRAM : symbol->kind);
    return (PairedRow){hash_text(name), name, ""};
}

Pairing *pair_module_kinds(Units *units, const PairingInput *input) {
    return pair_described(units, input, describe_kind);
}
