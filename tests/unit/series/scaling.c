#include "../insight/made_runs.h"
#include "analysis/series/losses.h"

static Run *timed_run(double threads, double time_s, const char *executable) {
    Run *run = made_run(threads);
    run->profiled_s = time_s;
    run->executable = run_text(run, executable);
    made_function(run, "solve", 100);
    return run;
}

static void add(Scaling *scaling, Run *run) {
    sample_finish(run);
    scaling_add_run(scaling, run, MISSING);
    run_unref(run);
}

UNIT_TEST(strong_scaling_starts_from_the_fewest_threads) {
    g_autoptr(Scaling) scaling = scaling_new(SCALING_STRONG);
    add(scaling, timed_run(8, 40, "app"));
    add(scaling, timed_run(2, 100, "app"));
    scaling_compute(scaling);
    const ScalingPoint *point = scaling_point(scaling, scaling_widest_point(scaling));
    assert_near(point->speedup, 2.5);
    assert_near(point->ideal_speedup, 4);
    assert_near(point->efficiency, 62.5);
    assert_near(point->serial_percent, 20);
    assert_missing(point->wall_speedup);
    assert_missing(scaling_point(scaling, 0)->serial_percent);
}

UNIT_TEST(weak_scaling_expects_the_same_time) {
    g_autoptr(Scaling) scaling = scaling_new(SCALING_WEAK);
    add(scaling, timed_run(1, 100, "app"));
    add(scaling, timed_run(4, 125, "app"));
    scaling_compute(scaling);
    assert_near(scaling_point(scaling, 1)->efficiency, 80);
    assert_near(scaling_point(scaling, 1)->speedup, 3.2);
}

UNIT_TEST(the_sentence_tells_slower_from_no_faster) {
    const struct {
        double times[3];
        const char *wanted;
    } CASES[] = {
        {{100, 50, 25}, "is 4.00× as fast as on 1, an efficiency of 100%."},
        {{100, 50, 49},
         "is 2.04× as fast as on 1, an efficiency of 51%. More than 2 threads gain almost nothing."},
        {{100, 200, 370},
         "takes 3.70× as long as on 1, an efficiency of 6.8%. More threads only slow it down."},
        {{100, 20, 74},
         "is 1.35× as fast as on 1, an efficiency of 34%. It is fastest on 2 threads; on 4 threads it takes "
         "3.70× as long."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scaling) scaling = scaling_new(SCALING_STRONG);
        for (guint point = 0; point < 3; point++)
            add(scaling, timed_run(1 << point, CASES[i].times[point], "app"));
        scaling_compute(scaling);
        g_autoptr(Sentence) sentence = scaling_sentence(scaling, 2);
        g_assert_cmpstr(sentence->text->str + strlen("On 4 threads the run "), ==, CASES[i].wanted);
    }
}

UNIT_TEST(only_known_repeats_are_averaged) {
    g_autoptr(Scaling) scaling = scaling_new(SCALING_STRONG);
    add(scaling, timed_run(4, 10, "app"));
    add(scaling, timed_run(4, 12, "app"));
    add(scaling, timed_run(4, 50, "other"));
    add(scaling, timed_run(4, 60, NULL));
    add(scaling, timed_run(MISSING, 5, "app"));
    scaling_compute(scaling);
    g_assert_cmpuint(scaling->points->len, ==, 3);
    assert_near(scaling_point(scaling, 0)->time_s, 11);
    assert_near(scaling_point(scaling, 0)->most_s, 12);
    g_assert_cmpuint(scaling->left_out->len, ==, 1);
    g_assert_cmpuint(scaling_widest_point(scaling), ==, 0);
    g_autoptr(GPtrArray) notes = scaling_notes(scaling);
    assert_contains(notes->pdata[0], "more than threads: executable");
    assert_contains(notes->pdata[1], "not known to repeat");
}

UNIT_TEST(helpers_are_not_counted) {
    Run *run = timed_run(3, 100, "app");
    made_thread(run, 100, 0);
    made_thread(run, 100, 50);
    made_thread(run, 0.1, 100);
    g_autoptr(Scaling) scaling = scaling_new(SCALING_STRONG);
    add(scaling, run);
    assert_near(scaling_point(scaling, 0)->threads, 2);
}

UNIT_TEST(serial_work_shows_when_the_longest_thread_waits_for_it) {
    Run *wide = made_run(2);
    made_thread(wide, 90, 0);
    made_thread(wide, 100, 100);
    row_add_thread_time(made_function(wide, "solve", 50), 0, 90);
    row_add_thread_time(sample_function(wide, "libgomp.so", "gomp_barrier_wait", 50), 1, 100);
    g_autoptr(Scaling) scaling = scaling_new(SCALING_STRONG);
    add(scaling, timed_run(1, 100, "app"));
    add(scaling, wide);
    scaling_compute(scaling);
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.basis = BASIS_LONGEST;
    g_autoptr(Comparison) comparison = comparison_new(&options);
    for (guint i = 0; i < 2; i++)
        comparison_add_run(comparison, scaling_point(scaling, i)->runs->pdata[0], NULL, FALSE);
    g_assert_true(comparison_compute(comparison, NULL, NULL, NULL));
    g_autoptr(GArray) losses = scaling_losses(scaling, comparison, 1);
    losses_add_uneven_times(losses, comparison, 1, 1, comparison_run(comparison, 1));
    losses_sort(losses);
    const Loss *barrier = &g_array_index(losses, Loss, 0), *solve = barrier + 1;
    assert_near(barrier->lost_s, 100);
    assert_missing(barrier->efficiency);
    assert_missing(barrier->imbalance_s);
    assert_near(solve->serial_s, 90);
    assert_near(solve->imbalance_s, 45);
    g_assert_cmpuint(losses_find_hidden(losses, scaling_point(scaling, 1)), ==, 1);
    g_assert_cmpstr(loss_cause(solve), ==, "serial");
}
