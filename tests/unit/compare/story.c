#include "analysis/compare/inlining.h"
#include "analysis/compare/setup.h"
#include "compare/compared.h"
#include "model/sample_run.h"
#include "unit.h"

/* Four threads share 32 s of `solve`, and the first also runs `setup`. */
static Run *threaded_run(const char *name, double setup_s) {
    Run *run = run_new();
    run->name = name;
    run->profiled_s = 8 + setup_s;
    Row *solve = sample_function(run, "app", "solve", 100 * 32 / (32 + setup_s));
    row_add_thread_time(sample_function(run, "app", "setup", 100 * setup_s / (32 + setup_s)), 0, setup_s);
    for (guint thread = 0; thread < 4; thread++) {
        run_add_thread(run, NULL, NULL, "t")->time_s = thread ? 8 : run->profiled_s;
        row_add_thread_time(solve, thread, 8);
    }
    sample_finish(run);
    return run;
}

static char *sentence_on(Basis basis) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.basis = basis;
    g_autoptr(Comparison) comparison =
        compare_runs(options, NULL, threaded_run("A", 2), threaded_run("B", 8), NULL);
    return sentence_of(comparison);
}

UNIT_TEST(serial_work_is_blamed_on_the_longest_thread) {
    g_autofree char *automatic = sentence_on(BASIS_AUTO);
    g_autofree char *share = sentence_on(BASIS_SHARE);
    g_assert_cmpstr(automatic, ==, "B takes 16 s, 60% longer than A (10 s). It loses time in setup (+6 s).");
    assert_contains(share, "It loses time in solve (+3.39 s)");
    assert_contains(share, "But on the longest thread, setup changes by +6 s.");
}

static Run *own_rows(const Selection *selection, gpointer data G_GNUC_UNUSED, guint position,
                     GError **error G_GNUC_UNUSED) {
    return run_ref(comparison_run(selection->comparison, position));
}

UNIT_TEST(an_inlined_function_is_not_blamed) {
    Run *inlined = run_of("caller ~a.c:10-20: 6; other: 6");
    row_add_region(run_function(inlined, 0), (Region){run_text(inlined, "a.c"), 101, 118});
    g_autoptr(Comparison) comparison =
        compare_runs(DEFAULT_COMPARE_OPTIONS, NULL,
                     run_of("caller ~a.c:10-20: 1; leaf ~a.c:100-120: 5; other: 4"), inlined, NULL);
    g_assert_true(comparison_find_inlining(comparison, own_rows, NULL, NULL));
    g_autofree char *sentence = sentence_of(comparison);
    assert_contains(sentence, "It loses time in other (+2 s). In run [2], leaf seems inlined into caller");
}

UNIT_TEST(nothing_is_blamed_beside_a_run_without_such_rows) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.by = COMPARE_LOOPS;
    Run *with_loops = sample_run();
    sample_finish(with_loops);
    g_autoptr(Comparison) comparison = compare_runs(options, NULL, run_of("f: 20"), with_loops, NULL);
    g_autofree char *sentence = sentence_of(comparison);
    g_assert_true(g_str_has_suffix(sentence, "(20 s). run lists no loops to compare."));
}

UNIT_TEST(namesakes_get_different_labels) {
    g_autoptr(Comparison) comparison =
        compare_runs(DEFAULT_COMPARE_OPTIONS, NULL, run_of("f(int): 1; f(long): 1; g @ a.so: 5; g @ b.so: 5"),
                     run_of("f(int): 5; f(long): 4; g @ a.so: 3; g @ b.so: 4"), NULL);
    g_autofree char *sentence = sentence_of(comparison);
    assert_contains(sentence,
                    "f (int) (+4 s) and f (long) (+3 s), and saves time in g (a.so) (−2 s) and g (b.so)");
}

static void assert_flag_changes(const char *before, const char *after, const char *wanted) {
    Run *a = run_of("f: 1"), *b = run_of("f: 1");
    a->flags = before;
    b->flags = after;
    a->host = "only known here";
    g_autoptr(Comparison) comparison = compare_runs(DEFAULT_COMPARE_OPTIONS, NULL, a, b, NULL);
    g_autoptr(GArray) differences = comparison_differences(comparison);
    g_assert_cmpuint(differences->len, ==, 1);
    const SetupDifference *flags = &g_array_index(differences, SetupDifference, 0);
    const GPtrArray *lists[] = {flags->added->pdata[1], flags->removed->pdata[1]};
    g_autoptr(GString) changes = g_string_new(NULL);
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < lists[side]->len; i++)
            g_string_append_printf(changes, "%s(%s)", side ? "less" : "with", (char *)lists[side]->pdata[i]);
    g_assert_cmpstr(changes->str, ==, wanted);
}

UNIT_TEST(only_flags_that_were_chosen_differ) {
    assert_flag_changes("-march=znver4 -mavx2 -mfma --param l1-cache-line-size=64 -mtune=znver4 -O2",
                        "-march=native -mavx2 '-O3'", "with(-O3)less(-O2)");
    assert_flag_changes("-O2 -g -march=znver4 -mfma -mno-xop --param=l1-cache-line-size=64 -o a.o a.c",
                        "-g -O3 -mfma -march=znver4 -D N=2 -I ../x --driver-mode=g++ -o b.o",
                        "with(-O3)with(-D N=2)less(-O2)");
    assert_flag_changes("-O2 -MD -MF a.d", "-O2 -Mvect=simd -Minfo=all", "with(-Mvect=simd)");
}
