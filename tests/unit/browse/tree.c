#include "analysis/browse/tree.h"

#include "analysis/browse/modules.h"
#include "model/sample_run.h"
#include "unit.h"

/* A line is a dot per level, then a function's name or a loop's number. */
static void assert_tree(const Run *run, TreeQuery query, const char *wanted) {
    if (query.order.field == BY_HEAT)
        query.order.descending = TRUE;
    query.lines_needed = G_MAXUINT;
    g_autoptr(Tree) tree = tree_flatten(run, &query);
    g_autoptr(GString) shown = g_string_new("");
    for (guint i = 0; i < tree->lines->len; i++) {
        const TreeLine *line = &g_array_index(tree->lines, TreeLine, i);
        g_string_append_printf(shown, "%s%.*s", i ? " " : "", (int)line->depth, ".....");
        if (line->row->kind == ROW_LOOP)
            g_string_append_printf(shown, "%d", (int)line->row->number);
        else
            g_string_append(shown, line->row == tree->group ? "GROUP" : line->row->name);
    }
    g_assert_cmpstr(shown->str, ==, wanted);
}

static Run *finished_sample(void) {
    Run *run = sample_run();
    sample_finish(run);
    return run;
}

UNIT_TEST(opens_what_is_asked) {
    g_autoptr(Run) run = finished_sample();
    g_autofree char *all_but_one = g_strconcat("all,-", run_loop(run, 0)->key, NULL);
    assert_tree(run, (TreeQuery){0}, "solve barrier setup");
    assert_tree(run, (TreeQuery){.open = run_function(run, 0)->key}, "solve barrier setup .5");
    assert_tree(run, (TreeQuery){.open = "all"}, "solve .1 ..2 ...3 .4 barrier setup .5");
    assert_tree(run, (TreeQuery){.open = "hot"}, "solve .1 ..2 ...3 .4 barrier setup");
    assert_tree(run, (TreeQuery){.open = all_but_one}, "solve .1 .4 barrier setup .5");
    assert_tree(run, (TreeQuery){.reveal = run_loop(run, 1)->key}, "solve .1 ..2 .4 barrier setup");
}

UNIT_TEST(the_hot_path_ends_above_idle_loops) {
    g_autoptr(Run) run = sample_run();
    sample_loop(run, run_function(run, 1), run_loop(run, 2), 9, 0);
    sample_finish(run);
    assert_tree(run, (TreeQuery){.open = "hot"}, "solve .1 ..2 ...3 .4 barrier setup");
}

UNIT_TEST(search_reaches_collapsed_loops) {
    g_autoptr(Run) run = finished_sample();
    assert_tree(run, (TreeQuery){.filter.search = "SOLVE.C:12"}, "solve .1 ..2 ...3");
    assert_tree(run, (TreeQuery){.filter.search = "loop 5"}, "setup .5");
    assert_tree(run, (TreeQuery){.filter.search = "setup"}, "setup");
    assert_tree(run, (TreeQuery){.filter.search = "setup", .open = "all"}, "setup .5");
}

UNIT_TEST(sorts_among_siblings_with_missing_values_last) {
    g_autoptr(Run) run = finished_sample();
    row_set(run_loop(run, 3), METRIC_GFLOPS, 2);
    row_set(run_function(run, 2), METRIC_GFLOPS, 1);
    for (gboolean descending = FALSE; descending <= TRUE; descending++)
        assert_tree(run, (TreeQuery){.order = {BY_METRIC, METRIC_GFLOPS, descending}, .open = "all"},
                    "barrier setup .5 solve .4 .1 ..2 ...3");
    assert_tree(run, (TreeQuery){.order = {BY_NAME, METRIC_NONE, TRUE}}, "solve setup barrier");
}

UNIT_TEST(filters_by_module_and_coverage) {
    g_autoptr(Run) run = finished_sample();
    assert_tree(run, (TreeQuery){.filter.module = "libomp"}, "barrier");
    assert_tree(run, (TreeQuery){.filter.min_coverage = 20, .open = "all"}, "solve .1 ..2 ...3 barrier");
}

UNIT_TEST(loops_without_a_function_stand_under_one_heading) {
    g_autoptr(Run) run = sample_run();
    sample_loop(run, NULL, NULL, 9, 20);
    sample_finish(run);
    assert_tree(run, (TreeQuery){.open = TREE_GROUP_KEY}, "solve barrier GROUP .9 setup");
    assert_tree(run, (TreeQuery){.filter.module = "libomp"}, "barrier");
}

UNIT_TEST(modules_sum_shares_not_rounded_times) {
    g_autoptr(Run) run = sample_run();
    row_set(run_function(run, 0), METRIC_TIME, 0);
    sample_finish(run);
    g_autoptr(GArray) modules = sum_modules(run);
    const ModuleTotal *first = &g_array_index(modules, ModuleTotal, 0);
    g_assert_cmpstr(first->name, ==, "app");
    assert_near(first->coverage, 70);
    assert_near(first->time_s, 7);
    g_assert_cmpuint(first->loops, ==, 5);
}
