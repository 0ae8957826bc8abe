#include "import/importing.h"

UNIT_TEST(fixtures_match_their_dumps) {
    static const char *const FIXTURES[] = {"tables/compare.txt",     "tables/compare.md",
                                           "tables/tree.md",         "tables/loops.txt",
                                           "tables/loops-glued.txt", "tables/plain.csv"};
    for (gsize i = 0; i < G_N_ELEMENTS(FIXTURES); i++)
        check_fixture(FIXTURES[i]);
}

UNIT_TEST(a_compare_page_gives_a_run_per_column) {
    g_autoptr(Report) report = import_fixture("tables/compare.txt");
    const Run *base = report_run(report, 0), *tuned = report_run(report, 1);
    g_assert_cmpstr(tuned->name, ==, "tuned/o3");
    assert_near(base->profiled_s, 20);
    assert_near(tuned->profiled_s, 10);
    g_assert_cmpuint(base->functions->len, ==, 4);
    g_assert_cmpuint(base->warnings->len, ==, 0);
    assert_near(row_get(function_named(base, "pick<(1)||(0)>(int)"), METRIC_TIME), 5);
    assert_near(row_get(function_named(base, "limit_slopes"), METRIC_TIME), 0);
}

UNIT_TEST(bars_in_markdown_names_stay_in_the_name) {
    g_autoptr(Report) report = import_fixture("tables/compare.md");
    assert_near(row_get(function_named(report_run(report, 2), "pick<(1)||(0)>(int)"), METRIC_TIME), 2.5);
    assert_near(row_get(function_named(report_run(report, 2), "Mask::operator|(Mask const&)"), METRIC_TIME),
                1.5);
}

UNIT_TEST(a_spreadsheets_merged_titles_make_a_grid) {
    g_autoptr(Report) report =
        import_text("a.csv", "Name,Time (s),,Threads,\n,old,new,old,new\nf,4,2,1,8\ng,,1,,8\n");
    g_assert_cmpuint(report_run(report, 0)->functions->len, ==, 1);
    g_assert_cmpstr(report_run(report, 1)->name, ==, "new");
    assert_near(report_run(report, 1)->profiled_s, 3);
}

UNIT_TEST(a_cut_off_compare_page_is_refused) {
    assert_text_refused("a.txt", "Name\tCoverage (%)\tTime (s)\nName\ta\tb\ta\tb\nf\t50\t50\t1\t2\ng\t50\t5",
                        ERROR_MALFORMED, "a.txt, line 4: this row has 3 cells and the header 5");
}

UNIT_TEST(nesting_is_inferred_from_lines_and_numbers) {
    g_autoptr(Report) report = import_fixture("tables/tree.md");
    const Run *run = report_run(report, 0);
    static const int PARENTS[][2] = {{10, 0},  {11, 10}, {12, 11}, {13, 10},
                                     {14, 10}, {15, 0},  {7, 6},   {4, 0}};
    for (gsize i = 0; i < G_N_ELEMENTS(PARENTS); i++) {
        const Row *loop = loop_numbered(run, PARENTS[i][0]);
        g_assert_cmpint(loop->parent ? loop->parent->number : 0, ==, PARENTS[i][1]);
        g_assert_cmpint(loop->nesting, ==, NESTING_INFERRED);
    }
    assert_near(row_get(loop_numbered(run, 10), METRIC_SELF_COVERAGE), 2);
    assert_near(row_get(loop_numbered(run, 10), METRIC_COVERAGE), 60);
    assert_near(row_get(function_named(run, "Field::operator+"), METRIC_COVERAGE), 10);
    assert_warned(run, "inferred");
}

UNIT_TEST(a_tree_copied_half_open_has_no_nesting) {
    g_autoptr(Report) report =
        import_text("a.txt", "Name\tCoverage (%)\tCategories\tTime (s)\n"
                             "\u25baf+\t60\tMPI (%): 90.00\r\nIO (%): 10.00\t6\n"
                             "\u25baLoop 1 - a.c:1-9 - m+\t5\t\t0.5\n\u25cbg\t40\t\t4\n");
    const Run *run = report_run(report, 0);
    g_assert_cmpint(loop_numbered(run, 1)->nesting, ==, NESTING_UNKNOWN);
    assert_missing(row_get(loop_numbered(run, 1), METRIC_COVERAGE));
    assert_near(categories_percent(function_named(run, "f")->categories, CATEGORY_IO), 10);
    assert_warned(run, "copied while closed");
}

UNIT_TEST(the_loops_index_keeps_its_count_of_discarded_loops) {
    g_autoptr(Report) report = import_fixture("tables/loops-glued.txt");
    const Run *run = report_run(report, 0);
    assert_near(run->discarded_loops, 9);
    g_assert_cmpstr(loop_numbered(run, 7)->name, ==, "halo::pack<3>");
    g_assert_cmpstr(loop_numbered(run, 7)->module, ==, "libhalo.so");
    assert_near(row_get(loop_numbered(run, 12), METRIC_SELF_COVERAGE), 41.35);
    assert_near(row_get(loop_numbered(run, 12), METRIC_SELF_MAX_TIME), 18.2);
    assert_warned(run, "can be read in more than one way");
}

