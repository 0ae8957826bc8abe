#include "import/perf/binaries.h"

#include <string.h>

#include "base/path.h"
#include "binary/debug_info.h"
#include "binary/evidence/study.h"
#include "import/perf/frame_tree.h"
#include "import/perf/script_runs.h"
#include "import/perf/statements.h"

/* A module, or its code without symbols or debug data, is worth a warning from this share of the run. */
static const double NOTABLE_PERCENT = 2;

typedef enum {
    FUNCTION_ANALYSED,
    FUNCTION_WITHOUT_SOURCE,
    FUNCTION_NAMELESS,
    FUNCTION_UNREADABLE,
    FUNCTION_OUTCOME_COUNT,
} FunctionOutcome;

typedef struct {
    const char *path, *name;
    CodeKind kind;
    GPtrArray *functions; /* ProfileFunction */
    double percent;
} SampledModule;

Binaries *binaries_new(void) {
    Binaries *binaries = g_new(Binaries, 1);
    *binaries = (Binaries){g_ptr_array_new_with_free_func((GDestroyNotify)function_free),
                           g_ptr_array_new_with_free_func((GDestroyNotify)source_files_free),
                           g_string_chunk_new(4096), processor_unknown()};
    return binaries;
}

void binaries_free(Binaries *binaries) {
    g_ptr_array_unref(binaries->functions);
    g_ptr_array_unref(binaries->sources);
    g_string_chunk_free(binaries->texts);
    g_free(binaries);
}

static void free_module(gpointer module) {
    g_ptr_array_unref(((SampledModule *)module)->functions);
    g_free(module);
}

/* Returns the modules (SampledModule) that are files. A mere caller matters only in code that may be the
 * user's. */
static GPtrArray *group_by_module(const Profile *profile) {
    GPtrArray *modules = g_ptr_array_new_with_free_func(free_module);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < profile->functions->len; i++) {
        ProfileFunction *function = g_ptr_array_index(profile->functions, i);
        const char *path = function->module;
        if (path[0] != '/' || path[1] == '/' || g_str_has_suffix(path, ".map") ||
            (!function->hits->len && !kind_may_be_own(function->kind)))
            continue;
        SampledModule *module = g_hash_table_lookup(by_path, path);
        if (!module) {
            module = g_new(SampledModule, 1);
            *module = (SampledModule){path, base_name(path), module_kind(path), g_ptr_array_new()};
            g_ptr_array_add(modules, module);
            g_hash_table_insert(by_path, (gpointer)path, module);
        }
        g_ptr_array_add(module->functions, function);
        module->percent += 100 * function->weight / profile->weight;
    }
    return modules;
}

