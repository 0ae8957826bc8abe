#include "import/perf/perf_data.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "import/import.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/perf/perf_samples.h"
#include "import/perf/run_stacks.h"
#include "import/perf/script_runs.h"
#include "import/run_file/write.h"
#include "model/finish.h"
#include "model/source_name.h"
#include "model/stated_limits.h"

#ifdef HAVE_BINARY_ANALYSIS
#include "import/perf/kept_samples.h"
#endif

#define KEPT_SAMPLES_NAME "recording.samples"
#define REPEAT_FOLDER "recorded-repeat-%u/"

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

static gboolean finish(Run *run, const Profile *profile, GError **error) {
    if (!profile_add_stacks(profile, run, error))
        return FALSE;
    demangle_functions(run);
    return run_finish(run, error);
}

#ifdef HAVE_BINARY_ANALYSIS
/* Finishes the report's run, and keeps its samples. */
static gboolean analyse(Report *report, const Script *script, const Profile *profile, const char *path,
                        const PerfOptions *options, GError **error) {
    Run *run = report_run(report, 0);
    Recording recording = {path, script->build_ids, tasks_busiest_program(script->tasks), options->listings};
    g_autoptr(Binaries) binaries = binaries_read(run, profile, &recording);
    binaries_add_rows(binaries, profile, run);
    if (!finish(run, profile, error))
        return FALSE;
    binaries_warn_of_edits(binaries, run);
    if (options->listings == LISTINGS_ALL && !options->without_originals) {
        g_autoptr(GBytes) samples = kept_samples_write(profile, binaries);
        g_ptr_array_add(report->originals, original_new(KEPT_SAMPLES_NAME, samples));
    }
    return TRUE;
}

/* Returns a run with what `old` says of the recording, and nothing that the analysis finds. */
static Run *run_with_facts(const Run *old) {
    Run *run = run_new();
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        if (field->is_text)
            RUN_TEXT(run, field) = run_text(run, RUN_TEXT(old, field));
    run->compiler = run->flags = run->stacks = NULL;
    run->wall_s = old->wall_s;
    run->repeat = old->repeat;
    run->amount = old->amount;
    run->unsampled_system_s = old->unsampled_system_s;
    run->page_faults = old->page_faults;
    for (guint i = 0; i < old->warnings->len; i++)
        run_warn(run, "%s", (const char *)g_ptr_array_index(old->warnings, i));
    return run;
}

static gboolean analyse_again(Report *report, const Original *samples, GError **error) {
    g_autoptr(GBytes) content = original_content(samples, error);
    if (!content)
        return FALSE;
    g_autoptr(Binaries) binaries = binaries_new();
    g_autoptr(Profile) profile = kept_samples_read(content, binaries);
    if (!profile)
        return fail(error, ERROR_MALFORMED, "Its kept samples are damaged.");
    const Run *old = report_run(report, 0);
    Run *run = run_with_facts(old);
    profile_add_rows(profile, run);
    for (guint i = 0; i < MIN(run->thread_list->len, old->thread_list->len); i++)
        run_thread(run, i)->rank = run_thread(old, i)->rank;
    g_ptr_array_add(report->runs, run);
    g_ptr_array_remove_index(report->runs, 0);
    binaries_add_rows(binaries, profile, run);
    return finish(run, profile, error);
}
#else
static gboolean analyse(Report *report, G_GNUC_UNUSED const Script *script, const Profile *profile,
                        G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const PerfOptions *options,
                        GError **error) {
    report_warn(report, "The run has functions only, since this loopscope was built without binary analysis. "
                        "For loops, install libelf, libdw and Zydis, and build it again.");
    return finish(report_run(report, 0), profile, error);
}

/* The run file has all that the samples once gave. */
static gboolean analyse_again(G_GNUC_UNUSED Report *report, G_GNUC_UNUSED const Original *samples,
                              G_GNUC_UNUSED GError **error) {
    return TRUE;
}
#endif

