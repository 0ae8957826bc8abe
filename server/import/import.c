#include "import/import.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "import/bundle_private.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/outcome.h"
#include "import/report_size.h"
#include "model/finish.h"

#define EXAMPLES_FOLDER "/loopscope/examples/runs/"

/* Never taken from a folder or an archive: environment dumps and configuration files, which hold secrets, and
 * the shadow copies and tool folders that only look like data. */
#define UNWANTED_PATTERN                                                                                     \
    "(?:^|/)(?:env(?:_[^/]*|[0-9]*)\\.(?:txt|html)$|config\\.(?:json|lua|html)$|topo/|__MACOSX/"             \
    "|\\._|\\.git/)"

static const Importer *const IMPORTERS[] = {
    &RUN_FILE_IMPORTER,          &ONEVIEW_EXPERIMENT_IMPORTER, &ONEVIEW_HTML_IMPORTER,
    &ONEVIEW_LEFTOVERS_IMPORTER, &PERF_SCRIPT_IMPORTER,        &TEXT_TABLE_IMPORTER,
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
        if (!run_finish(g_ptr_array_index(report->runs, i), error))
            return FALSE;
    return TRUE;
}

/* `origins` gets the file (Member) that the report stands on. */
static void read_report(const Importer *importer, Bundle *bundle, Member *member, GHashTable *origins) {
    g_autoptr(Report) report = report_new();
    report->importer = importer->name;
    GError *error = NULL;
    const char *path = member->file.path;
    g_hash_table_insert(origins, report, member);
    gboolean is_read = importer->read(bundle, &member->file, report, &error);
    gboolean only_claimed = is_read && importer->may_add_no_run && report->runs->len == 0;
    if (is_read && !only_claimed && finish_report(report, path, &error))
        g_ptr_array_add(bundle->reports, g_steal_pointer(&report));
    else if (!only_claimed)
        bundle_add_failure(bundle, path, error);
    member->file.is_claimed = TRUE;
}

static void offer_files(const Importer *importer, Bundle *bundle, GHashTable *origins) {
    g_autoptr(GString) pattern = g_string_new("(?!)");
    append_alternatives(pattern, importer);
    g_autoptr(GRegex) wanted = compile_wanted(pattern->str);
    for (guint i = 0; i < bundle->members->len; i++) {
        Member *member = g_ptr_array_index(bundle->members, i);
        if (!member->file.is_claimed &&
            (member->file.is_loose || g_regex_match(wanted, member->file.path, 0, NULL)) &&
            importer->recognise(bundle, &member->file))
            read_report(importer, bundle, member, origins);
    }
}

/* As they were handed over, so that the first is the baseline; within a folder, "v9" before "v10". */
static int by_origin(gconstpointer a, gconstpointer b, gpointer origins) {
    const Member *left = g_hash_table_lookup(origins, *(Report *const *)a);
    const Member *right = g_hash_table_lookup(origins, *(Report *const *)b);
    if (!left || !right)
        return (left != NULL) - (right != NULL);
    if (left->input_number != right->input_number)
        return left->input_number < right->input_number ? -1 : 1;
    return strverscmp(left->file.path, right->file.path);
}

static void read_reports(Bundle *bundle) {
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);
    bundle_seal(bundle);
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        offer_files(IMPORTERS[i], bundle, origins);
    g_ptr_array_sort_with_data(bundle->reports, by_origin, origins);
}

Import *import_bundle(Bundle *bundle, const ImportOptions *options, GError **error) {
    static const ImportOptions NO_OPTIONS;
    options = options ? options : &NO_OPTIONS;
    if (!labels_check(options, error))
        return NULL;
    g_autoptr(Import) import = g_new(Import, 1);
    *import = (Import){g_ptr_array_ref(bundle->reports), g_ptr_array_ref(bundle->failures),
                       g_ptr_array_new_with_free_func(g_free)};
    read_reports(bundle);
    labels_apply(options, import->reports);
    return outcome_settle(import, bundle, error) ? g_steal_pointer(&import) : NULL;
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

Report *import_originals(const GPtrArray *originals, GError **error) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    bundle_add_originals(bundle, originals);
    g_autoptr(Import) import = import_bundle(bundle, NULL, error);
    if (import && import->reports->len == 1)
        return g_ptr_array_steal_index(import->reports, 0);
    if (import)
        fail(error, ERROR_MALFORMED, "Its kept files now read as %u reports.", import->reports->len);
    return NULL;
}
