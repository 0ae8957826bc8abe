#include "analysis/insight/findings.h"
#include "expect_findings.h"

static Row *add_vector_loop(Run *run, double coverage, double ratio, double use, double speedup) {
    Row *loop = made_loop(run, NULL, coverage);
    row_set(loop, METRIC_VECTORIZATION_RATIO, ratio);
    row_set(loop, METRIC_VECTOR_LENGTH_USE, use);
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, speedup);
    return loop;
}

UNIT_TEST(vector_rules_fire_and_stay_quiet) {
    static const struct {
        double coverage, ratio, use, speedup;
        const char *wanted;
    } CASES[] = {
        {40, 0, 12.5, 4, "scalar_loop 30"},
        {40, 49, 30, 2, "scalar_loop 20"},
        {40, 50, 30, 2, "narrow_vectors 20"},
        {40, 100, 75, 2, ""},
        {40, 0, 12.5, 1.05, ""},                /* the analyser sees no gain */
        {1, 0, 6.25, 16, ""},                   /* too small to matter */
        {40, 0, 25, MISSING, "scalar_loop 30"}, /* as measured with perf */
        {40, 100, 50, MISSING, "narrow_vectors 20"},
        {40, MISSING, MISSING, MISSING, ""},
        {40, 0, MISSING, MISSING, "scalar_loop 40"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        add_vector_loop(run, CASES[i].coverage, CASES[i].ratio, CASES[i].use, CASES[i].speedup);
        assert_findings(run, CASES[i].wanted);
    }
}

UNIT_TEST(scalar_integer_fires_and_stays_quiet) {
    g_autoptr(Run) run = made_run(1);
    row_set(made_loop(run, NULL, 40), METRIC_SPEEDUP_NO_SCALAR_INTEGER, 1.25);
    row_set(made_loop(run, NULL, 40), METRIC_SPEEDUP_NO_SCALAR_INTEGER, 1.15);
    assert_findings(run, "scalar_integer 8");
}

UNIT_TEST(strided_access_fires_and_stays_quiet) {
    static const struct {
        double streams[5], speedup;
        const char *wanted;
    } CASES[] = {
        {{0, 1, 0, 0, 1}, 8, "strided_access 20"},
        {{0, 0, 2, 0, 0}, 8, "strided_access 10"},
        {{0, 0, 0, 0, 2}, 1.25, "strided_access 8"},
        {{0, 0, 0, 0, 2}, 1.01, ""},
        {{0, 0, 0, 0, 2}, MISSING, ""}, /* its vectors are full */
        {{6, 0, 0, 0, 2}, 8, "strided_access 10"},
        {{1, 6, 1, 0, 0}, 8, ""},
        {{0, 0, 0, 0, 0}, 8, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *loop = add_vector_loop(run, 40, 100, 100, CASES[i].speedup);
        for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++)
            row_set(loop, stride, CASES[i].streams[stride - METRIC_STRIDE_0]);
        assert_findings(run, CASES[i].wanted);
    }
}

UNIT_TEST(a_stride_that_keeps_a_loop_scalar_comes_first) {
    g_autoptr(Run) run = made_run(1);
    Row *loop = add_vector_loop(run, 40, 0, 12.5, MISSING);
    for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++)
        row_set(loop, stride, stride == METRIC_STRIDE_N);
    assert_findings(run, "strided_access 35 or scalar_loop 35");
}

UNIT_TEST(a_matrix_product_across_its_rows_is_called_strided) {
    g_autoptr(Run) run = made_run(1);
    Row *loop = add_vector_loop(run, 40, 0, 25, MISSING);
    for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++)
        row_set(loop, stride, stride != METRIC_STRIDE_N && stride != METRIC_STRIDE_INDIRECT);
    assert_findings(run, "strided_access 30 or scalar_loop 30");
}

UNIT_TEST(a_scalar_outer_loop_needs_the_analysers_word) {
    for (int is_modelled = 0; is_modelled <= 1; is_modelled++) {
        g_autoptr(Run) run = made_run(1);
        Row *outer = add_vector_loop(run, 40, 0, 12.5, is_modelled ? 4 : MISSING);
        outer->level = LEVEL_OUTERMOST;
        assert_findings(run, is_modelled ? "scalar_loop 30" : "");
    }
}

UNIT_TEST(loops_of_the_c_library_are_not_the_users_to_mend) {
    g_autoptr(Run) run = made_run(1);
    add_vector_loop(run, 40, 0, 12.5, 4)->module = run_text(run, "libc.so.6");
    assert_findings(run, "");
}

UNIT_TEST(seconds_outrank_speedups_among_merged_loops) {
    g_autoptr(Run) run = made_run(1);
    add_vector_loop(run, 1.5, 0, 6.25, 13);
    for (int i = 1; i <= 6; i++)
        add_vector_loop(run, 4 * i, 0, 50, 2);
    assert_findings(run, "scalar_loop 43.38");
    Costs costs = costs_of_run(run);
    g_autoptr(GArray) all = findings_of_run(&costs, NULL);
    g_assert_true(g_array_index(all, Finding, 0).row == run_loop(run, 6));
    g_autoptr(GArray) own = findings_of_run(&costs, run_loop(run, 0));
    g_assert_cmpuint(own->len, ==, 1);
}

UNIT_TEST(findings_on_one_loop_are_alternatives) {
    g_autoptr(Run) run = made_run(1);
    row_set(add_vector_loop(run, 40, 0, 25, 4), METRIC_SPEEDUP_NO_SCALAR_INTEGER, 1.25);
    add_vector_loop(run, 20, 100, 50, 2);
    assert_findings(run, "scalar_loop 30 or scalar_integer 8, narrow_vectors 10");
}

UNIT_TEST(a_run_without_a_time_is_costed_in_shares) {
    g_autoptr(Run) run = made_run(1);
    run->profiled_s = MISSING;
    add_vector_loop(run, 40, 0, 25, 4);
    assert_findings(run, "scalar_loop 30");
}
