#include "import/importing.h"
#include "model/detail.h"

UNIT_TEST(every_layout_matches_its_golden_dump) {
    check_fixture("oneview-html/2019");
    check_fixture("oneview-html/scaling");
    check_fixture("oneview-html/2026");
    check_fixture("oneview-html/compare");
    check_fixture("oneview-html/compare-detailed");
    check_fixture("oneview-html/stability");
}

UNIT_TEST(an_unsampled_parent_holds_its_inner_loops) {
    g_autoptr(Report) report = import_fixture("oneview-html/2019");
    const Row *inner = loop_numbered(report_run(report, 0), 2);
    g_assert_cmpint(inner->parent->number, ==, 1);
    assert_near(row_get(inner->parent, METRIC_SELF_COVERAGE), 0);
    assert_near(row_get(inner->parent, METRIC_COVERAGE), 75);
    g_assert_cmpuint(row_region_count(inner->parent), ==, 3);
    assert_near(row_get(inner, METRIC_SPEEDUP_NO_SCALAR_INTEGER), 1.5);
}

UNIT_TEST(a_cut_name_comes_from_its_tooltip_despite_unescaped_quotes) {
    g_autoptr(Report) report = import_fixture("oneview-html/scaling");
    g_assert_cmpstr(run_function(report_run(report, 1), 0)->name, ==,
                    "blur<unsigned char, 3>(Image<unsigned char>&)");
}

UNIT_TEST(same_as_counts_runs_from_zero_or_from_one) {
    g_autoptr(Report) from_one = import_fixture("oneview-html/scaling");
    g_assert_cmpstr(report_run(from_one, 1)->tool_version, ==, "2.15.5");
    g_autoptr(Report) from_zero = import_fixture("oneview-html/compare");
    g_assert_cmpstr(report_run(from_zero, 1)->host, ==, "node1");
}

UNIT_TEST(strides_that_were_not_analysed_have_no_efficiency) {
    g_autoptr(Report) report = import_fixture("oneview-html/2026");
    assert_near(row_get(loop_numbered(report_run(report, 0), 6), METRIC_ARRAY_ACCESS_EFFICIENCY), 100);
    assert_missing(row_get(loop_numbered(report_run(report, 0), 7), METRIC_ARRAY_ACCESS_EFFICIENCY));
}

UNIT_TEST(advice_is_plain_text) {
    g_autoptr(Report) report = import_fixture("oneview-html/2026");
    assert_contains(row_detail(loop_numbered(report_run(report, 0), 6), DETAIL_ADVICE),
                    "is used.\\n\\nWorkaround:\\n- Try wider vectors:\\n  - build for this CPU\"");
}

UNIT_TEST(compared_loops_stay_with_their_run) {
    g_autoptr(Report) report = import_fixture("oneview-html/compare");
    g_assert_cmpuint(report_run(report, 0)->loops->len, ==, 2);
    assert_near(row_get(loop_numbered(report_run(report, 1), 4), METRIC_SELF_COVERAGE), 10);
    assert_missing(row_get(loop_numbered(report_run(report, 0), 70), METRIC_VECTORIZATION_RATIO));
    g_assert_cmpstr(function_named(report_run(report, 0), "sum")->module, ==, "sum_a");
}

UNIT_TEST(a_detailed_run_replaces_its_column) {
    g_autoptr(Report) report = import_fixture("oneview-html/compare-detailed");
    g_assert_cmpuint(report->runs->len, ==, 2);
    g_assert_cmpstr(report_run(report, 1)->name, ==, "tuned");
    g_assert_cmpstr(loop_numbered(report_run(report, 1), 3)->function->name, ==, "sum");
}

UNIT_TEST(repeats_come_from_the_charts) {
    g_autoptr(Report) report = import_fixture("oneview-html/stability");
    g_assert_cmpuint(report->runs->len, ==, 3);
    const Run *first = report_run(report, 0), *last = report_run(report, 2);
    assert_near(last->repeat, 3);
    assert_near(last->profiled_s, 11);
    assert_near(row_get(function_named(first, "read"), METRIC_COVERAGE), 0);
    assert_near(row_get(function_named(last, "read"), METRIC_COVERAGE), 2);
    assert_near(row_get(loop_numbered(last, 4), METRIC_COVERAGE), 88);
}

UNIT_TEST(kept_pages_hold_no_environment) {
    const char *const fixtures[] = {"oneview-html/scaling", "oneview-html/2026"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autoptr(Report) report = import_fixture(fixtures[i]);
        g_assert_cmpuint(report->originals->len, >=, 5);
        for (guint kept = 0; kept < report->originals->len; kept++) {
            g_autoptr(GBytes) content = original_content(report->originals->pdata[kept], NULL);
            g_assert_null(g_strrstr(g_bytes_get_data(content, NULL), "hunter2"));
            g_assert_null(g_strrstr(g_bytes_get_data(content, NULL), "OMP_NUM_THREADS"));
        }
    }
}
