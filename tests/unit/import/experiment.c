#include <string.h>

#include "import/importing.h"
#include "model/stacks.h"

#define FUNCTIONS "function_id;module;function_name;source_info;time_p;time_s;\n"
#define LOOPS "loop_id;module;function_name;function_id;source_info;level;time_p;time_s;\n"
#define ONE_FUNCTION FUNCTIONS "1;app;f;f.c:1-9;100;2;\n"
#define TWO_LOOPS LOOPS "4;app;f;1;f.c:3-4;Innermost;60;1.2;\n5;app;f;1;f.c:7-8;Single;30;0.6;\n"
#define RUN_0 "xp/shared/lprof_run_0/"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): paths and tables are pieced together
UNIT_TEST(each_layout_matches_its_golden_dump) {
    static const char *const LAYOUTS[] = {"2.12-serial", "2.13-serial",    "2.15-scaling", "2.16-serial",
                                          "2.18-serial", "2.20-stability", "2026-mpi"};
    for (gsize i = 0; i < G_N_ELEMENTS(LAYOUTS); i++) {
        g_autofree char *fixture = g_strconcat("experiment/", LAYOUTS[i], NULL);
        check_fixture(fixture);
    }
}

UNIT_TEST(an_unsampled_parent_is_added_and_an_unsampled_leaf_is_not) {
    g_autoptr(Report) report = import_fixture("experiment/2.12-serial");
    const Run *run = report_run(report, 0);
    g_assert_cmpuint(run->loops->len, ==, 3);
    g_assert_true(loop_numbered(run, 2)->parent == loop_numbered(run, 1));
    assert_near(row_get(loop_numbered(run, 1), METRIC_SELF_COVERAGE), 0);
    assert_near(row_get(loop_numbered(run, 1), METRIC_COVERAGE), 70);
    g_assert_cmpint(loop_numbered(run, 2)->place.last_line, ==, 17);
    g_assert_cmpstr(loop_numbered(run, 1)->module, ==, "heat");
}

UNIT_TEST(functions_of_one_name_get_their_loops_from_the_nests) {
    g_autoptr(Report) report = import_texts((const char *[]){
        "xp/shared/lprof/lprof_functions.csv", FUNCTIONS "1;app;f;a.c:1-9;60;6;\n2;app;f;b.c:1-9;40;4;\n",
        "xp/shared/lprof/lprof_loops.csv", "loop_id;module;function_name;level;time_p;\n7;app;f;Single;30;\n",
        "xp/shared/hierarchy/app_fct_2.lua", "__fct = { loops = { _7 = { src = \"b.c:2-3\" } } }", NULL});
    const Run *run = report_run(report, 0);
    g_assert_true(loop_numbered(run, 7)->function == run_function(run, 1));
}

UNIT_TEST(old_call_chains_take_their_names_from_the_dictionary) {
    /* One chain, with a share of 1, of one frame: strings 1 and 2. */
    static const guint8 RECORD[] = {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xF0, 0x3F, 1, 0,
                                    0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2,    0,    0, 0};
    static const char DICTIONARY[] = "main - /src/a.c:7\napp\n";
    g_autofree char *fingerprint = NULL;
    for (int has_dictionary = FALSE; has_dictionary <= TRUE; has_dictionary++) {
        g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)original_unref);
        g_autoptr(GBytes) table = g_bytes_new_static(ONE_FUNCTION, strlen(ONE_FUNCTION));
        g_autoptr(GBytes) record = g_bytes_new_static(RECORD, sizeof RECORD);
        g_autoptr(GBytes) dictionary = g_bytes_new_static(DICTIONARY, strlen(DICTIONARY));
        g_ptr_array_add(files, original_new(RUN_0 "lprof_functions.csv", table));
        g_ptr_array_add(files, original_new(RUN_0 "callchains/cc_fcts.cc", record));
        if (has_dictionary)
            g_ptr_array_add(files, original_new(RUN_0 "callchains/dictionary.txt", dictionary));
        g_autoptr(Report) report = import_originals(&(Report){.originals = files}, NULL);
        const Stacks *stacks = report_run(report, 0)->call_stacks;
        g_autofree char *own = report_fingerprint(report);
        if (!has_dictionary) {
            g_assert_null(stacks);
            fingerprint = g_steal_pointer(&own);
            continue;
        }
        g_assert_cmpstr(own, ==, fingerprint);
        guint caller = node_parent(stacks, value_at(stacks, 0)->node);
        g_assert_cmpstr(node_routine(stacks, caller)->name, ==, "main");
        g_assert_cmpint(node_site(stacks, caller)->line, ==, 7);
    }
}

