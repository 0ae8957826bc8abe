#include "import/run_file/write.h"

#include "import/importing.h"
#include "model/finish.h"

#define WITH_RUN(members) "{\"format\":\"loopscope-run\",\"version\":1,\"runs\":[{" members "}]}"

UNIT_TEST(version_1_stays_readable) {
    check_fixture("run-file/version-1.loopscope.json");
}

static char *written(const Run *run) {
    g_autoptr(GBytes) file = run_file_write(run);
    return g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
}

static Run *random_run(GRand *random) {
    static const char *const NAMES[] = {"f", "a\"b\\c", "\u03bb\n", ""};
    Run *run = run_new();
    run->name = run_text(run, "random");
    for (int i = 0; i < 8; i++) {
        Row *function = run_add_function(run, i % 2 ? "m" : NULL, NAMES[g_rand_int_range(random, 0, 4)]);
        row_set(function, METRIC_TIME, g_rand_double(random) * pow(10, g_rand_int_range(random, -9, 9)));
        categories_add(&function->categories, CATEGORY_MPI, g_rand_double(random) * 100);
        Row *loop = run_add_loop(run, function, NULL, g_rand_int_range(random, 0, 3));
        row_set(loop, METRIC_CYCLES, g_rand_double(random));
    }
    g_assert_true(run_finish(run, NULL));
    return run;
}

UNIT_TEST(figures_and_keys_come_back_exactly) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 50; round++) {
        g_autoptr(Run) run = random_run(random);
        g_autofree char *text = written(run);
        g_autoptr(Report) report = import_text("pasted", text);
        g_autofree char *again = written(report_run(report, 0));
        g_assert_cmpstr(again, ==, text);
        for (guint i = 0; i < run_row_count(run); i++) {
            const Row *got = run_row(report_run(report, 0), i), *wanted = run_row(run, i);
            g_assert_cmpstr(got->key, ==, wanted->key);
            MetricId metric = got->kind == ROW_LOOP ? METRIC_CYCLES : METRIC_TIME;
            g_assert_cmpfloat(row_get(got, metric), ==, row_get(wanted, metric));
        }
    }
}

UNIT_TEST(bad_files_are_refused_with_place_and_cause) {
    static const char *const CASES[][2] = {
        {"{\"format\":\"loopscope-run\",\"version\":2,\"runs\":7}", "has version 2"},
        {"{\"format\":\"loopscope-run\",\"runs\":[]}", "needs \"format\""},
        {"{\"format\":\"loopscope-run\",\"version\":1}", "\"runs\" is empty or missing"},
        {"{\"format\":\"loopscope-run\",\n\"version\":1,,\n\"runs\":[]}",
         "line 2: the run file is not valid JSON"},
        {WITH_RUN("\"functions\":[{\"name\":\"f\",\"time_s\":\"3\"}]"),
         "runs[0].functions[0].time_s must be a number"},
        {WITH_RUN("\"functions\":[{\"time_s\":3}]"), "runs[0].functions[0] has no name"},
        {WITH_RUN("\"tags\":[null]"), "runs[0].tags[0] must be text"},
        {WITH_RUN("\"date\":\"Monday\""), "runs[0].date must read like"},
        {WITH_RUN("\"loops\":[{\"function\":4}]"),
         "loops[0].function is 4, an id that the run does not have"},
        {WITH_RUN("\"loops\":[{\"id\":1},{\"id\":1}]"), "loops[1] has the id 1"},
        {WITH_RUN("\"loops\":[{\"id\":1},{\"parent\":1}]"), "loops[1] has a parent"},
        {WITH_RUN("\"loops\":[{\"id\":1,\"parent\":1,\"nesting\":\"known\"}]"), "nested in itself"},
        {WITH_RUN("\"loops\":[{\"thread_times\":[[0]]}]"), "thread_times[0] must be a pair"},
        {WITH_RUN("\"loops\":[{\"thread_times\":[[0,1]]}]"), "a thread that the run does not list"},
        {WITH_RUN("\"loops\":[{\"source\":[{\"line\":1.5}]}]"), "source[0].line must be a whole number"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_text_refused("a.json", CASES[i][0], ERROR_MALFORMED, CASES[i][1]);
}

UNIT_TEST(a_file_cut_anywhere_is_said_to_be_cut_off) {
    g_autofree char *text = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(fixture_path("run-file/version-1.loopscope.json"), &text, &size, NULL));
    for (gsize length = 30; length < size - 1; length += 7) {
        g_autofree char *start = g_strndup(text, length);
        assert_text_refused("a.json", start, ERROR_MALFORMED, "cut off");
    }
}

UNIT_TEST(an_unknown_member_is_named_in_a_warning) {
    g_autoptr(Report) report =
        import_text("a.json", WITH_RUN("\"functions\":[{\"name\":\"f\",\"time_s\":1,\"time\":2}]"));
    assert_warned(report_run(report, 0), "runs[0].functions[0].time.");
}

UNIT_TEST(the_examples_hold_cloverleafs_nine_runs_with_credit) {
    g_autoptr(Import) import = import_examples(NULL);
    g_assert_cmpuint(import->failures->len, ==, 0);
    const Run *fastest = NULL;
    guint count = 0;
    for (guint i = 0; i < import->reports->len; i++) {
        const Report *report = g_ptr_array_index(import->reports, i);
        for (guint j = 0;
             j < report->runs->len && g_strcmp0(report_run(report, j)->project, "CloverLeaf") == 0; j++) {
            const Run *run = report_run(report, j);
            assert_contains(run->credit, "ONE View");
            fastest = !fastest || run->profiled_s < fastest->profiled_s ? run : fastest;
            count++;
        }
    }
    g_assert_cmpuint(count, ==, 9);
    g_assert_cmpstr(fastest->name, ==, "icx_10_HBM_CACHE");
    g_assert_cmpfloat_with_epsilon(fastest->profiled_s, 31.1, 0.01);
}
