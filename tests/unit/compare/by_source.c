#include <string.h>

#include "analysis/compare/answer.h"
#include "analysis/compare/by_source.h"
#include "analysis/compare/charts.h"
#include "base/error.h"
#include "compare/compared.h"
#include "model/sample_run.h"
#include "unit.h"

static Run *new_run(const char *kind) {
    Run *run = run_new();
    run->name = "run";
    run_begin_stacks(run, kind);
    return run;
}

/* Stacks between commas: "main solve +flux=3" gives 3 s to flux, inlined into solve. */
static Run *stacks_of(const char *kind, const char *text) {
    Run *run = new_run(kind);
    Stacks *stacks = run->call_stacks;
    g_auto(GStrv) lines = g_strsplit(text, ", ", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit_set(*line, " =", -1);
        guint node = ROOT_NODE;
        for (char **word = words; word[1]; word++) {
            guint routine = stacks_routine(stacks, (Routine){"app", *word + (**word == '+')});
            node = stacks_node(stacks, node,
                               stacks_site(stacks, (CallSite){routine, .is_inlined = **word == '+'}));
        }
        stacks_add_at(stacks, node, NO_THREAD, g_ascii_strtod(strchr(*line, '=') + 1, NULL));
    }
    sample_finish(run);
    return run;
}

/* A function `f` that starts at `first_line`, compiled into `symbol`. Its lines lie between bars. One with
 * "@3" at its end starts a loop of 3 s, within the last loop that has less space before it. The loop has two
 * lines, and one more for each "+" after the time. */
static Run *source_of(const char *symbol, int first_line, const char *text) {
    Run *run = new_run(STACKS_SOURCE);
    run->profiled_s = run->call_stacks->whole = 100;
    Stacks *stacks = run->call_stacks;
    Row *function = sample_function(run, "app", symbol, 100), *loops[4] = {NULL};
    guint routine = stacks_routine(stacks, (Routine){"app", "f", "a.c", first_line});
    guint nodes[5] = {stacks_node(stacks, ROOT_NODE, stacks_site(stacks, (CallSite){routine}))};
    g_auto(GStrv) lines = g_strsplit(text, "|", -1);
    for (int i = 0; lines[i]; i++) {
        char *mark = strchr(lines[i], '@');
        if (!mark)
            continue;
        *mark = '\0';
        gsize depth = strspn(lines[i], " ");
        char *more;
        double seconds = g_ascii_strtod(mark + 1, &more);
        loops[depth] = sample_loop(run, function, depth ? loops[depth - 1] : NULL, i, seconds);
        row_add_region(loops[depth], (Region){"a.c", first_line + i, first_line + i + 1 + (int)strlen(more)});
        nodes[depth + 1] = stacks_node(stacks, nodes[depth],
                                       stacks_site(stacks, (CallSite){routine, .loop = loops[depth]->id}));
        stacks_add_at(stacks, nodes[depth + 1], NO_THREAD, seconds);
    }
    g_autofree char *plain = g_strjoinv("\n", lines);
    stacks_set_text(stacks, routine, first_line, plain);
    sample_finish(run);
    return run;
}

static Comparison *compare_two(CompareOptions options, Run *before, Run *after, GError **error) {
    g_autoptr(Comparison) comparison = comparison_new(&options);
    comparison_add_run(comparison, before, NULL, FALSE);
    comparison_add_run(comparison, after, NULL, FALSE);
    run_unref(before);
    run_unref(after);
    gboolean done = comparison_choose_functions(comparison, NULL, NULL, error) &&
                    comparison_compute(comparison, NULL, NULL, error);
    return done ? g_steal_pointer(&comparison) : NULL;
}

static CompareOptions options_of(Functions functions, gboolean total) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.functions = functions;
    options.total = total;
    return options;
}

static void assert_functions(CompareOptions options, const char *kind, const char *wanted) {
    g_autoptr(Comparison) comparison =
        compare_two(options, stacks_of(STACKS_SOURCE, "main solve=1, main solve flux=4"),
                    stacks_of(kind, "main solve=2, main solve +flux=5"), NULL);
    assert_figures(comparison, wanted);
}