UNIT_TEST(summed_own_maxima_are_recomputed_from_the_threads) {
    g_autoptr(Report) report = import_fixture("experiment/2026-mpi");
    const Run *run = report_run(report, 0);
    assert_near(row_get(function_named(run, "exp"), METRIC_SELF_MAX_TIME), 1);
    assert_warned(run, "cannot be true");
    assert_near(categories_percent(run->categories, CATEGORY_MATH), 25);
    g_assert_cmpint(run_thread(run, 0)->rank, ==, 1);
}

UNIT_TEST(no_environment_value_is_kept) {
    g_autoptr(Report) report = import_fixture("experiment/2026-mpi");
    g_assert_cmpstr(report_run(report, 0)->command, ==, "mpirun -np 2 heat 512");
    for (guint i = 0; i < report->originals->len; i++) {
        g_autoptr(GBytes) content = original_content(g_ptr_array_index(report->originals, i), NULL);
        g_assert_null(
            memmem(g_bytes_get_data(content, NULL), g_bytes_get_size(content), "hunter2", strlen("hunter2")));
    }
}

UNIT_TEST(a_failed_run_is_refused_with_its_log) {
    assert_fixture_refused("experiment/failed", ERROR_MALFORMED, "Its log says \"### ERROR 1 ###\".");
}

UNIT_TEST(runs_come_in_numeric_order_and_empty_ones_are_counted) {
    g_autoptr(Report) report = import_texts(
        (const char *[]){"xp/shared/lprof_run_10/lprof_functions.csv", FUNCTIONS "1;app;tenth;;100;2;\n",
                         "xp/shared/lprof_run_3/lprof_functions.csv", FUNCTIONS,
                         "xp/shared/lprof_run_9/lprof_functions.csv", ONE_FUNCTION, NULL});
    g_assert_cmpuint(report->runs->len, ==, 2);
    g_assert_cmpstr(run_function(report_run(report, 1), 0)->name, ==, "tenth");
    assert_warned(report_run(report, 0), "1 of the experiment's 3 runs");
}

UNIT_TEST(lone_tables_pair_up_under_any_names) {
    g_autoptr(Report) report =
        import_texts((const char *[]){"a.txt", TWO_LOOPS, "b.txt", ONE_FUNCTION, NULL});
    const Run *run = report_run(report, 0);
    g_assert_true(loop_numbered(run, 4)->function == function_named(run, "f"));
    g_assert_cmpint(loop_numbered(run, 4)->nesting, ==, NESTING_UNKNOWN);
    g_assert_cmpint(loop_numbered(run, 5)->nesting, ==, NESTING_KNOWN);
    assert_near(run->profiled_s, 2);
}

UNIT_TEST(either_table_imports_alone) {
    g_autoptr(Report) functions = import_text("lprof_functions.csv", ONE_FUNCTION ";;;;;;\n");
    g_assert_cmpuint(report_run(functions, 0)->functions->len, ==, 1);
    g_autoptr(Report) loops = import_text("lprof_loops.csv", TWO_LOOPS);
    g_assert_cmpstr(loop_numbered(report_run(loops, 0), 4)->name, ==, "f");
}

