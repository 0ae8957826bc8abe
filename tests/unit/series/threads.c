#include "../insight/made_runs.h"
#include "analysis/threads/heat.h"

static void add_thread(Run *run, const char *node, int rank, double time_s, double waiting_percent) {
    made_thread(run, time_s, waiting_percent);
    Thread *thread = run_thread(run, run->thread_list->len - 1);
    thread->node = run_text(run, node);
    thread->rank = rank;
}

/* Rank 1 comes first, and has a helper. Its thread 1 works twice as long as the other workers. */
static Run *two_ranks(void) {
    Run *run = made_run(5);
    add_thread(run, "node10", 1, 100, 50);
    add_thread(run, "node10", 1, 100, 0);
    add_thread(run, "node10", 1, 0.5, 100);
    add_thread(run, "node9", 0, 100, 50);
    add_thread(run, "node9", 0, 100, 50);
    Row *solve = made_function(run, "solve", 40), *setup = made_function(run, "setup", 12.5);
    for (guint thread = 0; thread < 5; thread++)
        row_add_thread_time(solve, thread, thread == 2 ? 0.1 : 40);
    row_add_thread_time(setup, 1, 50);
    sample_finish(run);
    return run;
}

UNIT_TEST(the_straggler_is_told_by_work_not_by_time) {
    g_autoptr(Run) run = two_ranks();
    g_autoptr(ThreadGroups) groups = thread_groups_new(run, GROUP_BY_THREAD);
    g_autofree char *name = thread_group_name(groups, groups->busiest);
    g_assert_cmpstr(name, ==, "rank 1, thread 1");
    g_assert_true(thread_groups_have_straggler(groups));
    g_assert_cmpuint(groups->working_groups, ==, 4);
    assert_near(groups->mean_working_s, 62.5);

    g_autoptr(GArray) rows = heat_rows(groups, ROW_FUNCTION);
    g_assert_cmpstr(g_array_index(rows, HeatRow, 0).row->name, ==, "setup");
    assert_near(heat_cause(rows)->excess_s, 37.5);
    assert_near(g_array_index(rows, HeatRow, 1).mean_s, 40);
}

UNIT_TEST(a_node_has_the_means_of_its_workers) {
    g_autoptr(Run) run = two_ranks();
    g_autoptr(ThreadGroups) groups = thread_groups_new(run, GROUP_BY_NODE);
    const ThreadGroup *second = thread_group(groups, 1);
    g_assert_cmpstr(second->first->node, ==, "node10");
    g_assert_cmpuint(second->threads, ==, 3);
    assert_near(second->time_s, 100);
    assert_near(group_working_s(second), 75);
    assert_near(categories_percent(second->categories, CATEGORY_OPENMP), 25);
    g_autofree double *times = heat_times(groups, run_function(run, 1));
    assert_near(times[0], 0);
    assert_near(times[1], 25);
}

UNIT_TEST(even_threads_and_no_threads_have_no_straggler) {
    for (guint count = 0; count < 3; count++) {
        g_autoptr(Run) run = made_run(2);
        made_function(run, "solve", 100);
        for (guint i = 0; i < count; i++)
            made_thread(run, 100 - i, 0);
        sample_finish(run);
        g_autoptr(ThreadGroups) groups = thread_groups_new(run, GROUP_BY_THREAD);
        g_assert_cmpuint(groups->groups->len, ==, count);
        g_assert_false(thread_groups_have_straggler(groups));
    }
}
