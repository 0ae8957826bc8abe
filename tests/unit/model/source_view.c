#include "model/source_view.h"

#include "model/finish.h"
#include "unit.h"

/* Returns the view of a run in which a loop of `solve` uses a header's loop, on the same line. With
 * `is_contradicted`, its rows say that the header's loop is the outer one. */
static Run *view_of_borrowed_loop(gboolean is_contradicted) {
    g_autoptr(Run) run = run_new();
    Row *function = run_add_function(run, "app", "solve");
    Row *own = run_add_loop(run, function, NULL, 1), *borrowed = run_add_loop(run, function, NULL, 2);
    row_set(function, METRIC_COVERAGE, 100);
    own->nesting = borrowed->nesting = NESTING_KNOWN;
    own->parent = is_contradicted ? borrowed : NULL;

    Stacks *stacks = run_begin_stacks(run, STACKS_SOURCE);
    guint solve = stacks_routine(stacks, (Routine){"app", "solve", "a.cc", 1});
    guint fill = stacks_routine(stacks, (Routine){"app", "fill", "algorithm", 1, .is_borrowed = TRUE});
    const CallSite sites[] = {{solve, "a.cc", 5, function->id},
                              {solve, "a.cc", 4, .loop = own->id},
                              {fill, "algorithm", 9, .is_inlined = TRUE},
                              {fill, "a.cc", 5, .loop = borrowed->id}};
    guint node = ROOT_NODE;
    for (size_t i = 0; i < G_N_ELEMENTS(sites); i++)
        node = stacks_node(stacks, node, stacks_site(stacks, sites[i]));
    stacks_add_at(stacks, node, NO_THREAD, 1);
    g_assert_true(run_finish(run, NULL));
    return source_view_new(run, stacks, SOURCE_OWN);
}

UNIT_TEST(a_borrowed_loop_lies_in_the_loop_that_uses_it) {
    g_autoptr(Run) view = view_of_borrowed_loop(FALSE);
    g_assert_true(run_loop(view, 1)->parent == run_loop(view, 0));
    g_assert_cmpstr(run_loop(view, 1)->function->name, ==, "solve");
}

UNIT_TEST(stacks_that_contradict_the_rows_make_no_circle_of_loops) {
    g_autoptr(Run) view = view_of_borrowed_loop(TRUE);
    g_assert_true(run_loop(view, 0)->parent == run_loop(view, 1));
    g_assert_null(run_loop(view, 1)->parent);
}
