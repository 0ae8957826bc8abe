#include "store/store.h"

#include <string.h>

#include "base/error.h"
#include "import/run_file/write.h"
#include "model/detail.h"
#include "model/sample_run.h"
#include "store/database.h"
#include "unit.h"

static Store *open_store(void) {
    g_autoptr(GError) error = NULL;
    Store *store = store_open(g_get_user_data_dir(), &error);
    g_assert_no_error(error);
    return store;
}

static Run *run_with_everything(void) {
    Run *run = sample_run();
    run->project = "solver";
    run->notes = "line one\nline \"two\"";
    g_ptr_array_add(run->tags, "nightly");
    categories_add(&run_add_thread(run, "node1", "7", "8")->categories, "OMP", 100.0 / 3);
    run_add_thread(run, "node1", "7", "9")->rank = 0;
    Row *function = run_function(run, 1), *loop = run_loop(run, 2);
    function->compile_options = "-O3 -g";
    function->link_name = "solve_";
    categories_add(&function->categories, "Exe", 100);
    row_add_thread_time(function, 1, 0.1 + 0.2);
    row_add_region(loop, (Region){"inline.h", 3, 0});
    loop->bottlenecks = "P0, P1";
    run_add_loop(run, NULL, "libm", NO_NUMBER)->name = "unlisted";
    g_autoptr(cJSON) source = cJSON_CreateArray();
    detail_add_source_line(source, "solve.c", 12, "a[i] = <b>;", MISSING);
    row_set_detail(loop, DETAIL_SOURCE, source);
    sample_finish(run);
    return run;
}

static Report *report_of(const char *content, guint runs) {
    Report *report = report_new();
    g_autoptr(GBytes) bytes = g_bytes_new(content, strlen(content));
    g_ptr_array_add(report->originals, original_new("profile.csv", bytes));
    for (guint i = 0; i < runs; i++)
        g_ptr_array_add(report->runs, run_with_everything());
    return report;
}

static Run *run_at(const Report *report, guint position) {
    return g_ptr_array_index(report->runs, position);
}

static Report *saved(Store *store, Report *report) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    store_save_reports(store, reports, &error);
    g_assert_no_error(error);
    return report;
}

static gint64 ask(Store *store, const char *sql) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    gint64 answer = db_run(transaction, sql, "");
    g_assert_true(transaction_commit(transaction, NULL));
    return answer;
}

UNIT_TEST(a_run_comes_back_whole) {
    g_autoptr(Store) store = open_store();
    g_autoptr(Report) report = saved(store, report_of("a", 1));
    g_autoptr(Run) loaded = store_load_run(store, run_at(report, 0)->id, LOAD_EVERYTHING, NULL);
    g_autoptr(GBytes) before = run_file_write(run_at(report, 0));
    g_autoptr(GBytes) after = run_file_write(loaded);
    g_assert_true(g_bytes_equal(before, after));
    g_assert_cmpstr(run_loop(loaded, 2)->key, ==, run_loop(run_at(report, 0), 2)->key);
    g_autoptr(Report) kept = store_load_originals(store, loaded->report_id, NULL);
    const GPtrArray *originals = kept->originals;
    g_autoptr(GBytes) content = original_content(g_ptr_array_index(originals, 0), NULL);
    g_assert_cmpstr(g_bytes_get_data(content, NULL), ==, "a");
}

UNIT_TEST(the_same_content_is_stored_once_in_a_project) {
    g_autoptr(Store) store = open_store();
    g_autoptr(Report) first = saved(store, report_of("a", 2));
    g_assert_true(store_set_trashed(store, run_at(first, 1)->id, TRUE, NULL));
    g_autoptr(Report) again = saved(store, report_of("a", 2));
    g_assert_cmpint(again->outcomes[0].status, !=, SAVED_NEW);
    g_assert_cmpint(run_at(again, 1)->id, ==, run_at(first, 1)->id);
    g_assert_cmpint(ask(store, "SELECT count(*) FROM runs WHERE deleted_at IS NULL"), ==, 2);

    g_autoptr(Report) elsewhere = report_of("a", 2);
    run_at(elsewhere, 0)->project = "other";
    g_assert_cmpint(saved(store, elsewhere)->outcomes[0].status, ==, SAVED_NEW);
}

