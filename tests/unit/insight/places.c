#include "analysis/insight/icicle.h"
#include "analysis/insight/neighbours.h"
#include "made_runs.h"

static const cJSON *child_of(const cJSON *node, int index) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(node, "children"), index);
}

UNIT_TEST(icicle_pools_small_rows_until_zoomed) {
    g_autoptr(Run) run = made_run(1);
    made_loop(run, made_function(run, "solve", 90), 60);
    for (int i = 0; i < 100; i++)
        row_set(run_add_function(run, "libsmall.so", "tiny"), METRIC_COVERAGE, 0.1);
    finished_costs(run);
    g_autoptr(cJSON) whole = icicle_of_run(run, NULL), zoomed = icicle_of_run(run, "m:libsmall.so");
    const cJSON *root = cJSON_GetObjectItem(whole, "root");
    assert_near(json_get_number(child_of(child_of(child_of(root, 0), 0), 0), "time_s"), 60);
    assert_near(json_get_number(child_of(child_of(root, 1), 0), "count"), 100);
    assert_near(json_get_number(child_of(child_of(root, 1), 0), "coverage"), 10);
    g_assert_cmpstr(json_get_text(child_of(cJSON_GetObjectItem(zoomed, "root"), 99), "kind"), ==, "function");
    g_assert_cmpint(cJSON_GetArraySize(cJSON_GetObjectItem(zoomed, "path")), ==, 1);
    g_assert_null(icicle_of_run(run, "m:absent"));
}

UNIT_TEST(icicle_groups_a_flat_list_by_function_name) {
    g_autoptr(Run) run = made_run(1);
    made_loop(run, NULL, 10)->name = run_text(run, "spread");
    made_loop(run, NULL, 15)->name = run_text(run, "spread");
    finished_costs(run);
    g_autoptr(cJSON) view = icicle_of_run(run, NULL);
    const cJSON *group = child_of(child_of(cJSON_GetObjectItem(view, "root"), 0), 0);
    g_assert_cmpstr(json_get_text(group, "name"), ==, "spread");
    assert_near(json_get_number(group, "coverage"), 25);
    g_autoptr(cJSON) zoomed = icicle_of_run(run, json_get_text(group, "id"));
    assert_near(json_get_number(child_of(cJSON_GetObjectItem(zoomed, "root"), 0), "coverage"), 15);
}

UNIT_TEST(icicle_does_not_count_a_loop_without_a_function_twice) {
    g_autoptr(Run) run = made_run(1);
    made_function(run, "solve", 90);
    made_loop(run, NULL, 50);
    finished_costs(run);
    g_autoptr(cJSON) view = icicle_of_run(run, NULL);
    assert_near(json_get_number(child_of(cJSON_GetObjectItem(view, "root"), 0), "coverage"), 90);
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