UNIT_TEST(a_spreadsheets_decimal_commas_change_nothing) {
    g_autoptr(Report) report = import_text("lprof_functions.csv", FUNCTIONS "1;app;f;;80,5;2,25;\r\n");
    assert_near(row_get(function_named(report_run(report, 0), "f"), METRIC_TIME), 2.25);
}

UNIT_TEST(a_pair_saved_with_commas_is_still_one_run) {
    g_autofree char *functions = g_strdelimit(g_strdup(ONE_FUNCTION), ";", ',');
    g_autofree char *loops = g_strdelimit(g_strdup(TWO_LOOPS), ";", ',');
    g_autoptr(Report) report =
        import_texts((const char *[]){"my_functions.csv", functions, "my_loops.csv", loops, NULL});
    assert_near(row_get(function_named(report_run(report, 0), "f"), METRIC_SELF_COVERAGE), 10);
}

UNIT_TEST(quotes_moved_columns_and_a_total_change_nothing) {
    g_autoptr(Report) report = import_texts((const char *[]){
        "a.csv", "note,\"time_p\",\"function_name\",module,function_id\n,100,f,app,1\nTotal,100,,,\n",
        "b.csv", "level;function_id;loop_id;module;function_name;time_p\nSingle;1;4;app;f;60\n", NULL});
    g_assert_cmpuint(report_run(report, 0)->functions->len, ==, 1);
    assert_near(row_get(function_named(report_run(report, 0), "f"), METRIC_SELF_COVERAGE), 40);
}

UNIT_TEST(a_spreadsheet_may_have_saved_the_optional_tables) {
    static const char *const FORMS[] = {"Node,Process,Thread,Time (s)\nn,1,1,2.5\n",
                                        "Node;Process;Thread;Time (s)\nn;1;1;2,5\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        g_autoptr(Report) report = import_texts((const char *[]){
            RUN_0 "lprof_functions.csv", ONE_FUNCTION, RUN_0 "lprof_categorization.csv", FORMS[i], NULL});
        assert_near(run_thread(report_run(report, 0), 0)->time_s, 2.5);
    }
}

UNIT_TEST(loops_without_functions_are_said_to_be_so) {
    g_autoptr(Report) report = import_texts(
        (const char *[]){RUN_0 "lprof_functions.csv", FUNCTIONS, RUN_0 "lprof_loops.csv", TWO_LOOPS, NULL});
    assert_warned(report_run(report, 0), "only its loops");
}

UNIT_TEST(a_run_is_not_named_after_a_library) {
    g_autoptr(Report) report =
        import_text("lprof_functions.csv", FUNCTIONS "1;libgomp.so.1;wait;;60;3;\n2;app;f;;40;2;\n");
    g_assert_cmpstr(report_run(report, 0)->name, ==, "app");
}

UNIT_TEST(a_mean_over_threads_that_never_ran_the_loop_is_not_taken) {
    g_autoptr(Report) report =
        import_text("lprof_loops.csv", "loop_id;module;function_name;level;inc_time_p;inc_time_s_min;inc_"
                                       "time_s_avg;exc_time_p;exc_time_s_avg;\n"
                                       "4;app;f;Single;10;0;1;10;2;\n");
    assert_near(row_get(loop_numbered(report_run(report, 0), 4), METRIC_MEAN_TIME), 2);
}

UNIT_TEST(one_cut_off_run_does_not_cost_the_others) {
    g_autoptr(Report) report =
        import_texts((const char *[]){RUN_0 "lprof_functions.csv", FUNCTIONS "1;app;f",
                                      "xp/shared/lprof_run_1/lprof_functions.csv", ONE_FUNCTION, NULL});
    g_assert_cmpuint(report->runs->len, ==, 1);
    assert_warned(report_run(report, 0), "lprof_run_0/lprof_functions.csv, line 2: the row is cut off");
}

