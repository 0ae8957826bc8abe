#include "analysis/browse/modules.h"

#include <string.h>

static int largest_first(gconstpointer a, gconstpointer b) {
    const ModuleTotal *left = a, *right = b;
    double left_size = known_or(left->coverage, -1), right_size = known_or(right->coverage, -1);
    if (left_size != right_size)
        return left_size > right_size ? -1 : 1;
    return strcmp(left->name, right->name);
}

GArray *sum_modules(const Run *run) {
    GArray *modules = g_array_new(FALSE, FALSE, sizeof(ModuleTotal));
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal); /* from 1 */
    for (guint i = 0; i < run_row_count(run); i++) {
        const Row *row = run_row(run, i);
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, row->module));
        if (!position) {
            ModuleTotal added = {row->module, MISSING, MISSING, 0, 0};
            position = g_array_append_val(modules, added)->len;
            g_hash_table_insert(positions, (gpointer)row->module, GUINT_TO_POINTER(position));
        }
        ModuleTotal *module = &g_array_index(modules, ModuleTotal, position - 1);
        if (row->kind == ROW_LOOP) {
            module->loops++;
            continue;
        }
        module->functions++;
        add_known(&module->coverage, row_get(row, METRIC_COVERAGE));
        add_known(&module->time_s, run_row_seconds(run, row, METRIC_COVERAGE));
    }
    g_array_sort(modules, largest_first);
    return modules;
}
