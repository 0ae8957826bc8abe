#include "analysis/compare/noise.h"

#include "unit.h"

UNIT_TEST(intervals_follow_student_s_table) {
    static const double QUANTILES[][2] = {
        {1, 12.7062}, {2, 4.3027}, {9, 2.2622}, {120, 1.9799}, {INFINITY, 1.96}};
    for (size_t i = 0; i < G_N_ELEMENTS(QUANTILES); i++) {
        Change change =
            judge_difference(&(Difference){QUANTILES[i][1], 1, QUANTILES[i][0]}, 0, FALSE_ALARM_RATE);
        g_assert_cmpfloat_with_epsilon(change.low, 0, 1e-3);
        g_assert_cmpfloat_with_epsilon(change.p_value, 0.05, 1e-4);
    }
    assert_near(difference_p_value(&(Difference){1, 1, 1}), 0.5);
    assert_near(difference_p_value(&(Difference){0.5, 1, 2}), 2.0 / 3);
}

UNIT_TEST(welch_weighs_unequal_variances) {
    Difference difference =
        measure_difference(&(Measure){10, 4, 4, MISSING}, &(Measure){12, 10, 20, MISSING});
    assert_near(difference.delta, 2);
    assert_near(difference.variance, 3);
    assert_near(difference.freedom, 9 / (1.0 / 3 + 4.0 / 9));
}

UNIT_TEST(a_single_run_varies_as_the_repeats_beside_it) {
    Difference difference = measure_difference(&(Measure){10, 4, 4, MISSING}, &(Measure){12, 1, 0, MISSING});
    assert_near(difference.variance, 5);
    assert_near(difference.freedom, 3);
}

static Verdict verdict_of(double delta, double variance) {
    return judge_difference(&(Difference){delta, variance, INFINITY}, 2, FALSE_ALARM_RATE).verdict;
}

UNIT_TEST(a_verdict_needs_both_size_and_certainty) {
    g_assert_cmpint(verdict_of(3, 1), ==, VERDICT_SLOWER);
    g_assert_cmpint(verdict_of(-3, 0), ==, VERDICT_FASTER);
    g_assert_cmpint(verdict_of(1, 0.01), ==, VERDICT_SAME);
    g_assert_cmpint(verdict_of(1.9, 0.01), ==, VERDICT_UNSURE);
    g_assert_cmpint(verdict_of(3, 4), ==, VERDICT_UNSURE);
    g_assert_cmpint(verdict_of(30, MISSING), ==, VERDICT_UNSURE);
}

static gboolean is_discovered(guint tests, guint alike) {
    Difference difference = {2.5, 1, INFINITY}; /* p is 0.0124 */
    Discoveries discoveries = discoveries_begin(tests);
    for (guint i = 0; i < alike; i++)
        discoveries_add(&discoveries, &difference);
    return difference_p_value(&difference) <= discoveries_finish(&discoveries);
}

UNIT_TEST(among_many_rows_a_lone_weak_change_is_no_discovery) {
    g_assert_true(is_discovered(4, 1));
    g_assert_false(is_discovered(100, 24));
    g_assert_true(is_discovered(100, 25));
}