static void describe(Run *run, const PerfOptions *options) {
    if (options->command)
        run->command = run_text(run, options->command);
    if (options->date)
        run->date = run_text(run, options->date);
}

/* A run file holds one run, so each run needs a report of its own to be imported again. */
static GPtrArray *split_and_finish(const Report *whole, const Script *script, const char *path,
                                   const PerfOptions *options, GError **error) {
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    for (guint i = 0; i < whole->runs->len; i++) {
        Run *run = g_ptr_array_index(whole->runs, i);
        Report *report = report_new();
        report->importer = RUN_FILE_IMPORTER.name;
        g_ptr_array_add(report->runs, run_ref(run));
        g_ptr_array_add(reports, report);
        describe(run, options);
        if (!analyse(report, script, g_ptr_array_index(script->profiles, i), path, options, error))
            return NULL;
        g_autoptr(GBytes) content = options->without_originals ? NULL : run_file_write(run);
        if (content)
            g_ptr_array_add(report->originals, original_new("recording" RUN_FILE_SUFFIX, content));
    }
    return g_steal_pointer(&reports);
}

GPtrArray *perf_data_import(const char *path, const PerfOptions *options, GError **error) {
    static const PerfOptions DEFAULTS;
    options = options ? options : &DEFAULTS;
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    g_autoptr(Script) script =
        perf_samples_read(whole_path, options->outcome ? *options->outcome : UNKNOWN_OUTCOME, error);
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
    return split_and_finish(report, script, whole_path, options, error);
}

static Report *reimport_one(const Report *kept, const GPtrArray *originals, GError **error) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    const Original *samples = NULL;
    for (guint i = 0; i < originals->len; i++) {
        Original *original = g_ptr_array_index(originals, i);
        if (originals->len == 2 && strcmp(original->path, KEPT_SAMPLES_NAME) == 0)
            samples = original;
        else
            g_ptr_array_add(others, original);
    }
    g_autoptr(Report) report =
        import_originals(&(Report){kept->importer, kept->measure, .originals = others}, error);
    return report && (!samples || analyse_again(report, samples, error)) ? g_steal_pointer(&report) : NULL;
}

static void add_original_as(GPtrArray *originals, const Original *original, const char *path) {
    g_ptr_array_add(originals, original_new_packed(path, original->size, original->packed, original->hash));
}

Report *perf_data_join_repeats(const GPtrArray *reports) {
    Report *joined = report_new();
    joined->importer = RUN_FILE_IMPORTER.name;
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = g_ptr_array_index(reports, i);
        Run *run = report_run(report, 0);
        run->repeat = i + 1;
        g_ptr_array_add(joined->runs, run_ref(run));
        for (guint j = 0; j < report->originals->len; j++) {
            const Original *original = g_ptr_array_index(report->originals, j);
            g_autofree char *path = g_strdup_printf(REPEAT_FOLDER "%s", i + 1, original->path);
            add_original_as(joined->originals, original, path);
        }
    }
    return joined;
}

/* Returns those of a repeat as they were before it was joined. The caller frees the array. */
static GPtrArray *originals_of_repeat(const GPtrArray *originals, guint repeat) {
    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)original_unref);
    g_autofree char *folder = g_strdup_printf(REPEAT_FOLDER, repeat);
    for (guint i = 0; i < originals->len; i++) {
        const Original *original = g_ptr_array_index(originals, i);
        if (g_str_has_prefix(original->path, folder))
            add_original_as(found, original, original->path + strlen(folder));
    }
    return found;
}

Report *perf_data_reimport(const Report *kept, GError **error) {
    g_autoptr(GPtrArray) repeats = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    for (;;) {
        g_autoptr(GPtrArray) own = originals_of_repeat(kept->originals, repeats->len + 1);
        if (!own->len)
            return repeats->len ? perf_data_join_repeats(repeats)
                                : reimport_one(kept, kept->originals, error);
        Report *report = reimport_one(kept, own, error);
        if (!report)
            return NULL;
        g_ptr_array_add(repeats, report);
    }
}
