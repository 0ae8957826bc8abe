#include "analysis/series/history.h"

#include "../unit.h"

static History history_of(const double *times, guint count, double sample_s) {
    static const Run RUN = {.profiled_s = 100};
    static HistoryPoint points[1000];
    for (guint i = 0; i < count; i++)
        points[i] = (HistoryPoint){&RUN, times[i], sample_s};
    return (History){points, count};
}

/* A character for each run: "." for none, "!" for a step, "?" for one that is not confirmed. */
static void expect_steps(const double *times, const char *wanted) {
    g_autofree char *got = g_strdup(wanted);
    guint count = (guint)strlen(wanted);
    History history = history_of(times, count, MISSING);
    for (guint i = 0; i < count; i++) {
        Step step = step_at(&history, i);
        got[i] = ".?!"[step.found + step.confirmed];
    }
    g_assert_cmpstr(got, ==, wanted);
}

UNIT_TEST(a_lasting_change_is_marked_once) {
    expect_steps((double[]){10, 10.1, 9.9, 10, 12, 12.1, 11.9, 12}, "....!...");
    expect_steps((double[]){10, 10, 10, 10, 10, 7, 7}, ".....?.");
}

UNIT_TEST(each_fix_of_a_short_history_is_a_step) {
    expect_steps((double[]){10, 5, 3, 1}, ".!??");
}

UNIT_TEST(spikes_drift_and_small_changes_are_not_steps) {
    expect_steps((double[]){10, 10, 10, 20, 10}, ".....");
    expect_steps((double[]){10, 10, 10, 10, 10, 20, 20, 10, 10, 10}, "..........");
    expect_steps((double[]){10, 10.3, 10.6, 10.9, 11.2, 11.5}, "......");
    expect_steps((double[]){10, 10, 10, 10.4, 10.4, 10.4}, "......");
    expect_steps((double[]){0.01, 0.02}, "..");
    expect_steps((double[]){0, 0, 0, 0.2, 0.2, 0.2}, "......");
}

UNIT_TEST(a_small_function_that_doubles_is_a_step_unless_its_samples_are_few) {
    const double times[] = {0.2, 0.2, 0.2, 0.4, 0.4, 0.4};
    expect_steps(times, "...!..");
    History many = history_of(times, 6, 0.001);
    g_assert_true(step_at(&many, 3).confirmed);
    History few = history_of(times, 6, 0.05);
    g_assert_false(step_at(&few, 3).found);
}

UNIT_TEST(a_time_that_doubles_by_small_changes_drifts) {
    double times[30];
    for (guint i = 0; i < 30; i++)
        times[i] = 10 + 0.4 * i;
    History history = history_of(times, 30, MISSING);
    assert_near(drift_between(&history, 0, 30).from_s, 10.8);
    assert_near(drift_between(&history, 0, 30).to_s, 20.8);
    assert_missing(drift_between(&history, 24, 30).from_s);
}

UNIT_TEST(a_run_without_a_time_is_no_step) {
    expect_steps((double[]){10, MISSING, 10, 10, 20, MISSING, 20, 20}, "....!...");
    expect_steps((double[]){10, 10, 10, MISSING, 20, 20, 20}, "....!..");
}

UNIT_TEST(noise_alone_makes_no_steps_and_does_not_hide_a_large_one) {
    enum {
        COUNT = 1000,
        STEP = 400
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    double times[COUNT];
    for (guint i = 0; i < COUNT; i++)
        times[i] = (i < STEP ? 10 : 20) + g_rand_double_range(random, -1, 1);
    History history = history_of(times, COUNT, MISSING);
    for (guint i = 0; i < COUNT; i++)
        g_assert_cmpint(step_at(&history, i).confirmed, ==, i == STEP);
    g_assert_cmpfloat(level_at(&history, STEP - 1), <, 11);
    g_assert_cmpfloat(level_at(&history, STEP), >, 19);
}
