#include "import/oneview/chains.h"

#include "model/sample_run.h"
#include "model/stacks.h"
#include "unit.h"

static void add_chain(Chains *chains, const Row *row, double share, const char *nearest,
                      const char *outermost) {
    const guint sites[] = {chains_caller(chains, nearest, "app", "a.c", 3),
                           chains_caller(chains, outermost, "app", "a.c", 9)};
    g_autoptr(GArray) callers = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), sites, 2);
    chains_add(chains, row, share, callers);
}

/* Returns the value of the stacks that read `path`, with "?" for unknown callers and "L" for a loop. */
static double value_of(const Stacks *stacks, const char *path) {
    double sum = 0;
    for (guint i = 0; i < stacks->values->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (guint node = value_at(stacks, i)->node; node != ROOT_NODE; node = node_parent(stacks, node)) {
            const char *name = node_site(stacks, node)->loop ? "L" : node_routine(stacks, node)->name;
            g_string_prepend(g_string_prepend(text, text->len ? ";" : ""), name ? name : "?");
        }
        sum += g_str_equal(text->str, path) ? value_at(stacks, i)->value : 0;
    }
    return sum;
}

UNIT_TEST(chains_of_functions_and_loops_become_one_tree) {
    g_autoptr(Run) run = run_new();
    Row *solve = sample_function(run, "app", "solve", 80), *copy = sample_function(run, "libc", "copy", 20);
    Row *inner = sample_loop(run, solve, sample_loop(run, solve, NULL, 1, 0), 2, 40);
    g_autoptr(Chains) chains = chains_new(run);
    add_chain(chains, solve, 0.75, "step", "main");
    add_chain(chains, solve, 0.25, "check", "main");
    add_chain(chains, inner, 1, "step", "main");
    add_chain(chains, copy, 0.5, "pack", "send");
    chains_finish(chains);
    sample_finish(run);
    assert_near(value_of(run->call_stacks, "main;step;solve;L;L"), 40);
    assert_near(value_of(run->call_stacks, "main;step;solve"), 20);
    assert_near(value_of(run->call_stacks, "main;check;solve"), 20);
    assert_near(value_of(run->call_stacks, "?;send;pack;copy"), 10);
    assert_near(value_of(run->call_stacks, "?;copy"), 10);
}

UNIT_TEST(a_region_without_chains_stands_under_the_function_that_opened_it) {
    g_autoptr(Run) run = run_new();
    sample_function(run, "app", "flux._omp_fn.0", 90);
    Row *copy = sample_function(run, "libc", "copy", 10);
    g_autoptr(Chains) chains = chains_new(run);
    add_chain(chains, copy, 1, "pack", "main");
    chains_finish(chains);
    sample_finish(run);
    assert_near(value_of(run->call_stacks, "?;flux;flux._omp_fn.0"), 90);
}

UNIT_TEST(a_run_without_chains_has_no_stacks) {
    g_autoptr(Run) run = sample_run();
    chains_from_details(run);
    g_assert_null(run->call_stacks);
}
