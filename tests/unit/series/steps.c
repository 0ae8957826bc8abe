#include "analysis/series/steps.h"

#include "../unit.h"

/* A character for each run: "." for none, "!" for a step, "?" for one that is not confirmed. */
static void expect_steps(const double *times, const char *wanted) {
    g_autofree char *got = g_strdup(wanted);
    guint count = (guint)strlen(wanted);
    for (guint i = 0; i < count; i++) {
        Step step = step_at(times, count, i, 0);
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
    g_assert_false(step_at((double[]){0.01, 0.02}, 2, 1, 0.05).found);
}

UNIT_TEST(a_run_without_a_time_is_no_step) {
    expect_steps((double[]){10, MISSING, 10, 10, 20, MISSING, 20, 20}, "....!...");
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
    for (guint i = 0; i < COUNT; i++)
        g_assert_cmpint(step_at(times, COUNT, i, 0).confirmed, ==, i == STEP);
    g_assert_cmpfloat(level_at(times, COUNT, STEP - 1), <, 11);
    g_assert_cmpfloat(level_at(times, COUNT, STEP), >, 19);
}