UNIT_TEST(inlining_makes_no_source_function_new_or_gone) {
    assert_functions(options_of(FUNCTIONS_AUTO, FALSE), STACKS_SOURCE, "0|0, 1|2, 4|5");
    assert_functions(options_of(FUNCTIONS_SYMBOLS, FALSE), STACKS_SOURCE, "1|7, 4|-");
}

UNIT_TEST(symbols_are_compared_unless_every_run_sees_through_inlining) {
    assert_functions(options_of(FUNCTIONS_AUTO, FALSE), STACKS_SYMBOLS, "1|7, 4|-");
    g_autoptr(GError) error = NULL;
    g_assert_null(compare_two(options_of(FUNCTIONS_SOURCE, FALSE), stacks_of(STACKS_SOURCE, "f=1"),
                              run_of("f: 1"), &error));
    assert_contains(error->message, "no call stacks");
}

UNIT_TEST(total_times_include_callees_and_are_never_added) {
    g_autoptr(Comparison) comparison = compare_two(
        options_of(FUNCTIONS_AUTO, TRUE), stacks_of(STACKS_SOURCE, "main a copy=1, main b copy=4"),
        stacks_of(STACKS_SOURCE, "main a copy=3, main b copy=4"), NULL);
    assert_figures(comparison, "1|3, 4|4, 5|7, 5|7");
    g_assert_false(comparison_adds_up(comparison));
    g_assert_null(comparison_waterfall(comparison));
    g_autoptr(Sentence) sentence = comparison_sentence(comparison);
    assert_contains(sentence->text->str, "Counting callees, it loses time in a (+2 s).");

    g_autoptr(GError) error = NULL;
    g_assert_null(compare_two(options_of(FUNCTIONS_AUTO, TRUE), stacks_of(STACKS_SOURCE, "f=1"),
                              stacks_of(STACKS_INLINING, "f=1"), &error));
    assert_contains(error->message, "no callers");
}

UNIT_TEST(members_that_call_one_another_count_once) {
    g_autoptr(Comparison) comparison =
        compare_two(options_of(FUNCTIONS_AUTO, TRUE),
                    stacks_of(STACKS_SOURCE, "main=1, main MPI_Allreduce MPI_Wait=2, main MPI_Wait=1"),
                    stacks_of(STACKS_SOURCE, "main=1, main MPI_Wait MPI_Test MPI_Wait=5"), NULL);
    assert_figures(comparison, "3|5, 4|6");
}

/* `f` takes 1 s. If `callee` is given, that takes 2 s, inlined at the second line. */
static Run *caller_of(const char *text, const char *callee) {
    Run *run = new_run(STACKS_SOURCE);
    Stacks *stacks = run->call_stacks;
    guint routine = stacks_routine(stacks, (Routine){"app", "f", "a.c", 10});
    stacks_set_text(stacks, routine, 10, text);
    guint node = stacks_node(stacks, ROOT_NODE, stacks_site(stacks, (CallSite){routine, "a.c", 11}));
    stacks_add_at(stacks, node, NO_THREAD, 1);
    if (callee) {
        CallSite site = {stacks_routine(stacks, (Routine){"app", callee}), .is_inlined = TRUE};
        stacks_add_at(stacks, stacks_node(stacks, node, stacks_site(stacks, site)), NO_THREAD, 2);
    }
    sample_finish(run);
    return run;
}

UNIT_TEST(an_inlined_function_without_samples_is_gone_only_if_its_call_is) {
    CompareOptions options = options_of(FUNCTIONS_AUTO, FALSE);
    g_autoptr(Comparison) kept =
        compare_two(options, caller_of("f\nat(i)", "at"), caller_of("f\nnew\n  at(i)", NULL), NULL);
    assert_figures(kept, "1|1, 2|0");
    g_autoptr(Comparison) removed =
        compare_two(options, caller_of("f\nat(i)", "at"), caller_of("f\nx[i]", NULL), NULL);
    assert_figures(removed, "1|1, 2|-");
}

static void assert_loops(const char *before, const char *after, const char *wanted) {
    CompareOptions options = options_of(FUNCTIONS_AUTO, FALSE);
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison =
        compare_two(options, source_of("f", 10, before), source_of("main", 13, after), NULL);
    assert_figures(comparison, wanted);
}