UNIT_TEST(glued_pages_that_cannot_be_split_are_refused) {
    assert_text_refused("a.txt", "Loop idSource LocationSource FunctionLevelCoverage a (%)Coverage b (%)\n",
                        ERROR_MALFORMED, "page of one run");
    assert_text_refused(
        "a.txt",
        "Loop idSource LocationSource FunctionLevelCoverage (%)\n1m - a.c:1-2fSingle5\n2m - a.c:3-4g",
        ERROR_MALFORMED, "line 3: this loop's row does not end");
}

static double to_hundredths(double value) {
    return round(value * 100) / 100;
}

static char *random_loops_index(guint32 seed, const char *separator) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *page =
        g_string_new("Loop id|Source Location|Source Function|Level|Coverage 1x24 (%)|"
                     "Max Time Over Threads 1x24 (s)|Time w.r.t. Wall Time 1x24 (s)|Nb Threads 1x24|"
                     "GFLOPS 1x24|Vectorization Ratio (%)|Speedup If Fully Vectorized|"
                     "Speedup If Perfect Load Balancing 1x24|Stride 1\n");
    double total = g_rand_double_range(random, 5, 300), coverage = 20;
    for (int number = 1; number <= 25; number++) {
        coverage *= g_rand_double_range(random, 0.6, 0.85);
        int threads = g_rand_int_range(random, 12, 25);
        double time = coverage * total / 100, mean = time * 24 / threads;
        double max = mean * g_rand_double_range(random, 1, 2);
        g_string_append_printf(page, "%d|m - a.c:1-2|f|Single|%g|%g|%g|%d|%.2f|%g|%g|%g|%d\n", number,
                               to_hundredths(coverage), to_hundredths(max), to_hundredths(time), threads,
                               g_rand_double_range(random, 0, 500),
                               to_hundredths(g_rand_double_range(random, 0, 100)),
                               to_hundredths(g_rand_double_range(random, 1, 16)), to_hundredths(max / mean),
                               g_rand_int_range(random, 0, 12));
    }
    g_string_replace(page, "|", separator, 0);
    return g_string_free(page, FALSE);
}

UNIT_TEST(a_figure_taken_from_glued_cells_is_the_true_one) {
    static const MetricId NEVER_DERIVED[] = {METRIC_SELF_MAX_TIME,
                                             METRIC_THREADS,
                                             METRIC_GFLOPS,
                                             METRIC_VECTORIZATION_RATIO,
                                             METRIC_SPEEDUP_FULLY_VECTORIZED,
                                             METRIC_SPEEDUP_BALANCED,
                                             METRIC_STRIDE_1};
    guint recovered = 0, cells = 0;
    for (guint32 seed = 0; seed < 30; seed++) {
        g_autofree char *parted = random_loops_index(seed, "\t"), *glued = random_loops_index(seed, "");
        g_autoptr(Report) truth = import_text("a.txt", parted);
        g_autoptr(Report) guess = import_text("a.txt", glued);
        for (guint i = 0; i < report_run(truth, 0)->loops->len; i++) {
            const Row *wanted = run_loop(report_run(truth, 0), i), *got = run_loop(report_run(guess, 0), i);
            for (gsize j = 0; j < G_N_ELEMENTS(NEVER_DERIVED); j++, cells++) {
                if (is_known(row_get(got, NEVER_DERIVED[j]))) {
                    assert_near(row_get(got, NEVER_DERIVED[j]), row_get(wanted, NEVER_DERIVED[j]));
                    recovered++;
                }
            }
        }
    }
    g_assert_cmpuint(recovered, >, cells / 3);
}

UNIT_TEST(a_grid_may_be_edited) {
    static const char *const FORMS[] = {
        "Name\tModule\tCoverage (%)\tTime (s)\n\nMarch\nName\tModule\ta\tb\ta\tb\nf\tm\t100\t100\t4\t3\n",
        "Time (s),,Note,Name,Coverage (%),\na,b,,,a,b\n4,3,hot,f,100,100\n",
        "Name,Time (s),Coverage (%),Time (s),Coverage (%),Owner\nName,a,a,b,b,Owner\nf,4,100,3,100,me\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        g_autoptr(Report) report = import_text("grid.txt", FORMS[i]);
        g_assert_cmpuint(report->runs->len, ==, 2);
        g_assert_cmpstr(report_run(report, 1)->name, ==, "b");
        assert_near(report_run(report, 0)->profiled_s, 4);
        assert_near(report_run(report, 1)->profiled_s, 3);
    }
    assert_text_refused("grid.txt", "Name,Coverage (%),Time (s)\nName,a,b,a,b,Note\nf,100,100,4,3,hot\n",
                        ERROR_MALFORMED, "two rows of this header do not fit");
}
