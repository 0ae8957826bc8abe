#include "import/perf/binary/modules.h"

#include <string.h>

#include "import/perf/binary/function.h"

/* A module, or its code without symbols or debug data, is worth a warning from this share of the run. */
static const double NOTABLE_PERCENT = 2;

typedef struct {
    const char *path;
    const Row *heaviest; /* which gives the module's name and category */
    GArray *functions;   /* guint: indices into both the run's functions and the profile's */
    double percent;
} Module;

static void free_module(gpointer module) {
    g_array_unref(((Module *)module)->functions);
    g_free(module);
}

/* Returns the modules (Module) that are files. */
static GPtrArray *group_by_module(const Run *run, const Profile *profile) {
    GPtrArray *modules = g_ptr_array_new_with_free_func(free_module);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < profile->functions->len; i++) {
        const char *path = ((const ProfileFunction *)g_ptr_array_index(profile->functions, i))->module;
        if (path[0] != '/' || path[1] == '/' || g_str_has_suffix(path, ".map"))
            continue;
        Module *module = g_hash_table_lookup(by_path, path);
        if (!module) {
            module = g_new(Module, 1);
            *module = (Module){path, run_function(run, i), index_list_new()};
            g_ptr_array_add(modules, module);
            g_hash_table_insert(by_path, (gpointer)path, module);
        }
        g_array_append_val(module->functions, i);
        module->percent += row_get(run_function(run, i), METRIC_COVERAGE);
    }
    return modules;
}

static gboolean is_program(const Module *module) {
    return categories_percent(module->heaviest->categories, CATEGORY_APPLICATION) > 0;
}

/* Whether it is the user's own code, rather than a runtime that they did not build. */
static gboolean is_worth_rebuilding(const Module *module) {
    return is_program(module) ||
           categories_percent(module->heaviest->categories, module->heaviest->module) > 0;
}

/* Returns why the file's loops cannot be found, or NULL. */
static const char *obstacle(const ElfFile *file, const Module *module, const Recording *recording) {
    if (!file)
        return "it is gone or cannot be read. Import the recording on the machine that made it, or record "
               "again";
    const char *recorded = g_hash_table_lookup(recording->build_ids, module->path);
    g_autofree char *present = elf_file_build_id(file);
    /* Older versions of perf pad a short id with zeros. */
    if (recorded && !(present && g_str_has_prefix(recorded, present)))
        return "its build id has changed since the recording. Restore that build, or record again";
    if (!recorded && file_is_newer(module->path, recording->path))
        return "it has changed since the recording. Restore that build, or record again";
    return elf_file_is_x86_64(file) ? NULL : "loops are found in x86-64 code alone";
}

/* Returns the widest vector register of the run's processor in bits, or 0 if this machine has another. */
static guint vector_register_bits(const Run *run) {
    g_autofree char *processors = NULL;
    if (!run->cpu || !g_file_get_contents("/proc/cpuinfo", &processors, NULL, NULL))
        return 0;
    g_autofree char *description = g_regex_escape_string(run->cpu, -1);
    g_auto(GStrv) words = g_strsplit(description, " ", -1);
    g_autofree char *loosely_spaced = g_strjoinv(" +", words);
    if (!g_regex_match_simple(loosely_spaced, processors, 0, 0))
        return 0;
    if (strstr(processors, " avx512f "))
        return 512;
    return strstr(processors, " avx ") ? 256 : 128;
}

static void warn_of_gaps(Run *run, const Module *module, const double percents[FUNCTION_OUTCOME_COUNT]) {
    const char *name = module->heaviest->module;
    if (percents[FUNCTION_NAMELESS] >= NOTABLE_PERCENT)
        run_warn(
            run,
            "%s is stripped, so %.0f%% of the run is in code without a name or loops. Use a build that is "
            "not stripped, or install its debug symbols.",
            name, percents[FUNCTION_NAMELESS]);
    if (percents[FUNCTION_WITHOUT_SOURCE] >= NOTABLE_PERCENT)
        run_warn(run,
                 "%s has no debug data for %.0f%% of the run, so those loops have no source lines. Compile "
                 "it with -g, or install its debug symbols.",
                 name, percents[FUNCTION_WITHOUT_SOURCE]);
    if (percents[FUNCTION_UNREADABLE] >= NOTABLE_PERCENT)
        run_warn(run, "In %s, %.0f%% of the run is in code that could not be disassembled, and has no loops.",
                 name, percents[FUNCTION_UNREADABLE]);
}

static void analyse_module(Analysis analysis, const Module *module, const Recording *recording) {
    Run *run = analysis.run;
    g_autoptr(ElfFile) file = elf_file_open(module->path);
    const char *why_not = obstacle(file, module, recording);
    if (why_not) {
        if (module->percent >= NOTABLE_PERCENT || g_strcmp0(module->path, recording->executable) == 0)
            run_warn(run, "%s has functions only: %s.", module->heaviest->module, why_not);
        return;
    }
    g_autoptr(DebugInfo) debug_info = debug_info_new(elf_file_dwarf(file));
    g_autoptr(GHashTable) returning = g_hash_table_new(NULL, NULL);
    g_autoptr(SourceFiles) sources = source_files_new(module->path);
    gboolean is_listed = recording->listings == LISTINGS_ALL ||
                         (recording->listings == LISTINGS_PROGRAM && is_program(module));
    analysis.file = file;
    analysis.debug_info = debug_info;
    analysis.returning = returning;
    analysis.sources = is_listed ? sources : NULL;
    analysis.is_program = is_program(module);
    double percents[FUNCTION_OUTCOME_COUNT] = {0};
    for (guint i = 0; i < module->functions->len; i++) {
        guint index = index_at(module->functions, i);
        Row *row = run_function(run, index);
        percents[analyse_function(&analysis, row, g_ptr_array_index(analysis.profile->functions, index))] +=
            row_get(row, METRIC_COVERAGE);
    }
    if (!is_worth_rebuilding(module))
        return;
    warn_of_gaps(run, module, percents);
    if (source_files_first_edited(sources))
        run_warn(run, "%s is newer than %s, so its text is left out. Build and record again to see it.",
                 source_files_first_edited(sources), module->heaviest->module);
}

void analyse_modules(Run *run, const Profile *profile, const Recording *recording) {
    Analysis analysis = {.run = run, .profile = profile, .register_bits = vector_register_bits(run)};
    g_autoptr(GPtrArray) modules = group_by_module(run, profile);
    for (guint i = 0; i < modules->len; i++)
        analyse_module(analysis, g_ptr_array_index(modules, i), recording);
}