UNIT_TEST(a_loop_is_known_by_its_text_wherever_it_moved) {
    assert_loops("f|for i@1|a||for i@2|b", "f|for i@3|a||for i@4|b", "1|3, 2|4");
    assert_loops("f|for i@1|a|x|for i@2|b", "f|for i@5|new|y|for i@3|a|x|for  i@4|b", "-|5, 1|3, 2|4");
    assert_loops("f|for i@1|a|x|for j@2|b", "f|x|for j@4|b", "1|-, 2|4");
    assert_loops("f|for i@1|a|for j@2|b|c|end", "f|for j@4|b|c|for i@3|a|end", "1|3, 2|4");
}

UNIT_TEST(a_loop_without_samples_lends_its_place_to_no_other) {
    assert_loops("f|for i@1|a|for j|b", "f|for i|a|for j@2|b", "-|2, 1|-");
}

/* `f` has a loop of 1 s, which calls `g` for 5 s and a library for 2. */
static Run *loop_calling(gboolean is_inlined) {
    Run *run = new_run(STACKS_SOURCE);
    run->profiled_s = run->call_stacks->whole = 8;
    Stacks *stacks = run->call_stacks;
    Row *loop = sample_loop(run, sample_function(run, "app", "f", 75), NULL, 1, 10);
    row_add_region(loop, (Region){"a.c", 11, 12});
    guint f = stacks_routine(stacks, (Routine){"app", "f", "a.c", 10});
    guint node = stacks_node(stacks, ROOT_NODE, stacks_site(stacks, (CallSite){f}));
    node = stacks_node(stacks, node, stacks_site(stacks, (CallSite){f, .loop = loop->id}));
    CallSite own = {stacks_routine(stacks, (Routine){"app", "g"}), .is_inlined = is_inlined},
             library = {stacks_routine(stacks, (Routine){"libm.so.6", "exp"})};
    stacks_add_at(stacks, node, NO_THREAD, 1);
    stacks_add_at(stacks, stacks_node(stacks, node, stacks_site(stacks, own)), NO_THREAD, 5);
    stacks_add_at(stacks, stacks_node(stacks, node, stacks_site(stacks, library)), NO_THREAD, 2);
    sample_finish(run);
    return run;
}

UNIT_TEST(a_loop_has_the_time_of_its_own_callees_inlined_or_not) {
    CompareOptions options = options_of(FUNCTIONS_AUTO, FALSE);
    options.by = COMPARE_LOOPS;
    g_autoptr(Comparison) comparison = compare_two(options, loop_calling(TRUE), loop_calling(FALSE), NULL);
    assert_figures(comparison, "6|6");
}

UNIT_TEST(loops_that_were_merged_or_split_are_one_row) {
    assert_loops("f|for i@1|a|x|for i@2|b|y", "f|for i@2+|a|b|x|y", "3|2");
    assert_loops("f|for i@2+|a|b|x|y", "f|for i@1|a|x|for i@2|b|y", "2|3");
    assert_loops("f|for i@1|a|x|for i@2|b|y", "f|x|for both@2+|a|b|y", "3|2");
    assert_loops("f|for i@1|a|x|for i@2|b|y", "f|for i@3|a|x|b|y", "1|3, 2|-");
}

/* Some compilers give a loop no instruction on its heading's line. */
UNIT_TEST(a_loop_that_gained_a_first_statement_still_pairs) {
    assert_loops("f|do|a@1|b|end", "f|do|new@2+|a|b|end", "1|2");
    assert_loops("f|do|old@2+|a|b|end", "f|do|a@1|b|end", "2|1");
}

UNIT_TEST(a_loop_whose_heading_was_edited_still_pairs) {
    assert_loops("f|for i@1|a|for j@2|b", "f|for i by 4@3|a|for j@4|b", "1|3, 2|4");
    assert_loops("f|for i@1| for j@8|a", "f|for j@2| for i@3|a", "1|2, 8|3");
    assert_loops("f|for i@1| for j@8|a", "f|for block@5| for i@2|  for j@3|a", "-|5, 1|2, 8|3");
}
