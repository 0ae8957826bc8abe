#include "import/import.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>

#include "base/containers.h"
#include "base/error.h"
#include "import/bundle/source.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/remarks/log.h"
#include "import/report_size.h"
#include "model/finish.h"
#include "model/footprint.h"
#include "model/stated_limits.h"

#define EXAMPLES_FOLDER "/loopscope/examples/runs/"

/* Never taken from a folder or an archive: environment dumps and configuration files, which hold secrets, and
 * the shadow copies and tool folders that only look like data. */
#define UNWANTED_PATTERN                                                                                     \
    "(?:^|/)(?:env(?:_[^/]*|[0-9]*)\\.(?:txt|html)$|config\\.(?:json|lua|html)$|topo/|__MACOSX/"             \
    "|\\._|\\.git/)"

#define KNOWN_INPUTS                                                                                         \
    "loopscope reads ONE View, perf script, Cube, pprof, callgrind, speedscope and folded stacks, its own "  \
    "run files, and tables with a name column and a time or coverage column."

enum {
    MOST_LISTED = 5
};

static const Importer *const IMPORTERS[] = {
    &RANK_FILES_IMPORTER,
    &RUN_FILE_IMPORTER,
    &ONEVIEW_EXPERIMENT_IMPORTER,
    &ONEVIEW_HTML_IMPORTER,
    &ONEVIEW_LEFTOVERS_IMPORTER,
    &CUBE_IMPORTER,
    &PPROF_IMPORTER,
    &SPEEDSCOPE_IMPORTER,
    &CALLGRIND_IMPORTER,
    &PERF_SCRIPT_IMPORTER,
    &FOLDED_IMPORTER,
    &TEXT_TABLE_IMPORTER,
};

static void append_alternatives(GString *pattern, const Importer *importer) {
    for (const char *const *wanted = importer->wanted; wanted && *wanted; wanted++)
        g_string_append_printf(pattern, "|%s", *wanted);
}

char *import_wanted_pattern(void) {
    GString *pattern = g_string_new("^(?!.*" UNWANTED_PATTERN ").*(?:" ARCHIVE_NAME_PATTERN);
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        append_alternatives(pattern, IMPORTERS[i]);
    return g_string_free(g_string_append_c(pattern, ')'), FALSE);
}

static GRegex *compile_wanted(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_OPTIMIZE | G_REGEX_CASELESS, 0, NULL);
}

Bundle *import_bundle_new(ProgressFunc progress, gpointer progress_data) {
    g_autofree char *pattern = import_wanted_pattern();
    g_autoptr(GRegex) wanted = compile_wanted(pattern);
    return bundle_new(wanted, progress, progress_data);
}

void import_free(Import *import) {
    g_ptr_array_unref(import->reports);
    g_ptr_array_unref(import->failures);
    g_ptr_array_unref(import->warnings);
    g_free(import);
}

static gboolean finish_report(Report *report, const char *path, GError **error) {
    if (report->runs->len == 0)
        return fail(error, ERROR_MALFORMED, "it holds no run.");
    if (!check_report_size(report->runs->len, 0, error))
        return FALSE;
    labels_name_runs(report, path);
    for (guint i = 0; i < report->runs->len; i++)
        if (!run_finish(report_run(report, i), error))
            return FALSE;
    return TRUE;
}

static void keep_report(Bundle *bundle, Report *report) {
    g_ptr_array_add(bundle_yield(bundle)->reports, report);
    for (guint i = 0; i < report->runs->len; i++)
        bundle_count_memory(bundle, run_footprint(report_run(report, i)));
}

static gboolean check_measure(const Report *report, const char *measure, GError **error) {
    const char *read = report_run(report, 0)->measure;
    return !measure || (read && g_ascii_strcasecmp(read, measure) == 0) ||
           fail(error, ERROR_INVALID, "it has no measures to choose from. Import it without one.");
}