UNIT_TEST(a_profile_folders_other_tables_make_no_run) {
    g_autoptr(Report) report = import_texts(
        (const char *[]){"lprof_functions.csv", ONE_FUNCTION, "lprof_modules.csv", "name;time_p;\napp;100;\n",
                         "lprof_categorization.csv", "Node;Process;Thread;Time (s);\nn;1;1;2;\n", NULL});
    assert_near(report_run(report, 0)->threads, 1);
}

UNIT_TEST(a_semicolon_in_a_name_shifts_no_figure) {
    g_autoptr(Report) report = import_text("lprof_functions.csv", FUNCTIONS "1;app;sum<[f64; 4]>;;80;2;\n");
    assert_near(row_get(function_named(report_run(report, 0), "sum<[f64; 4]>"), METRIC_COVERAGE), 80);
}

UNIT_TEST(a_bad_functions_table_is_refused_with_its_line) {
    assert_text_refused(RUN_0 "lprof_functions.csv", ONE_FUNCTION "2;app;g;;1", ERROR_MALFORMED,
                        "lprof_functions.csv, line 3: the row is cut off");
    assert_text_refused(RUN_0 "lprof_functions.csv", FUNCTIONS "1;app;f;;much;2;\n", ERROR_MALFORMED,
                        "line 2: its coverage, \"much\"");
    assert_text_refused(RUN_0 "lprof_functions.csv", FUNCTIONS, ERROR_MALFORMED, "has no rows");
}

UNIT_TEST(a_damaged_optional_file_costs_only_its_own_data) {
    g_autoptr(Report) report = import_texts((const char *[]){
        RUN_0 "lprof_functions.csv", ONE_FUNCTION, RUN_0 "lprof_loops.csv", TWO_LOOPS,
        "xp/static_data/hierarchy/fct_app_1.json", "{\"__fct\": {\n\"loops\": {",
        "xp/static_data/cqa/app_4_cqa.csv", "nb paths;path ID;cycles L1;\n2;1;6;\n",
        "xp/static_data/cqa/app_5_cqa.csv", "nb paths;path ID;cycles L1;\n1;AVG;7;\n", NULL});
    const Run *run = report_run(report, 0);
    assert_warned(run, "fct_app_1.json, line 2: the file is cut off");
    assert_warned(run, "app_4_cqa.csv, line 2");
    assert_missing(row_get(loop_numbered(run, 4), METRIC_CYCLES));
    assert_near(row_get(loop_numbered(run, 5), METRIC_CYCLES), 7);
}

UNIT_TEST(a_missing_thread_file_drops_all_thread_times) {
    g_autoptr(Report) report = import_texts(
        (const char *[]){RUN_0 "lprof_functions.csv", ONE_FUNCTION, RUN_0 "lprof_functions_n_1_2.csv",
                         ONE_FUNCTION, RUN_0 "lprof_categorization.csv",
                         "Node;Process;Thread;Time (s);\n_ALL;_ALL;_ALL;2;\nn;1;1;2;\nn;1;2;2;\n", NULL});
    const Run *run = report_run(report, 0);
    g_assert_null(function_named(run, "f")->thread_times);
    assert_warned(run, "no per-thread times");
    assert_near(run->threads, 2);
}

UNIT_TEST(an_experiment_that_was_not_named_is_called_by_program_and_date) {
    g_autoptr(Report) report =
        import_texts((const char *[]){"maqao_2024-01-01_13-00-00/shared/lprof_run_0/lprof_functions.csv",
                                      ONE_FUNCTION, "maqao_2024-01-01_13-00-00/shared/run_0/local_vars.csv",
                                      "metric;value;\ntimestamp;2024-01-01 13:00:00;\n", NULL});
    g_assert_cmpstr(report_run(report, 0)->name, ==, "app 2024-01-01 13:00");
}
// NOLINTEND(bugprone-suspicious-missing-comma)
