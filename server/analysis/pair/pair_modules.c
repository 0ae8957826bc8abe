#include "analysis/pair/pair_modules.h"

#include <string.h>

#include "base/path.h"

#define RENAMED_EXECUTABLE "executable"

typedef struct {
    guint count;
    const ModuleName **list;
    Group *groups;
    gboolean *is_executable;
} Modules;

static void modules_clear(Modules *modules) {
    g_free(modules->list);
    g_free(modules->groups);
    g_free(modules->is_executable);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Modules, modules_clear)

static Modules collect_modules(const Units *units, guint *module_of) {
    g_auto(IdMap) ids;
    id_map_init(&ids, 0);
    for (guint unit = 0; unit < units->ids.count; unit++)
        module_of[unit] = id_map_add(&ids, next_unit_symbol(units, unit)->module->id);
    Modules modules = {ids.count, g_new0(const ModuleName *, ids.count), g_new0(Group, ids.count),
                       g_new0(gboolean, ids.count)};
    for (guint unit = 0; unit < units->ids.count; unit++) {
        guint module = module_of[unit];
        modules.list[module] = units->list[unit].symbol->module;
        modules.groups[module].parent = module;
        run_set_add_all(&modules.groups[module].runs, &units->groups[unit].runs);
    }
    return modules;
}

/* The module that the run names as its executable, or else its only one that is not a library. */
static guint find_executable(const Modules *modules, const Run *run, guint position) {
    const char *stated = base_name(run->executable);
    guint program = NO_INDEX, program_count = 0;
    for (guint module = 0; module < modules->count; module++) {
        if (!run_set_has(&modules->groups[module].runs, position))
            continue;
        const char *name = modules->list[module]->name;
        if (g_strcmp0(name, stated) == 0 || g_str_equal(name, "binary"))
            return module;
        if (modules->list[module]->kind == CODE_PROGRAM) {
            program = module;
            program_count++;
        }
    }
    return program_count == 1 ? program : NO_INDEX;
}

static gboolean always(guint a G_GNUC_UNUSED, guint b G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED) {
    return TRUE;
}

static void merge_modules(Modules *modules) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint module = 0; module < modules->count; module++)
        if (modules->is_executable[module])
            candidates_add(candidates, 0, module);
    groups_merge_buckets(modules->groups, candidates, groups_never_meet, modules->groups, REASON_MODULE);

    for (guint module = 0; module < modules->count; module++)
        if (runtime_name(modules->list[module]->kind))
            candidates_add(candidates, hash_mix(0, modules->list[module]->kind), module);
    groups_merge_buckets(modules->groups, candidates, always, NULL, REASON_MODULE);

    for (guint module = 0; module < modules->count; module++)
        candidates_add(candidates, modules->list[module]->family, module);
    groups_merge_buckets(modules->groups, candidates, groups_never_meet, modules->groups, REASON_MODULE);

    /* A product of several libraries, such as MKL, has one of each kind of flavour in a run. */
    for (guint module = 0; module < modules->count; module++)
        candidates_add(candidates, hash_mix(modules->list[module]->product, modules->list[module]->flavour),
                       module);
    groups_merge_buckets(modules->groups, candidates, groups_never_meet, modules->groups, REASON_MODULE);

    for (guint module = 0; module < modules->count; module++)
        candidates_add(candidates, modules->list[module]->product, module);
    groups_merge_buckets(modules->groups, candidates, groups_never_meet, modules->groups, REASON_MODULE);
}

gboolean is_better_module_name(const char *name, const char *other) {
    if (!*name || !*other)
        return *name != '\0';
    return strlen(name) != strlen(other) ? strlen(name) < strlen(other) : strcmp(name, other) < 0;
}

static void describe_classes(ModuleClasses *classes, Modules *modules, gboolean exact) {
    for (guint module = 0; module < modules->count; module++) {
        const ModuleName *member = modules->list[module];
        ModuleClass *class = &classes->list[group_root(modules->groups, module)];
        class->renamed = class->name != NULL;
        class->is_executable |= modules->is_executable[module];
        if (!class->name || is_better_module_name(member->name, class->name)) {
            class->name = member->name;
            class->key = member->id;
        }
    }
    for (guint module = 0; module < modules->count; module++) {
        const ModuleName *member = modules->list[module];
        ModuleClass *class = &classes->list[group_root(modules->groups, module)];
        if (!exact && runtime_name(member->kind))
            *class = (ModuleClass){hash_text(runtime_name(member->kind)), runtime_name(member->kind),
                                   class->renamed, .has_own_name = TRUE};
        else if (class->is_executable &&
                 member->family != modules->list[group_root(modules->groups, module)]->family)
            *class = (ModuleClass){class->key, RENAMED_EXECUTABLE, class->renamed, TRUE, TRUE};
    }
    for (guint module = 0; module < modules->count; module++)
        g_hash_table_insert(classes->names, (gpointer)modules->list[module]->name,
                            (gpointer)classes->list[group_root(modules->groups, module)].name);
}

ModuleClasses *module_classes_new(const Units *units, const PairingInput *input) {
    ModuleClasses *classes = g_new(ModuleClasses, 1);
    classes->class_of = g_new(guint, units->ids.count);
    g_auto(Modules) modules = collect_modules(units, classes->class_of);
    for (guint run = 0; run < units->run_count; run++) {
        guint executable = find_executable(&modules, g_ptr_array_index(input->runs, run), run);
        if (executable != NO_INDEX)
            modules.is_executable[executable] = TRUE;
    }
    if (!input->exact)
        merge_modules(&modules);
    classes->list = g_new0(ModuleClass, modules.count);
    classes->names = g_hash_table_new(g_str_hash, g_str_equal);
    describe_classes(classes, &modules, input->exact);
    for (guint unit = 0; unit < units->ids.count; unit++)
        classes->class_of[unit] = group_root(modules.groups, classes->class_of[unit]);
    return classes;
}

void module_classes_free(ModuleClasses *classes) {
    g_free(classes->list);
    g_free(classes->class_of);
    g_hash_table_unref(classes->names);
    g_free(classes);
}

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