UNIT_TEST(a_run_removed_for_good_returns_under_a_new_id) {
    g_autoptr(Store) store = open_store();
    g_autoptr(Report) first = saved(store, report_of("a", 2));
    guint removed;
    g_assert_true(store_set_trashed(store, run_at(first, 1)->id, TRUE, NULL));
    g_assert_true(store_empty_trash(store, NULL, &removed, NULL));
    g_autoptr(Report) again = saved(store, report_of("a", 2));
    g_assert_cmpint(run_at(again, 0)->id, ==, run_at(first, 0)->id);
    g_assert_cmpint(run_at(again, 1)->id, >, run_at(first, 1)->id);
}

UNIT_TEST(emptying_the_trash_leaves_what_other_runs_need_and_nothing_else) {
    g_autoptr(Store) store = open_store();
    g_autoptr(Report) first = saved(store, report_of("a", 1));
    g_autoptr(Report) second = saved(store, report_of("b", 1));
    guint removed;
    store_set_trashed(store, run_at(first, 0)->id, TRUE, NULL);
    g_assert_true(store_empty_trash(store, NULL, &removed, NULL));
    g_autoptr(Run) kept = store_load_run(store, run_at(second, 0)->id, LOAD_EVERYTHING, NULL);
    assert_contains(row_detail(run_loop(kept, 2), DETAIL_SOURCE), "a[i]");
    store_set_trashed(store, kept->id, TRUE, NULL);
    g_assert_true(store_empty_trash(store, NULL, &removed, NULL));
    g_assert_cmpint(ask(store, "SELECT (SELECT count(*) FROM contents) + (SELECT count(*) FROM symbols) +"
                               " (SELECT count(*) FROM loops) + (SELECT count(*) FROM reports)"),
                    ==, 0);
}

UNIT_TEST(one_bad_report_saves_none) {
    g_autoptr(Store) store = open_store();
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    g_autofree char *long_name = g_strnfill(5000, 'n');
    g_ptr_array_add(reports, report_of("a", 1));
    g_ptr_array_add(reports, report_of("b", 1));
    run_at(g_ptr_array_index(reports, 1), 0)->name = long_name;
    g_assert_false(store_save_reports(store, reports, &error));
    g_assert_error(error, LOOPSCOPE_ERROR, ERROR_LIMIT);
    g_assert_cmpint(ask(store, "SELECT count(*) FROM contents"), ==, 0);
}

UNIT_TEST(replacing_keeps_labels_and_reaches_another_process_cache) {
    g_autoptr(Store) store = open_store();
    g_autoptr(Store) other = open_store();
    g_autoptr(Report) first = saved(store, report_of("a", 1));
    Run *edited = run_at(first, 0);
    edited->name = "renamed";
    g_assert_true(store_update_run(store, edited, NULL));
    g_autoptr(Run) cached = store_load_run(other, edited->id, LOAD_ROWS, NULL);

    g_autoptr(Report) better = report_of("a", 1);
    row_set(run_function(run_at(better, 0), 0), METRIC_GFLOPS, 7);
    g_assert_true(store_replace_report(store, cached->report_id, better, NULL));
    g_autoptr(Run) fresh = store_load_run(other, edited->id, LOAD_ROWS, NULL);
    g_assert_cmpstr(fresh->name, ==, "renamed");
    assert_near(row_get(run_function(fresh, 0), METRIC_GFLOPS), 7);

    g_autoptr(Report) longer = report_of("a", 2);
    g_assert_false(store_replace_report(store, cached->report_id, longer, NULL));
}

UNIT_TEST(a_recording_stays_interrupted_when_it_is_read_again) {
    g_autoptr(Store) store = open_store();
    g_autoptr(Report) first = report_of("a", 1);
    run_warn(run_at(first, 0), INTERRUPTED_WARNING);
    const Run *recorded = run_at(saved(store, first), 0);
    g_autoptr(Report) again = report_of("a", 1);
    g_assert_true(store_replace_report(store, recorded->report_id, again, NULL));
    g_autoptr(Run) run = store_load_run(store, recorded->id, LOAD_SUMMARY, NULL);
    g_assert_true(g_ptr_array_find_with_equal_func(run->warnings, INTERRUPTED_WARNING, g_str_equal, NULL));
}

UNIT_TEST(a_newer_database_is_refused_untouched) {
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), DATABASE_FILE, NULL);
    Store *store = open_store();
    ask(store, "PRAGMA user_version = 9999");
    store_close(store);
    g_autofree char *before = NULL, *after = NULL;
    gsize size_before, size_after;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &before, &size_before, NULL);
    g_assert_null(store_open(g_get_user_data_dir(), &error));
    assert_contains(error->message, "newer loopscope");
    g_file_get_contents(path, &after, &size_after, NULL);
    g_assert_true(size_before == size_after && memcmp(before, after, size_after) == 0);
}
