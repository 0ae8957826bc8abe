#include <string.h>

#include "compare/compared.h"
#include "model/sample_run.h"
#include "unit.h"

/* Words between spaces: a function's name; "10-12=3" for an innermost loop of 3 s in the last function;
 * "[10-20=1" for an outer loop, which "]" ends. */
static Run *loops_of(const char *text) {
    Run *run = run_new();
    run->name = "run";
    run->profiled_s = 100;
    Row *function = NULL, *parent = NULL;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (**word == ']') {
            parent = parent ? parent->parent : NULL;
        } else if (!strchr(*word, '=')) {
            function = sample_function(run, "app", *word, 30);
        } else {
            g_auto(GStrv) parts = g_strsplit_set(*word + (**word == '['), "-=", 3);
            Row *loop = sample_loop(run, function, parent, run->loops->len, g_ascii_strtod(parts[2], NULL));
            row_add_region(loop, (Region){run_text(run, "a.c"), (int)g_ascii_strtoll(parts[0], NULL, 10),
                                          (int)g_ascii_strtoll(parts[1], NULL, 10)});
            parent = **word == '[' ? loop : parent;
        }
    }
    sample_finish(run);
    return run;
}

static void assert_loops(const char *before, const char *after, const char *wanted) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison = compare_runs(options, NULL, loops_of(before), loops_of(after), NULL);
    assert_figures(comparison, wanted);
}

UNIT_TEST(versions_and_shifted_ends_pair) {
    assert_loops("f 10-14=5", "f.isra.0 9-14=1 10-14=2 10-14=3", "5|6");
    assert_loops("f 10-10=1", "f 11-11=2", "1|2");
    assert_loops("f [8-14=1 10-14=2 ]", "f [7-15=3 11-14=4 ]", "1|3, 2|4");
}

UNIT_TEST(neighbours_and_nests_stay_apart) {
    assert_loops("f 10-11=1 12-13=2", "f 10-11=3 12-13=4", "1|3, 2|4");
    assert_loops("f [10-14=1 [11-14=2 12-14=3 ] ]", "f [10-14=4 [11-14=5 12-14=6 ] ]", "1|4, 2|5, 3|6");
    assert_loops("f 10-11=1 20-21=2", "f 20-21=3 40-48=4", "-|4, 1|-, 2|3");
}

UNIT_TEST(inlined_loops_pair_across_functions) {
    assert_loops("leaf 50-55=4", "a 50-55=1 b 51-55=2", "4|3");
}

UNIT_TEST(template_instances_keep_their_own_loops) {
    assert_loops("f<int>() 5-9=1 f<long>() 5-9=2", "f<int>() 5-9=3 f<long>() 5-9=4", "1|3, 2|4");
    assert_loops("f<int>() 5-9=1", "f<long>() 5-9=2", "-|2, 1|-");
}

UNIT_TEST(an_edit_does_not_pair_a_loop_with_the_one_now_on_its_lines) {
    assert_loops("f 10-12=1 20-22=2 30-35=3", "f 20-22=4 30-32=5 40-45=6", "1|4, 2|5, 3|6");
    assert_loops("f [8-14=1 10-10=2 12-12=3 ]", "f [10-16=4 12-12=5 14-14=6 ]", "1|4, 2|5, 3|6");
}

UNIT_TEST(a_loop_added_by_an_edit_is_new) {
    assert_loops("f 10-12=1 20-27=2 30-31=3 40-44=4", "f 110-112=5 114-114=6 121-128=7 131-132=8 141-145=9",
                 "-|6, 1|5, 2|7, 3|8, 4|9");
}

UNIT_TEST(a_rewritten_nest_is_known_by_its_inner_loop) {
    assert_loops("f [10-20=1 15-16=2 ]", "f [2-90=3 15-16=4 ]", "1|3, 2|4");
}