/* Returns why the file's loops cannot be found, or NULL. */
static const char *obstacle(const ElfFile *file, const SampledModule *module, const Recording *recording) {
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

static void warn_of_gaps(Run *run, const SampledModule *module,
                         const double percents[FUNCTION_OUTCOME_COUNT]) {
    const char *name = module->name;
    if (percents[FUNCTION_NAMELESS] >= NOTABLE_PERCENT)
        run_warn(
            run,
            "%s is stripped, so %.0f%% of the run is in code without a name or loops. Use a build that is "
            "not stripped, or install its debug symbols.",
            name, percents[FUNCTION_NAMELESS]);
    else if (percents[FUNCTION_WITHOUT_SOURCE] >= NOTABLE_PERCENT)
        run_warn(run,
                 "%s has no debug data for %.0f%% of the run, so those loops have no source lines. Compile "
                 "it with -g, or install its debug symbols.",
                 name, percents[FUNCTION_WITHOUT_SOURCE]);
    if (percents[FUNCTION_UNREADABLE] >= NOTABLE_PERCENT)
        run_warn(run, "In %s, %.0f%% of the run is in code that could not be disassembled, and has no loops.",
                 name, percents[FUNCTION_UNREADABLE]);
}

typedef struct {
    Binaries *binaries;
    const ElfFile *file;
    DebugInfo *debug_info;
    GHashTable *returning; /* for code_read */
    SourceFiles *sources;  /* NULL for no listings */
} OpenModule;

static FunctionOutcome read_function(const OpenModule *open, ProfileFunction *function) {
    if (function->start == NO_OFFSET)
        return FUNCTION_NAMELESS;
    guint64 address = elf_file_address(open->file, function->start);
    const ElfSymbol *symbol = elf_file_function_at(open->file, address);
    if (!symbol)
        return FUNCTION_ANALYSED; /* a stub of the linker's, which has no loops */
    Code *code = code_read(open->file, symbol, open->returning);
    if (!code)
        return FUNCTION_UNREADABLE;
    function->code = function_new(code, source_map_read(open->debug_info, code), address - function->start);
    function->code->sources = open->sources;
    g_ptr_array_add(open->binaries->functions, function->code);
    return function->code->map ? FUNCTION_ANALYSED : FUNCTION_WITHOUT_SOURCE;
}

static void read_module(Binaries *binaries, Run *run, const Profile *profile, const SampledModule *module,
                        const Recording *recording) {
    g_autoptr(ElfFile) file = elf_file_open(module->path);
    const char *why_not = obstacle(file, module, recording);
    if (why_not) {
        if (module->percent >= NOTABLE_PERCENT || g_strcmp0(module->path, recording->executable) == 0)
            run_warn(run, "%s has functions only: %s.", module->name, why_not);
        return;
    }
    g_autoptr(DebugInfo) debug_info = debug_info_new(elf_file_dwarf(file), binaries->texts);
    g_autoptr(GHashTable) returning = g_hash_table_new(NULL, NULL);
    OpenModule open = {binaries, file, debug_info, returning};
    if (recording->listings == LISTINGS_ALL ||
        (recording->listings == LISTINGS_PROGRAM && module->kind == CODE_PROGRAM)) {
        open.sources = source_files_new(module->path);
        g_ptr_array_add(binaries->sources, open.sources);
    }
    double percents[FUNCTION_OUTCOME_COUNT] = {0};
    for (guint i = 0; i < module->functions->len; i++) {
        ProfileFunction *function = g_ptr_array_index(module->functions, i);
        percents[read_function(&open, function)] += 100 * function->weight / profile->weight;
    }
    if (kind_may_be_own(module->kind))
        warn_of_gaps(run, module, percents);
}

Binaries *binaries_read(Run *run, const Profile *profile, const Recording *recording) {
    Binaries *binaries = binaries_new();
    if (processor_is_here(run->cpu))
        binaries->processor = processor_here();
    g_autoptr(GPtrArray) modules = group_by_module(profile);
    for (guint i = 0; i < modules->len; i++)
        read_module(binaries, run, profile, g_ptr_array_index(modules, i), recording);
    return binaries;
}

void binaries_add_rows(const Binaries *binaries, const Profile *profile, Run *run) {
    gboolean is_precise =
        g_regex_match_simple("faults|[:/][a-zA-Z]*[pP][a-zA-Z]*$", profile->event, G_REGEX_RAW, 0);
    Sampling sampling = {run,
                         profile->weight,
                         (double)profile->samples,
                         profile->seconds_per_weight,
                         binaries->processor,
                         profile->tree->has_callers,
                         !is_precise,
                         g_ptr_array_new()};
    profile_find_statements(profile);
    for (guint i = 0; i < profile->functions->len; i++) {
        ProfileFunction *function = g_ptr_array_index(profile->functions, i);
        if (!function->code)
            continue;
        g_autoptr(GArray) calls =
            kind_may_be_own(function->kind) ? g_array_ref(function->calls) : index_list_new();
        if (!function->row && function_calls_from_loop(function->code, &sampling, calls))
            profile_add_row(profile, function, run);
        if (function->row)
            function_add_rows(function->code, &sampling, function->row, function->hits, calls,
                              function->registers.samples);
    }
    studies_finish(&sampling, processor_is_here(run->cpu));
}

void binaries_warn_of_edits(const Binaries *binaries, Run *run) {
    for (guint i = 0; i < binaries->sources->len; i++) {
        const SourceFiles *sources = g_ptr_array_index(binaries->sources, i);
        const char *edited = source_files_first_edited(sources), *binary = source_files_binary(sources);
        if (edited && kind_may_be_own(module_kind(binary)))
            run_warn(run, "%s is newer than %s, so its text is left out. Build and record again to see it.",
                     edited, base_name(binary));
    }
}
