#include "import/perf/perf_data.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/perf/perf_tool.h"
#include "import/perf/run_stacks.h"
#include "import/perf/script_runs.h"
#include "import/run_file.h"
#include "model/finish.h"
#include "model/source_name.h"
#include "model/stated_limits.h"

#ifdef HAVE_BINARY_ANALYSIS
#include "import/perf/binaries.h"
#endif

static gboolean starts_as_recording(const char *path) {
    char start[sizeof PERF_DATA_MAGIC] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!file)
        return FALSE;
    gboolean is_recording =
        fread(start, sizeof start - 1, 1, file) == 1 && strcmp(start, PERF_DATA_MAGIC) == 0;
    (void)fclose(file);
    return is_recording;
}

gboolean perf_data_recognise(const char *path) {
    g_autofree char *header = g_build_filename(path, "data", NULL);
    return starts_as_recording(path) || starts_as_recording(header);
}

#ifdef HAVE_BINARY_ANALYSIS
static gboolean add_loops(Report *report, const Script *script, const char *path, Listings listings,
                          GError **error) {
    g_autoptr(GHashTable) build_ids = perf_tool_build_ids(path, error);
    if (!build_ids)
        return FALSE;
    Recording recording = {path, build_ids, tasks_busiest_program(script->tasks), listings};
    for (guint i = 0; i < report->runs->len; i++) {
        Run *run = g_ptr_array_index(report->runs, i);
        const Profile *profile = g_ptr_array_index(script->profiles, i);
        g_autoptr(Binaries) binaries = binaries_read(run, profile, &recording);
        binaries_add_rows(binaries, profile, run);
        if (!profile_add_stacks(profile, run, error))
            return FALSE;
        binaries_warn_of_edits(binaries, run);
    }
    return TRUE;
}
#endif

/* perf's own demangling drops the arguments, which tell overloads apart. */
static void demangle_functions(Run *run) {
    for (guint i = 0; i < run_row_count(run); i++) {
        Row *row = run_row(run, i);
        g_autofree char *name = demangled_name(row->name);
        if (strcmp(name, row->name) == 0 || strlen(name) > LIMIT_NAME_BYTES)
            continue;
        row->link_name = row->kind == ROW_FUNCTION ? row->name : NULL;
        row->name = run_text(run, name);
    }
}

/* A run file holds one run, so each run needs a report of its own to be imported again. */
static GPtrArray *split_and_finish(const Report *whole, GError **error) {
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    for (guint i = 0; i < whole->runs->len; i++) {
        Run *run = g_ptr_array_index(whole->runs, i);
        demangle_functions(run);
        if (!run_finish(run, error))
            return NULL;
        Report *report = report_new();
        g_autoptr(GBytes) content = run_file_write(run);
        report->importer = RUN_FILE_IMPORTER.name;
        g_ptr_array_add(report->runs, run_ref(run));
        g_ptr_array_add(report->originals, original_new("recording" RUN_FILE_SUFFIX, content));
        g_ptr_array_add(reports, report);
    }
    return g_steal_pointer(&reports);
}

GPtrArray *perf_data_import(const char *path, const PerfOptions *options, GError **error) {
    static const PerfOptions DEFAULTS;
    options = options ? options : &DEFAULTS;
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    g_autoptr(Script) script = perf_tool_script(whole_path, error);
    if (!script)
        return NULL;
    if (script->profiles->len == 0) {
        fail(error, ERROR_INVALID,
             "The recording has no samples. Give the program more work, or sample more often.");
        return NULL;
    }
    if (options->without_host)
        g_hash_table_remove(script->header, "hostname");
    g_autoptr(Report) report = report_new();
    const char *program = tasks_busiest_program(script->tasks);
    g_autofree char *name = program ? g_path_get_basename(program) : label_from_path(path);
    script_add_runs(script, name, report);
#ifdef HAVE_BINARY_ANALYSIS
    if (!add_loops(report, script, whole_path, options->listings, error))
        return NULL;
#else
    report_warn(report, "The run has functions only, since this loopscope was built without binary analysis. "
                        "For loops, install libelf, libdw and Zydis, and build it again.");
    for (guint i = 0; i < report->runs->len; i++)
        if (!profile_add_stacks(g_ptr_array_index(script->profiles, i), g_ptr_array_index(report->runs, i),
                                error))
            return NULL;
#endif
    return split_and_finish(report, error);
}