/* `origins` gets the file (BundleFile) that the report stands on. */
static void read_report(const Importer *importer, Bundle *bundle, BundleFile *file, const char *measure,
                        GHashTable *origins) {
    g_autoptr(Report) report = report_new();
    report->importer = importer->name;
    report->measure = measure;
    GError *error = NULL;
    const char *path = file->path;
    g_hash_table_insert(origins, report, file);
    gboolean is_read = importer->read(bundle, file, report, &error);
    gboolean only_claimed = is_read && importer->may_add_no_run && report->runs->len == 0;
    if (is_read && !only_claimed && finish_report(report, path, &error) &&
        check_measure(report, measure, &error))
        keep_report(bundle, g_steal_pointer(&report));
    else if (!only_claimed)
        bundle_add_failure(bundle, path, error);
    file->is_claimed = TRUE;
}

static void offer_files(const Importer *importer, Bundle *bundle, const char *measure, GHashTable *origins) {
    g_autoptr(GString) pattern = g_string_new("(?!)");
    append_alternatives(pattern, importer);
    g_autoptr(GRegex) wanted = compile_wanted(pattern->str);
    for (guint i = 0; i < bundle_files(bundle)->len && bundle_may_go_on(bundle, NULL); i++) {
        BundleFile *file = g_ptr_array_index(bundle_files(bundle), i);
        if (!file->is_claimed && (file->is_loose || g_regex_match(wanted, file->path, 0, NULL)) &&
            importer->recognise(bundle, file) && bundle_has_room(bundle, 0, NULL))
            read_report(importer, bundle, file, measure, origins);
    }
}

/* As they were handed over, so that the first is the baseline; within a folder, "v9" before "v10". */
static int by_origin(gconstpointer a, gconstpointer b, gpointer origins) {
    const BundleFile *left = g_hash_table_lookup(origins, *(Report *const *)a);
    const BundleFile *right = g_hash_table_lookup(origins, *(Report *const *)b);
    if (!left || !right)
        return (left != NULL) - (right != NULL);
    if (left->input_number != right->input_number)
        return left->input_number < right->input_number ? -1 : 1;
    return strverscmp(left->path, right->path);
}

static gboolean is_given(const char *option) {
    return option && option[strspn(option, " \t\r\n")];
}

static void read_reports(Bundle *bundle, const ImportOptions *options) {
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);
    bundle_seal(bundle);
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        if (!is_given(options->importer) || g_str_equal(options->importer, IMPORTERS[i]->name))
            offer_files(IMPORTERS[i], bundle, is_given(options->measure) ? options->measure : NULL, origins);
    g_ptr_array_sort_with_data(bundle_yield(bundle)->reports, by_origin, origins);
}

/* Files that are one step away from being read. */
static const struct {
    const char *name;
    const char *start; /* of the content, or NULL */
    const char *advice;
} CONVERTIBLE[] = {
    {"\\.(xls[xmb]?|ods|numbers)$", NULL,
     "this is a workbook. Save its sheet as CSV UTF-8, and import that."},
    {"(^|/)gmon\\.(out|sum)[^/]*$", "gmon\1",
     "this is gprof's raw data. Import the output of \"gprof -p PROGRAM gmon.out\"."},
    {"\\.(pstats?|c?prof)$", NULL,
     "if Python's cProfile wrote this, import the output of "
     "python3 -c 'import pstats; pstats.Stats(\"FILE\").print_stats()'"},
};

static GError *unrecognised_error(const char *path, const char *head, const char *cause) {
    for (gsize i = 0; i < G_N_ELEMENTS(CONVERTIBLE); i++)
        if (g_regex_match_simple(CONVERTIBLE[i].name, path, G_REGEX_CASELESS, 0) ||
            (CONVERTIBLE[i].start && g_str_has_prefix(head, CONVERTIBLE[i].start)))
            return g_error_new(LOOPSCOPE_ERROR, ERROR_UNRECOGNISED, "%s: %s", path, CONVERTIBLE[i].advice);
    return g_error_new(LOOPSCOPE_ERROR, ERROR_UNRECOGNISED, "%s: %s. " KNOWN_INPUTS, path, cause);
}

