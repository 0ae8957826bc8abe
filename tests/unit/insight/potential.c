#include "analysis/insight/potential.h"
#include "made_runs.h"

static Row *add_loop(Run *run, double coverage, double speedup) {
    Row *loop = made_loop(run, NULL, coverage);
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, speedup);
    return loop;
}

UNIT_TEST(follows_amdahl_and_ranks_by_time_saved) {
    g_autoptr(Run) run = made_run(1);
    add_loop(run, 2, 16);
    const Row *large = add_loop(run, 60, 2);
    add_loop(run, 20, 4);
    add_loop(run, 10, MISSING);
    Costs costs = finished_costs(run);
    g_autoptr(Potential) potential = potential_new(&costs, POTENTIAL_FULLY_VECTORIZED);
    assert_near(potential->speedup, 100 / (100 - 30 - 15 - 1.875));
    assert_near(potential->loops_to_80, 2);
    assert_near(potential->known_percent, 100.0 * 82 / 92);
    g_assert_cmpuint(potential->gains->len, ==, 3);
    g_assert_true(g_array_index(potential->gains, LoopGain, 0).loop == large);
    assert_near(g_array_index(potential->gains, LoopGain, 0).run_speedup, 100.0 / 70);
}

UNIT_TEST(no_figures_is_missing_and_no_gain_is_one) {
    g_autoptr(Run) run = made_run(1);
    add_loop(run, 50, 1);
    Costs costs = finished_costs(run);
    g_autoptr(Potential) absent = potential_new(&costs, POTENTIAL_FP_VECTORIZED);
    g_autoptr(Potential) none = potential_new(&costs, POTENTIAL_FULLY_VECTORIZED);
    assert_missing(absent->speedup);
    assert_missing(absent->loops_to_80);
    assert_near(none->speedup, 1);
    assert_near(none->loops_to_80, 0);
}

UNIT_TEST(projects_only_the_chosen_loops) {
    g_autoptr(Run) run = made_run(1);
    add_loop(run, 60, 2);
    Row *chosen = add_loop(run, 20, 4);
    Costs costs = finished_costs(run);
    g_autoptr(Potential) potential = potential_new(&costs, POTENTIAL_FULLY_VECTORIZED);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    assert_near(potential_project(potential, keys), 1);
    g_hash_table_add(keys, chosen->key);
    assert_near(potential_project(potential, keys), 100.0 / 85);
}

static void add_loop_on_two_threads(Run *run, double first_s, double second_s) {
    Row *loop = made_loop(run, NULL, (first_s + second_s) / 2);
    row_add_thread_time(loop, 0, first_s);
    row_add_thread_time(loop, 1, second_s);
}

UNIT_TEST(balance_shares_serial_loops_and_gains_nothing_where_loops_cancel) {
    static const struct {
        double times[2][2], second_waits, speedup;
    } CASES[] = {{{{40, 0}, {60, 60}}, 40, 100.0 / 80}, {{{80, 20}, {20, 80}}, 0, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(2);
        made_thread(run, 100, 0);
        made_thread(run, 100, CASES[i].second_waits);
        for (int loop = 0; loop < 2; loop++)
            add_loop_on_two_threads(run, CASES[i].times[loop][0], CASES[i].times[loop][1]);
        Costs costs = finished_costs(run);
        g_autoptr(Potential) potential = potential_new(&costs, POTENTIAL_BALANCED);
        assert_near(potential->speedup, CASES[i].speedup);
    }
}

UNIT_TEST(curves_rise_to_the_total_and_stay_under_the_best_loop) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 100; round++) {
        g_autoptr(Run) run = made_run(1);
        int loops = g_rand_int_range(random, 1, 40);
        for (int i = 0; i < loops; i++)
            add_loop(run, g_rand_double_range(random, 0, 100.0 / loops), g_rand_double_range(random, 1, 16));
        Costs costs = finished_costs(run);
        g_autoptr(Potential) potential = potential_new(&costs, POTENTIAL_FULLY_VECTORIZED);
        double reached = 1;
        for (guint i = 0; i < potential->gains->len; i++) {
            g_assert_cmpint(reached - 1 < 0.8 * (potential->speedup - 1), ==, i < potential->loops_to_80);
            g_assert_cmpfloat(g_array_index(potential->gains, LoopGain, i).run_speedup, >=, reached);
            reached = g_array_index(potential->gains, LoopGain, i).run_speedup;
        }
        assert_near(reached, potential->speedup);
        g_assert_cmpfloat(reached, <=, 16);
    }
}

UNIT_TEST(a_loop_that_would_slow_down_counts_in_the_total_alone) {
    g_autoptr(Run) run = made_run(1);
    row_set(made_loop(run, NULL, 60), METRIC_SPEEDUP_FP_VECTORIZED, 2);
    row_set(made_loop(run, NULL, 40), METRIC_SPEEDUP_FP_VECTORIZED, 0.8);
    Costs costs = finished_costs(run);
    g_autoptr(Potential) potential = potential_new(&costs, POTENTIAL_FP_VECTORIZED);
    assert_near(potential->speedup, 1.25);
    g_assert_cmpuint(potential->gains->len, ==, 1);
}

UNIT_TEST(a_loop_saves_no_more_than_its_threads_spend_in_it) {
    g_autoptr(Run) run = made_run(2);
    made_thread(run, 100, 0);
    made_thread(run, 20, 0);
    Row *loop = made_loop(run, made_function(run, "solve", 100), 100.0 / 3);
    row_add_thread_time(loop, 0, 20);
    row_add_thread_time(loop, 1, 20);
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 4);
    Costs costs = finished_costs(run);
    for (costs.costing = COST_CAPPED; costs.costing <= COST_BY_THREADS; costs.costing++)
        assert_near(loop_gain(&costs, loop, POTENTIAL_FULLY_VECTORIZED).share, 0.15);
}

UNIT_TEST(loops_that_run_side_by_side_do_not_add_up) {
    g_autoptr(Run) run = made_run(2);
    Row *function = made_function(run, "solve", 100);
    for (guint thread = 0; thread < 2; thread++) {
        made_thread(run, 100, 0);
        Row *loop = made_loop(run, function, 50);
        row_add_thread_time(loop, thread, 100);
        row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 2);
    }
    Costs costs = finished_costs(run);
    costs.costing = COST_BY_THREADS;
    g_autoptr(Potential) potential = potential_new(&costs, POTENTIAL_FULLY_VECTORIZED);
    assert_near(potential->speedup, 2);
}
