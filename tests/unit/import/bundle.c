#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "import/importing.h"

#define PROFILE "function_id;module;function_name;source_info;time_p;time_s;\n1;app;f;;100;2;\n"
#define PROFILE_PATH "shared/lprof_run_0/lprof_functions.csv"

enum {
    ROOM = 1 << 16
};

/* `files` alternates paths and texts. */
static GBytes *pack(int format, int filter, const char *const *files) {
    char *buffer = g_malloc(ROOM);
    size_t used;
    struct archive *archive = archive_write_new();
    archive_write_set_format(archive, format);
    archive_write_add_filter(archive, filter);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open_memory(archive, buffer, ROOM, &used);
    for (; *files; files += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, files[0]);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)strlen(files[1]));
        archive_write_header(archive, entry);
        archive_write_data(archive, files[1], strlen(files[1]));
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return g_bytes_new_take(buffer, used);
}

static Import *import_bytes(const char *name, GBytes *content, const ImportOptions *options, GError **error) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    bundle_add_bytes(bundle, name, content);
    return import_bundle(bundle, options, error);
}

static Run *first_run(const Import *import, guint report) {
    g_assert_nonnull(import);
    return report_run(g_ptr_array_index(import->reports, report), 0);
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): paths and tables are pieced together
UNIT_TEST(archives_are_told_by_content) {
    static const int KINDS[][2] = {
        {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE}, {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP},
        {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_XZ},   {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_ZSTD},
        {ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        g_autoptr(GBytes) content = pack(KINDS[i][0], KINDS[i][1],
                                         (const char *[]){"../deep/é x/" PROFILE_PATH, PROFILE,
                                                          "__MACOSX/deep/é x/" PROFILE_PATH, "shadow", NULL});
        g_autoptr(Import) import = import_bytes("upload.csv", content, NULL, NULL);
        g_assert_cmpstr(first_run(import, 0)->name, ==, "é x");
        g_assert_cmpuint(import->reports->len + import->failures->len + import->warnings->len, ==, 1);
    }
}

UNIT_TEST(a_compressed_file_stands_for_its_content) {
    g_autoptr(GBytes) content =
        pack(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, (const char *[]){"data", PROFILE, NULL});
    g_autoptr(Import) import = import_bytes("gcc.csv.gz", content, NULL, NULL);
    g_assert_cmpstr(first_run(import, 0)->name, ==, "gcc");
}

UNIT_TEST(a_cut_off_archive_gives_nothing) {
    g_autofree char *filler = g_strnfill(20000, 'x');
    g_autoptr(GBytes) whole = pack(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE,
                                   (const char *[]){"xp/" PROFILE_PATH, PROFILE, "xp/a.out", filler, NULL});
    g_autoptr(GBytes) start = g_bytes_new_from_bytes(whole, 0, 9000);
    g_autoptr(GError) error = NULL;
    g_assert_null(import_bytes("xp.tar", start, NULL, &error));
    assert_contains(error->message, "xp.tar: the archive is cut off");
}

UNIT_TEST(an_archive_without_a_report_is_refused) {
    g_autoptr(GBytes) content =
        pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, (const char *[]){"main.c", "int main;", NULL});
    g_autoptr(GError) error = NULL;
    g_assert_null(import_bytes("src.zip", content, NULL, &error));
    assert_contains(error->message, "src.zip: it holds no report");
}

UNIT_TEST(a_batch_imports_the_good_and_lists_the_bad) {
    g_autoptr(Import) import = try_import_texts(
        (const char *[]){"all/a/" PROFILE_PATH, PROFILE, "all/b/" PROFILE_PATH, "broken",
                         "all/c/" PROFILE_PATH, PROFILE "2;app;g;;0;0;\n", "empty.csv", "", NULL},
        NULL);
    g_assert_cmpstr(first_run(import, 1)->name, ==, "c");
    g_assert_cmpuint(import->failures->len, ==, 2);
    assert_contains(((Failure *)g_ptr_array_index(import->failures, 0))->error->message,
                    "all/b/" PROFILE_PATH ", line 1");
    assert_contains(((Failure *)g_ptr_array_index(import->failures, 1))->error->message,
                    "empty.csv: the file is empty");
}

UNIT_TEST(each_of_many_folders_without_a_report_fails_once) {
    enum {
        FOLDERS = 5000
    };
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    g_autoptr(GBytes) good = g_bytes_new_static(PROFILE, strlen(PROFILE)),
                      bad = g_bytes_new_static("\x1f\x8b\x08\x08-", 5);
    bundle_add_bytes(bundle, "good.csv", good);
    bundle_add_bytes(bundle, "10x/cut.tar.gz", bad);
    for (guint i = 0; i < FOLDERS; i++) {
        g_autofree char *name = g_strdup_printf("%u/notes.doc", i);
        bundle_add_bytes(bundle, name, good);
    }
    g_autoptr(Import) import = import_bundle(bundle, NULL, NULL);
    g_assert_nonnull(import);
    g_assert_cmpuint(import->failures->len, ==, FOLDERS + 1);
}

UNIT_TEST(uploads_of_one_name_are_all_read) {
    g_autoptr(Import) import =
        try_import_texts((const char *[]){"p.csv", PROFILE, "p.csv", PROFILE "2;app;g;;0;0;\n", NULL}, NULL);
    g_assert_cmpstr(first_run(import, 0)->name, ==, "p");
    g_assert_cmpuint(first_run(import, 0)->functions->len, ==, 1);
    g_assert_cmpstr(first_run(import, 1)->name, ==, "p (2)");
}

UNIT_TEST(reports_come_in_the_order_given) {
    g_autoptr(Import) import =
        try_import_texts((const char *[]){"before.csv", "Name,Time\nf,1\n", "all/v10/" PROFILE_PATH, PROFILE,
                                          "all/v9/" PROFILE_PATH, PROFILE, NULL},
                         NULL);
    g_assert_cmpstr(first_run(import, 0)->name, ==, "before");
    g_assert_cmpstr(first_run(import, 1)->name, ==, "v9");
}

UNIT_TEST(options_are_laid_over_the_report) {
    g_autoptr(GBytes) content = g_bytes_new_static("\xEF\xBB\xBF" PROFILE, strlen(PROFILE) + 3);
    g_autoptr(Import) import = import_bytes(
        "p.csv", content, &(ImportOptions){" solver ", "night", "abc1", " ", "2 March 2026"}, NULL);
    const Run *run = first_run(import, 0);
    g_assert_cmpstr(run->project, ==, "solver");
    g_assert_cmpstr(run->name, ==, "night");
    g_assert_cmpstr(run->commit_id, ==, "abc1");
    g_assert_null(run->branch);
    g_assert_cmpstr(run->date, ==, "2026-03-02T00:00:00");
}
// NOLINTEND(bugprone-suspicious-missing-comma)