static GError *unrecognised_file_error(Bundle *bundle, BundleFile *file) {
    GError *error = NULL;
    const char *head = bundle_head(bundle, file);
    if (file->size > LIMIT_FILE_BYTES)
        fail_file_size(&error);
    else if (file->size == 0 || head[strspn(head, " \t\r\n")] == '\0')
        fail(&error, ERROR_UNRECOGNISED, "%s: the file is empty.", file->path);
    else if (g_regex_match_simple(REMARK_PATTERN, head, 0, 0))
        fail(&error, ERROR_UNRECOGNISED,
             "%s: this is a compiler's log, which belongs to a run. Drop it on that run's page, or use "
             "\"loopscope remarks RUN LOG\".",
             file->path);
    else
        error = unrecognised_error(file->path, head, "not a profile that we know");
    return error;
}

/* `failed` has the paths of the failures as its keys. */
static gboolean is_accounted_for(Bundle *bundle, GTree *failed, const char *input, const char *folder) {
    g_autoptr(GPtrArray) files = bundle_list(bundle, folder);
    for (guint i = 0; i < files->len; i++)
        if (((BundleFile *)g_ptr_array_index(files, i))->is_claimed)
            return TRUE;
    GTreeNode *within = g_tree_lower_bound(failed, folder);
    return g_tree_lookup_node(failed, input) || (within && g_str_has_prefix(g_tree_node_key(within), folder));
}

static void fail_inputs_without_report(Bundle *bundle) {
    const BundleYield *yield = bundle_yield(bundle);
    g_autoptr(GTree) failed = g_tree_new((GCompareFunc)strcmp);
    for (guint i = 0; i < yield->failures->len; i++)
        g_tree_insert(failed, ((Failure *)yield->failures->pdata[i])->path, NULL);
    for (guint i = 0; i < yield->inputs->len; i++) {
        char *input = yield->inputs->pdata[i];
        g_autofree char *folder = g_strconcat(input, "/", NULL);
        if (is_accounted_for(bundle, failed, input, folder))
            continue;
        bundle_claim_folder(bundle, folder);
        bundle_add_failure(bundle, input, unrecognised_error(input, "", "it holds no report"));
        g_tree_insert(failed, input, NULL);
    }
}

/* A loose file was meant to be read; one in a folder only might have been. */
static void account_for_unclaimed(Import *import, Bundle *bundle) {
    g_autoptr(GString) listed = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < bundle_files(bundle)->len; i++) {
        BundleFile *file = g_ptr_array_index(bundle_files(bundle), i);
        if (file->is_claimed)
            continue;
        if (file->is_loose)
            bundle_add_failure(bundle, file->path, unrecognised_file_error(bundle, file));
        else if (++count <= MOST_LISTED)
            g_string_append_printf(listed, "%s%s", count > 1 ? ", " : "", file->path);
    }
    if (count > MOST_LISTED)
        g_string_append_printf(listed, " and %u more", count - MOST_LISTED);
    if (count > 0)
        g_ptr_array_add(import->warnings,
                        g_strdup_printf("Not part of any report, and skipped: %s.", listed->str));
}

