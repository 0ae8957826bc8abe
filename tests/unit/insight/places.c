#include "analysis/insight/icicle.h"
#include "analysis/insight/standing.h"
#include "made_runs.h"

UNIT_TEST(icicle_pools_small_rows_until_zoomed) {
    g_autoptr(Run) run = made_run(1);
    made_loop(run, made_function(run, "solve", 90), 60);
    for (int i = 0; i < 100; i++)
        row_set(run_add_function(run, "libsmall.so", "tiny"), METRIC_COVERAGE, 0.1);
    finished_costs(run);
    g_autoptr(Icicle) whole = icicle_new(run, NULL), zoomed = icicle_new(run, "m:libsmall.so");
    const IcicleNode *app = whole->focus->first_child, *pool = app->next->first_child;
    assert_near(app->first_child->first_child->coverage, 60);
    g_assert_cmpuint(pool->pooled, ==, 100);
    assert_near(pool->coverage, 10);
    g_assert_cmpstr(zoomed->focus->first_child->kind, ==, "function");
    g_assert_cmpstr(zoomed->focus->parent->kind, ==, "run");
    g_assert_null(icicle_new(run, "m:absent"));
}

UNIT_TEST(icicle_groups_a_flat_list_by_function_name) {
    g_autoptr(Run) run = made_run(1);
    made_loop(run, NULL, 10)->name = run_text(run, "spread");
    made_loop(run, NULL, 15)->name = run_text(run, "spread");
    finished_costs(run);
    g_autoptr(Icicle) whole = icicle_new(run, NULL);
    const IcicleNode *group = whole->focus->first_child->first_child;
    g_assert_cmpstr(group->name, ==, "spread");
    assert_near(group->coverage, 25);
    g_autoptr(Icicle) zoomed = icicle_new(run, group->id);
    assert_near(zoomed->focus->first_child->coverage, 15);
}

UNIT_TEST(icicle_does_not_count_a_loop_without_a_function_twice) {
    g_autoptr(Run) run = made_run(1);
    made_function(run, "solve", 90);
    made_loop(run, NULL, 50);
    finished_costs(run);
    g_autoptr(Icicle) icicle = icicle_new(run, NULL);
    assert_near(icicle->focus->first_child->coverage, 90);
}

UNIT_TEST(icicle_nodes_have_the_categories_that_colour_them) {
    g_autoptr(Run) run = made_run(1);
    made_function(run, "solve", 60);
    sample_function(run, "[kernel.kallsyms]", "clear_page", 40);
    finished_costs(run);
    g_autoptr(Icicle) icicle = icicle_new(run, NULL);
    g_assert_cmpstr(icicle->focus->first_child->category, ==, CATEGORY_APPLICATION);
    g_assert_cmpstr(icicle->focus->first_child->next->category, ==, CATEGORY_SYSTEM);
}

UNIT_TEST(next_by_heat_visits_every_row_once_despite_ties) {
    static const double COVERAGES[] = {5, 30, 5, MISSING, 5, 0};
    g_autoptr(Run) run = made_run(1);
    for (size_t i = 0; i < G_N_ELEMENTS(COVERAGES); i++)
        made_function(run, "f", COVERAGES[i]);
    const Row *before = NULL;
    guint visited = 0;
    for (const Row *row = run_function(run, 1); row; row = heat_rank(run, row).colder) {
        g_assert_cmpuint(heat_rank(run, row).rank, ==, ++visited);
        g_assert_true(heat_rank(run, row).hotter == before);
        before = row;
    }
    g_assert_cmpuint(visited, ==, G_N_ELEMENTS(COVERAGES));
}

UNIT_TEST(a_nest_that_is_cut_short_keeps_the_way_to_the_row) {
    g_autoptr(Run) run = made_run(1);
    Row *function = made_function(run, "solve", 90);
    Row *outer = made_loop(run, function, 1), *inner = made_loop(run, function, 2);
    inner->parent = outer;
    const Row *hot = made_loop(run, function, 50);
    made_loop(run, function, 20);
    made_loop(run, made_function(run, "other", 10), 10);
    finished_costs(run);
    g_autoptr(GArray) whole = nest_around(run, inner, 100), cut = nest_around(run, inner, 2);
    g_assert_cmpuint(whole->len, ==, 5);
    g_assert_cmpuint(cut->len, ==, 4);
    g_assert_true(g_array_index(cut, NestEntry, 1).row == hot);
    g_assert_true(g_array_index(cut, NestEntry, 3).row == inner);
    g_assert_cmpuint(g_array_index(cut, NestEntry, 3).depth, ==, 2);
}
