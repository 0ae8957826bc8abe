#include <string.h>

#include "analysis/compare/inlining.h"
#include "compare/compared.h"
#include "model/sample_run.h"
#include "unit.h"

static Region region_of(Run *run, const char *lines) {
    char *dash;
    int first = (int)g_ascii_strtoll(lines, &dash, 10);
    return (Region){run_text(run, "a.c"), first, (int)g_ascii_strtoll(dash + 1, NULL, 10)};
}

/* Words between spaces: a function's name; "~5-9" for some of its lines; "10-12=3" for an innermost loop of 3
 * s in the last function;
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
        } else if (**word == '~') {
            row_add_region(function, region_of(run, *word + 1));
        } else if (!strchr(*word, '=')) {
            function = sample_function(run, "app", *word, 30);
        } else {
            Row *loop = sample_loop(run, function, parent, run->loops->len,
                                    g_ascii_strtod(strchr(*word, '=') + 1, NULL));
            row_add_region(loop, region_of(run, *word + (**word == '[')));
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

UNIT_TEST(an_unrolled_loop_is_not_said_to_save_its_time) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison =
        compare_runs(options, NULL, loops_of("f [10-30=2 15-16=20 ] [40-60=1 45-46=10 ] 70-80=9"),
                     loops_of("f 10-30=27 40-60=12 70-80=5"), NULL);
    g_assert_true(comparison_find_inlining(comparison, NULL, NULL, NULL));
    g_autofree char *sentence = sentence_of(comparison);
    assert_contains(sentence, "15-16 seems unrolled into ");
    assert_contains(sentence, "10-30; together they change by +5 s.");
    assert_contains(sentence, "70-80 (−4 s)");
    g_assert_null(strstr(sentence, "45-46"));
}

UNIT_TEST(inlined_loops_pair_across_functions) {
    assert_loops("leaf 50-55=4", "a 50-55=1 b 51-55=2", "4|3");
}

UNIT_TEST(a_loop_without_function_and_module_pairs_by_its_lines) {
    Run *nameless = run_new();
    nameless->profiled_s = 100;
    row_add_region(sample_loop(nameless, NULL, NULL, 7, 1), region_of(nameless, "10-12"));
    sample_finish(nameless);
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison = compare_runs(options, NULL, nameless, loops_of("f 10-12=2"), NULL);
    assert_figures(comparison, "1|2");
    g_assert_cmpstr(comparison->pairing->rows[0].name, ==, "f");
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

UNIT_TEST(copies_that_an_edit_made_pair_with_nothing) {
    assert_loops("f 10-19=1 30-32=2 60-66=3 70-85=4 90-99=1",
                 "f 10-19=5 30-32=6 60-62=7 90-96=8 100-115=9 120-129=2",
                 "-|6, -|7, 1|2, 1|5, 2|-, 3|8, 4|9");
    assert_loops("f 10-12=1 20-27=2", "f 110-112=3 120-127=4 130-132=5 140-147=6",
                 "-|3, -|4, -|5, -|6, 1|-, 2|-");
}

UNIT_TEST(a_look_alike_without_an_edit_casts_no_doubt) {
    assert_loops("f 10-12=1 30-32=2 40-42=3", "f 110-112=4 120-122=5 130-132=6 140-142=7",
                 "-|5, 1|4, 2|6, 3|7");
}

UNIT_TEST(loops_on_the_same_lines_get_different_labels) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison =
        compare_runs(options, NULL, loops_of("f [9-9=1 9-9=2 ]"), loops_of("f [9-9=5 9-9=9 ]"), NULL);
    g_autofree char *sentence = sentence_of(comparison);
    assert_contains(sentence, "f, a.c:9 (loop 1) (+7 s) and f, a.c:9 (loop 0) (+4 s)");
}

UNIT_TEST(a_function_reaches_to_the_last_of_its_lines) {
    assert_loops("f ~5-5 ~9-40 10-12=1 20-22=2 30-35=3", "f ~5-5 ~9-50 20-22=4 30-32=5 40-45=6",
                 "1|4, 2|5, 3|6");
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison = compare_runs(options, NULL, loops_of("leaf ~45-48 ~50-60 50-55=1"),
                                                    loops_of("caller ~5-5 ~50-60 50-55=2"), NULL);
    g_assert_cmpstr(comparison->pairing->rows[0].name, ==, "leaf");
}
