#include "import/oneview/cells.h"
#include "import/table/record.h"
#include "unit.h"

static Header *header_of(const char *titles) {
    g_autoptr(Table) table = table_read_csv("", titles, ';', NULL);
    return header_of_table(table);
}

UNIT_TEST(titles_give_metric_run_and_unit) {
    static const struct {
        const char *text;
        MetricId metric;
        const char *run_name;
        double per_second;
    } CASES[] = {
        {"Coverage 1x52 (%)", METRIC_COVERAGE, "1x52", 1},
        {"Coverage Excluding Loops run_0 (%)", METRIC_SELF_COVERAGE, "run_0", 1},
        {"Exclusive coverage /tmp/my run (%)", METRIC_SELF_COVERAGE, "/tmp/my run", 1},
        {"Max Inc. Time over Threads(s)", METRIC_MAX_TIME, NULL, 1},
        {"Deviation (walltime) 2T", METRIC_TIME_DEVIATION, "2T", 1},
        {"Speedup If Perfect Load Balancing 4T", METRIC_SPEEDUP_BALANCED, "4T", 1},
        {"Stride 0", METRIC_STRIDE_0, NULL, 1},
        {"TIME_MS", METRIC_TIME, NULL, 1e3},
        {"Time in \u00b5s", METRIC_TIME, NULL, 1e6},
        {"**Duration** \uff08ns\uff09", METRIC_TIME, NULL, 1e9},
        {"self seconds", METRIC_TIME, NULL, 1},
        {"% time", METRIC_COVERAGE, NULL, 1},
        {"Time (%)", METRIC_COVERAGE, NULL, 1},
        {"Coverage (s)", METRIC_NONE, NULL, 1},
        {"Max Thread Time / Walltime run_0 (%)", METRIC_NONE, NULL, 1},
        {"(run_2) Potential Speed-Up (%)", METRIC_NONE, NULL, 1},
        {"", METRIC_NONE, NULL, 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_test_message("%s", CASES[i].text);
        Title title = title_parse(CASES[i].text);
        g_assert_cmpint(title.metric, ==, CASES[i].metric);
        g_assert_cmpstr(title.run_name, ==, CASES[i].run_name);
        assert_near(title.unit ? title.unit->amount : 1, CASES[i].per_second);
        g_free(title.run_name);
    }
}

UNIT_TEST(runs_may_share_a_name_or_be_named_like_a_statistic) {
    g_autoptr(Header) header = header_of("Name;Coverage a (%);Coverage a (%);Coverage max 4 (%);"
                                         "Nb Threads a;Nb Threads a;Nb Threads max 4;Stride 1");
    g_assert_cmpuint(header->run_names->len, ==, 3);
    for (int run = 0; run < 3; run++) {
        g_assert_cmpint(header_metric_column(header, (guint)run, METRIC_COVERAGE), ==, 1 + run);
        g_assert_cmpint(header_metric_column(header, (guint)run, METRIC_THREADS), ==, 4 + run);
        g_assert_cmpint(header_metric_column(header, (guint)run, METRIC_STRIDE_1), ==, 7);
    }
}

UNIT_TEST(other_kinds_of_time_are_not_runs) {
    g_autoptr(Header) header =
        header_of("Name;Time per call (ms);Time max;Time (cycles);Total time;Self time");
    g_assert_cmpuint(header->run_names->len, ==, 1);
    g_assert_cmpint(header_metric_column(header, 0, METRIC_TIME), ==, 5);
}

UNIT_TEST(a_loops_plain_coverage_is_its_own_unless_another_column_is) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Table) table = table_read_csv("", "30;10", ';', NULL);
    g_autoptr(Header) early = header_of("Coverage r (%);Unknown");
    g_autoptr(Header) late = header_of("Coverage r (%);Coverage Excluding Loops r (%)");
    Row *first = run_add_loop(run, NULL, "m", 1), *second = run_add_loop(run, NULL, "m", 2);
    record_fill(&(Record){early, table, 0, 0}, run, first);
    record_fill(&(Record){late, table, 0, 0}, run, second);
    assert_near(row_get(first, METRIC_SELF_COVERAGE), 30);
    assert_missing(row_get(first, METRIC_COVERAGE));
    assert_near(row_get(second, METRIC_COVERAGE), 30);
    assert_near(row_get(second, METRIC_SELF_COVERAGE), 10);
}

UNIT_TEST(figures_are_read_however_they_are_spelled) {
    static const char *const SAME[] = {"1234.5",   "1234,5",       "1,234.5",  "1.234,5",   "1 234,5",
                                       "1'234.50", "1\u202f234,5", "1.2345E3", " +1234.5 ", "1234.5 s"};
    for (gsize i = 0; i < G_N_ELEMENTS(SAME); i++) {
        assert_near(quantity_parse(SAME[i], 0).value, 1234.5);
        assert_near(quantity_parse(SAME[i], '.').value, 1234.5);
    }
    g_assert_cmpint(quantity_parse("1,234", 0).kind, ==, QUANTITY_AMBIGUOUS);
    assert_near(quantity_parse("1,234", ',').value, 1.234);
    assert_near(quantity_parse("1.234", ',').value, 1234);
    g_assert_cmpint(quantity_parse(" n/a", 0).kind, ==, QUANTITY_ABSENT);
    static const char *const OTHER[] = {"1.2.3", "1.65 - 1.40", "0x10", "12 apples", ".", "1e999", "1 2"};
    for (gsize i = 0; i < G_N_ELEMENTS(OTHER); i++)
        g_assert_cmpint(quantity_parse(OTHER[i], '.').kind, ==, QUANTITY_OTHER);
}

UNIT_TEST(plain_figures_round_as_the_c_library_does) {
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int i = 0; i < 5000; i++) {
        g_autofree char *cell =
            g_strdup_printf("%.*f", g_rand_int_range(random, 0, 14), g_rand_double_range(random, 0, 1e5));
        g_assert_cmpfloat(quantity_parse(cell, '.').value, ==, g_ascii_strtod(cell, NULL));
    }
}

UNIT_TEST(packed_cells_come_apart) {
    g_autoptr(Run) run = run_new();
    LoopPlace loop;
    g_assert_true(cell_loop_label("Loop 8 - my file.c:21-338 - lib-x.so [...]", run, &loop));
    g_assert_cmpint(loop.number, ==, 8);
    g_assert_cmpstr(loop.module, ==, "lib-x.so");
    g_assert_cmpstr(loop.place.file, ==, "my file.c");
    g_assert_cmpint(loop.place.last_line, ==, 338);
    g_assert_true(cell_loop_label("Loop 9 -  - exe", run, &loop));
    g_assert_cmpstr(loop.module, ==, "exe");
    g_assert_null(loop.place.file);
    g_assert_false(cell_loop_label("Loop 3d kernel", run, &loop));
    loop = cell_source_location("exe -", run);
    g_assert_cmpstr(loop.module, ==, "exe");
    g_assert_null(loop.place.file);

    g_autoptr(GArray) categories = NULL;
    cell_add_categories("System (%): 95.25 <br/> OMP (%): 4.00Math (%): 0.75", &categories);
    assert_near(categories_percent(categories, CATEGORY_OPENMP), 4);
    assert_near(categories_percent(categories, CATEGORY_MATH), 0.75);
}
