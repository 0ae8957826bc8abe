#include "import/importing.h"

#include <string.h>

#include "import/run_file/write.h"

static Report *only_report(Import *import, GError *const *error) {
    g_assert_no_error(*error);
    if (import->failures->len > 0)
        g_assert_no_error(((Failure *)g_ptr_array_index(import->failures, 0))->error);
    g_assert_cmpuint(import->reports->len, ==, 1);
    Report *report = g_ptr_array_steal_index(import->reports, 0);
    import_free(import);
    return report;
}

static Import *try_import_fixture(const char *fixture, GError **error) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    bundle_add_paths(bundle, (const char *[]){fixture_path(fixture), NULL});
    return import_bundle(bundle, NULL, error);
}

Import *try_import_texts(const char *const *files, GError **error) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    for (; *files; files += 2) {
        g_autoptr(GBytes) content = g_bytes_new(files[1], strlen(files[1]));
        bundle_add_bytes(bundle, files[0], content);
    }
    return import_bundle(bundle, NULL, error);
}

Report *import_fixture(const char *fixture) {
    GError *error = NULL;
    return only_report(try_import_fixture(fixture, &error), &error);
}

Report *import_texts(const char *const *files) {
    GError *error = NULL;
    return only_report(try_import_texts(files, &error), &error);
}

Report *import_text(const char *name, const char *text) {
    return import_texts((const char *[]){name, text, NULL});
}

static Report *import_nameless(GBytes *content) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    bundle_add_bytes(bundle, "pasted", content);
    GError *error = NULL;
    return only_report(import_bundle(bundle, NULL, &error), &error);
}

static void assert_refusal(const GError *error, ErrorCode code, const char *part) {
    g_assert_error(error, LOOPSCOPE_ERROR, (int)code);
    assert_contains(error->message, part);
}

void assert_text_refused(const char *name, const char *text, ErrorCode code, const char *part) {
    g_autoptr(GError) error = NULL;
    g_assert_null(try_import_texts((const char *[]){name, text, NULL}, &error));
    assert_refusal(error, code, part);
}

void assert_fixture_refused(const char *fixture, ErrorCode code, const char *part) {
    g_autoptr(GError) error = NULL;
    g_assert_null(try_import_fixture(fixture, &error));
    assert_refusal(error, code, part);
}

static void assert_same_lines(const char *what, const char *got, const char *wanted) {
    g_auto(GStrv) got_lines = g_strsplit(got, "\n", -1);
    g_auto(GStrv) wanted_lines = g_strsplit(wanted, "\n", -1);
    for (guint i = 0; got_lines[i] || wanted_lines[i]; i++)
        if (g_strcmp0(got_lines[i], wanted_lines[i]) != 0)
            g_error("%s, line %u:\n   got %s\nwanted %s", what, i + 1,
                    got_lines[i] ? got_lines[i] : "(the end)",
                    wanted_lines[i] ? wanted_lines[i] : "(the end)");
}

static void assert_same_report(const char *what, const Report *got, const Report *wanted,
                               gboolean with_run_names) {
    g_autofree char *got_dump = dump_report(got, with_run_names);
    g_autofree char *wanted_dump = dump_report(wanted, with_run_names);
    assert_same_lines(what, got_dump, wanted_dump);
}

static void check_golden(const char *path, const Report *report) {
    g_autofree char *golden_path = g_strconcat(path, ".golden", NULL);
    g_autofree char *dump = dump_report(report, TRUE);
    if (g_getenv("UPDATE_GOLDEN"))
        g_assert_true(g_file_set_contents(golden_path, dump, -1, NULL));
    g_autofree char *golden = NULL;
    if (!g_file_get_contents(golden_path, &golden, NULL, NULL))
        g_error("%s is missing: run with UPDATE_GOLDEN=1 and read what it writes", golden_path);
    assert_same_lines(golden_path, dump, golden);
}

static void check_without_name(const char *path, const Report *report) {
    char *text;
    gsize size;
    g_assert_true(g_file_get_contents(path, &text, &size, NULL));
    g_autoptr(GBytes) content = g_bytes_new_take(text, size);
    g_autoptr(Report) nameless = import_nameless(content);
    assert_same_report("without its name", nameless, report, FALSE);
}

static void check_originals(const Report *report) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) again = import_originals(report, &error);
    g_assert_no_error(error);
    assert_same_report("from its kept files", again, report, FALSE);
}

static void check_run_file(Run *run) {
    g_autoptr(Report) alone = report_new();
    g_ptr_array_add(alone->runs, run_ref(run));
    g_autoptr(GBytes) file = run_file_write(run);
    g_autoptr(Report) again = import_nameless(file);
    assert_same_report("through the run file", again, alone, TRUE);
}

void check_fixture(const char *fixture) {
    const char *path = fixture_path(fixture);
    g_autoptr(Report) report = import_fixture(fixture);
    check_golden(path, report);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        check_without_name(path, report);
    check_originals(report);
    for (guint i = 0; i < report->runs->len; i++)
        check_run_file(report_run(report, i));
}

Row *function_named(const Run *run, const char *name) {
    for (guint i = 0; i < run->functions->len; i++)
        if (g_strcmp0(run_function(run, i)->name, name) == 0)
            return run_function(run, i);
    g_error("no function is named %s", name);
}

Row *loop_numbered(const Run *run, gint64 number) {
    for (guint i = 0; i < run->loops->len; i++)
        if (run_loop(run, i)->number == number)
            return run_loop(run, i);
    g_error("no loop is numbered %" G_GINT64_FORMAT, number);
}

void assert_warned(const Run *run, const char *part) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < run->warnings->len; i++)
        g_string_append_printf(all, "%s\n", (const char *)g_ptr_array_index(run->warnings, i));
    assert_contains(all->str, part);
}
