#include "model/finish.h"

#include "base/error.h"
#include "model/sample_run.h"
#include "model/stated_limits.h"
#include "unit.h"

UNIT_TEST(inclusive_figures_add_up_the_nest) {
    g_autoptr(Run) run = sample_run();
    sample_finish(run);
    assert_near(row_get(run_loop(run, 0), METRIC_COVERAGE), 45);
    assert_near(row_get(run_loop(run, 0), METRIC_TIME), 4.5);
    assert_near(row_get(run_function(run, 1), METRIC_SELF_COVERAGE), 5);
    const LoopLevel levels[] = {LEVEL_OUTERMOST, LEVEL_IN_BETWEEN, LEVEL_INNERMOST, LEVEL_SINGLE};
    for (guint i = 0; i < G_N_ELEMENTS(levels); i++)
        g_assert_cmpint(run_loop(run, i)->level, ==, levels[i]);
}

UNIT_TEST(maxima_do_not_add) {
    g_autoptr(Run) run = sample_run();
    row_set(run_loop(run, 0), METRIC_SELF_MAX_TIME, 1);
    row_set(run_loop(run, 2), METRIC_SELF_MAX_TIME, 5);
    sample_finish(run);
    assert_missing(row_get(run_loop(run, 0), METRIC_MAX_TIME));
    assert_near(row_get(run_loop(run, 2), METRIC_MAX_TIME), 5);
}

UNIT_TEST(a_flat_list_gives_no_inclusive_figure_to_an_outer_loop) {
    g_autoptr(Run) run = run_new();
    for (LoopLevel level = LEVEL_INNERMOST; level <= LEVEL_OUTERMOST; level += 2) {
        Row *loop = sample_loop(run, NULL, NULL, level, 7);
        loop->nesting = NESTING_UNKNOWN;
        loop->level = (guint8)level;
    }
    sample_finish(run);
    assert_near(row_get(run_loop(run, 0), METRIC_COVERAGE), 7);
    assert_missing(row_get(run_loop(run, 1), METRIC_COVERAGE));
}

UNIT_TEST(functions_alone_have_no_own_figures) {
    g_autoptr(Run) run = run_new();
    sample_function(run, "app", "f", 100);
    sample_finish(run);
    assert_missing(row_get(run_function(run, 0), METRIC_SELF_COVERAGE));
    assert_missing(run->profiled_s);
    assert_missing(row_get(run_function(run, 0), METRIC_TIME));
}

UNIT_TEST(times_alone_give_the_total_and_coverage) {
    g_autoptr(Run) run = run_new();
    row_set(run_add_function(run, NULL, "f"), METRIC_TIME, 3);
    row_set(run_add_function(run, NULL, "g"), METRIC_TIME, 1);
    sample_finish(run);
    assert_near(run->profiled_s, 4);
    g_assert_true(run->profiled_inferred);
    assert_near(row_get(run_function(run, 0), METRIC_COVERAGE), 75);
}

UNIT_TEST(the_total_comes_from_large_rows_not_from_rounded_small_ones) {
    g_autoptr(Run) run = run_new();
    row_set(sample_function(run, "app", "large", 50), METRIC_TIME, 10);
    for (int i = 0; i < 1000; i++)
        row_set(sample_function(run, "app", "small", 0.02), METRIC_TIME, 0);
    sample_finish(run);
    g_assert_cmpfloat_with_epsilon(run->profiled_s, 20, 0.01);
}

UNIT_TEST(no_total_is_made_from_a_time_that_is_mostly_rounding) {
    g_autoptr(Run) run = run_new();
    row_set(sample_loop(run, NULL, NULL, 1, 4.4), METRIC_SELF_TIME, 0.01);
    sample_finish(run);
    assert_missing(run->profiled_s);
}

static Run *two_thread_run(void) {
    Run *run = run_new();
    run_add_thread(run, "node", "1", "10");
    run_add_thread(run, "node", "1", "11");
    Row *solve = sample_function(run, "app", "solve", 100);
    Row *outer = sample_loop(run, solve, NULL, 1, 20), *inner = sample_loop(run, solve, outer, 2, 60);
    row_add_thread_time(solve, 1, 6);
    row_add_thread_time(solve, 0, 4);
    row_add_thread_time(outer, 0, 2);
    row_add_thread_time(inner, 1, 3);
    row_add_thread_time(inner, 0, 1);
    row_add_thread_time(inner, 1, 2);
    return run;
}