/* A warning that several runs of a report share is given once, under the first of them. */
static void gather_warnings(Import *import, const Report *report) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->runs->len; i++) {
        const GPtrArray *warnings = report_run(report, i)->warnings;
        for (guint j = 0; j < warnings->len; j++)
            count_up(counts, warnings->pdata[j]);
    }
    for (guint i = 0; i < report->runs->len; i++) {
        const Run *run = report_run(report, i);
        for (guint j = 0; j < run->warnings->len; j++) {
            const char *text = g_ptr_array_index(run->warnings, j);
            guint count = count_of(counts, text);
            if (!g_hash_table_remove(counts, text))
                continue;
            if (count == report->runs->len && import->reports->len == 1)
                g_ptr_array_add(import->warnings, g_strdup(text));
            else if (count == 1)
                g_ptr_array_add(import->warnings, g_strdup_printf("%s: %s", run->name, text));
            else
                g_ptr_array_add(import->warnings,
                                g_strdup_printf("%s and %u more: %s", run->name, count - 1, text));
        }
    }
}

static gboolean fail_with_failures(const GPtrArray *failures, GError **error) {
    if (failures->len == 0)
        return fail(error, ERROR_INVALID, "There is no file to import.");
    g_autoptr(GString) message = g_string_new(NULL);
    for (guint i = 0; i < MIN(failures->len, MOST_LISTED); i++)
        g_string_append_printf(message, "%s%s", i ? "\n" : "",
                               ((Failure *)g_ptr_array_index(failures, i))->error->message);
    if (failures->len > MOST_LISTED)
        g_string_append_printf(message, "\n%u more failed.", failures->len - MOST_LISTED);
    const GError *first = ((Failure *)g_ptr_array_index(failures, 0))->error;
    return fail(error, first->domain == LOOPSCOPE_ERROR ? (ErrorCode)first->code : ERROR_INTERNAL, "%s",
                message->str);
}

/* Accounts for everything that was handed over, so that nothing is skipped silently. Fails if there is no
 * report. */
static gboolean settle_outcome(Import *import, Bundle *bundle, GError **error) {
    for (guint i = 0; i < import->reports->len; i++)
        gather_warnings(import, g_ptr_array_index(import->reports, i));
    fail_inputs_without_report(bundle);
    account_for_unclaimed(import, bundle);
    return import->reports->len > 0 || fail_with_failures(import->failures, error);
}

Import *import_bundle(Bundle *bundle, const ImportOptions *options, GError **error) {
    static const ImportOptions NO_OPTIONS;
    options = options ? options : &NO_OPTIONS;
    if (!labels_check(options, error))
        return NULL;
    g_autoptr(Import) import = g_new(Import, 1);
    *import = (Import){
        .reports = g_ptr_array_ref(bundle_yield(bundle)->reports),
        .failures = g_ptr_array_ref(bundle_yield(bundle)->failures),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .has_name = is_given(options->name),
        .has_commit = is_given(options->commit),
        .has_branch = is_given(options->branch),
        .has_date = is_given(options->date),
    };
    read_reports(bundle, options);
    if (!bundle_may_go_on(bundle, error))
        return NULL;
    labels_apply(options, import->reports);
    return settle_outcome(import, bundle, error) ? g_steal_pointer(&import) : NULL;
}

static int by_name(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

Import *import_examples(GError **error) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    g_auto(GStrv) names = g_resources_enumerate_children(EXAMPLES_FOLDER, 0, NULL);
    if (names)
        qsort((void *)names, g_strv_length(names), sizeof *names, by_name);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_strconcat(EXAMPLES_FOLDER, *name, NULL);
        g_autoptr(GBytes) content = g_resources_lookup_data(path, 0, NULL);
        if (content)
            bundle_add_bytes(bundle, *name, content);
    }
    return import_bundle(bundle, NULL, error);
}

Report *import_originals(const Report *kept, GError **error) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    bundle_add_originals(bundle, kept->originals);
    ImportOptions options = {.measure = kept->measure, .importer = kept->importer};
    g_autoptr(Import) import = import_bundle(bundle, &options, error);
    if (import && import->reports->len == 1)
        return g_ptr_array_steal_index(import->reports, 0);
    if (import)
        fail(error, ERROR_MALFORMED, "Its kept files now read as %u reports.", import->reports->len);
    return NULL;
}