UNIT_TEST(thread_times_give_maxima_and_the_longest_thread) {
    g_autoptr(Run) run = two_thread_run();
    sample_finish(run);
    assert_near(run->profiled_s, 6);
    g_assert_false(run->profiled_inferred);
    assert_near(run->threads, 2);
    assert_near(run->processes, 1);
    const Row *outer = run_loop(run, 0);
    assert_near(row_get(outer, METRIC_MAX_TIME), 5); /* not 2 + 5: those are on different threads */
    assert_near(row_get(outer, METRIC_SELF_LONGEST_TIME), 0);
    assert_near(row_get(run_loop(run, 1), METRIC_SPEEDUP_BALANCED), 5.0 / 3);
    assert_near(row_get(run_function(run, 0), METRIC_SELF_MAX_TIME), 1);
    assert_near(row_get(run_function(run, 0), METRIC_TIME_DEVIATION), G_SQRT2);
}

UNIT_TEST(figures_out_of_range_are_left_out_with_a_warning) {
    g_autoptr(Run) run = sample_run();
    row_set(run_loop(run, 2), METRIC_VECTORIZATION_RATIO, 250);
    row_set(run_loop(run, 2), METRIC_GFLOPS, -1);
    sample_finish(run);
    assert_missing(row_get(run_loop(run, 2), METRIC_VECTORIZATION_RATIO));
    assert_missing(row_get(run_loop(run, 2), METRIC_GFLOPS));
    g_assert_cmpuint(run->warnings->len, ==, 2);
}

UNIT_TEST(a_loop_inside_itself_is_refused) {
    g_autoptr(Run) run = sample_run();
    g_autoptr(GError) error = NULL;
    run_loop(run, 0)->parent = run_loop(run, 2);
    g_assert_false(run_finish(run, &error));
    assert_contains(error->message, "nested in itself");
}

UNIT_TEST(nesting_is_limited) {
    g_autoptr(Run) run = run_new();
    g_autoptr(GError) error = NULL;
    Row *loop = NULL;
    for (int depth = 0; depth < LIMIT_NESTING; depth++)
        loop = sample_loop(run, NULL, loop, depth, 0.5);
    sample_finish(run);
    sample_loop(run, NULL, loop, LIMIT_NESTING, 0.5);
    g_assert_false(run_finish(run, &error));
    g_assert_error(error, LOOPSCOPE_ERROR, ERROR_LIMIT);
}

UNIT_TEST(keys_never_change) {
    g_autoptr(Run) run = sample_run();
    sample_function(run, "app", "solve", 0);
    sample_finish(run);
    g_assert_cmpstr(run_function(run, 1)->key, ==, "fac3df7f84317");
    g_assert_cmpstr(run_function(run, 3)->key, ==, "f210a3e702f5c");
    g_assert_cmpstr(run_loop(run, 2)->key, ==, "l31e907138aab");
}

UNIT_TEST(random_nests_conserve_coverage_and_finish_only_once) {
    g_autoptr(GRand) random = g_rand_new_with_seed(20260301);
    for (int round = 0; round < 50; round++) {
        g_autoptr(Run) run = run_new();
        Row *function = run_add_function(run, "app", "f");
        row_set(function, METRIC_SELF_COVERAGE, 1);
        double sum = 1;
        for (int i = 0; i < 30; i++) {
            int parent = g_rand_int_range(random, -1, i);
            double own = g_rand_double_range(random, 0, 3);
            sample_loop(run, function, parent < 0 ? NULL : run_loop(run, (guint)parent), i % 7, own);
            sum += own;
        }
        sample_finish(run);
        g_autofree Row *once = g_memdup2(run_loop(run, 9), sizeof(Row) + METRIC_COUNT * sizeof(double));
        sample_finish(run);
        assert_near(row_get(function, METRIC_COVERAGE), sum);
        for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
            g_assert_cmpfloat(known_or(row_get(once, metric), -1), ==,
                              known_or(row_get(run_loop(run, 9), metric), -1));
        for (guint i = 0; i < run->loops->len; i++)
            g_assert_true(run_find_row(run, run_loop(run, i)->key) == run_loop(run, i));
    }
}
