/* Seeded runs whose names and lines collide in every way that pairing looks at. */
#include <string.h>

#include "analysis/compare/charts.h"
#include "compare/compared.h"
#include "model/sample_run.h"
#include "unit.h"

enum {
    SEEDS = 150,
    RUNS = 3,
};

#define PICK(random, list) ((list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))])

static void add_loops(Run *run, Row *function, GRand *random) {
    Row *parent = NULL;
    for (int count = g_rand_int_range(random, 0, 5); count > 0; count--) {
        Row *loop = sample_loop(run, function, parent, g_rand_int_range(random, 0, 9),
                                row_get(function, METRIC_COVERAGE) / 5);
        int first = g_rand_int_range(random, 0, 25);
        if (first)
            row_add_region(loop,
                           (Region){run_text(run, "a.c"), first, first + g_rand_int_range(random, 0, 4)});
        parent = g_rand_boolean(random) ? loop : NULL;
    }
}

static Run *random_run(guint32 seed) {
    static const char *const NAMES[] = {"f",       "f_",          "f(int)",          "f(int*)",
                                        "f(in...", "f(int, l...", "f(int, long)",    "__m_MOD_f",
                                        "n_mp_f_", "m_f_",        "f._omp_fn.0",     "g",
                                        "g.cold",  "g._omp_fn.1", ".omp_outlined.",  ".omp_outlined..1",
                                        "h<1>()",  "h<2>()",      "unknown_function"};
    static const char *const MODULES[] = {"",          "app",        "app",        "app",
                                          "app",       "app",        "other",      "libx.so.1",
                                          "libx.so.2", "libx_mp.so", "libgomp.so", "libomp.so"};
    static const char *const FILES[] = {"a.c", "a.c", "b.c", NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Run *run = run_new();
    run->name = "run";
    run->profiled_s = g_rand_double_range(random, 1, 100);
    for (int count = g_rand_int_range(random, 1, 14); count > 0; count--) {
        const char *module = PICK(random, MODULES), *file = PICK(random, FILES);
        Row *function = sample_function(run, module, PICK(random, NAMES), g_rand_double_range(random, 0, 7));
        int first = g_rand_int_range(random, 1, 5);
        if (file)
            row_add_region(function, (Region){run_text(run, file), first, first + 30});
        if (g_str_equal(module, "app"))
            add_loops(run, function, random);
    }
    sample_finish(run);
    return run;
}

static void for_each_kind(void (*check)(CompareOptions options, guint32 seed)) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    for (guint32 seed = 0; seed < SEEDS; seed++)
        for (options.by = COMPARE_FUNCTIONS; options.by <= COMPARE_CATEGORIES; options.by++) {
            options.exact = seed % 5 == 0;
            g_test_message("seed %u, by %s", seed, BY_NAMES[options.by]);
            check(options, seed * RUNS);
        }
}

static void check_totals(CompareOptions options, guint32 seed) {
    g_autoptr(Comparison) comparison =
        compare_runs(options, NULL, random_run(seed), random_run(seed + 1), random_run(seed + 2), NULL);
    for (guint i = 0; i < RUNS; i++) {
        const Run *run = comparison_run(comparison, i);
        const GPtrArray *rows = options.by == COMPARE_LOOPS ? run->loops : run->functions;
        double given = 0, compared = 0;
        for (guint r = 0; r < rows->len; r++)
            given += run_row_seconds(run, rows->pdata[r],
                                     options.by == COMPARE_LOOPS ? METRIC_SELF_COVERAGE : METRIC_COVERAGE);
        for (guint row = 0; row < comparison->pairing->row_count; row++)
            compared += known_or(comparison_value(comparison, row, i), 0);
        assert_near(compared, given);
        assert_near(compared + comparison_column(comparison, i)->remainder, run->profiled_s);
    }
    g_autoptr(GArray) steps = comparison_waterfall(comparison);
    if (!rows_are_comparable(comparison, comparison->options.focus)) {
        g_assert_null(steps);
        return;
    }
    double reached = comparison_column(comparison, comparison->options.baseline)->total.mean;
    for (guint i = 0; i < steps->len; i++)
        reached += g_array_index(steps, WaterfallStep, i).delta;
    assert_near(reached, comparison_column(comparison, comparison->options.focus)->total.mean);
}

UNIT_TEST(totals_are_conserved) {
    for_each_kind(check_totals);
}

static void check_order(CompareOptions options, guint32 seed) {
    g_autoptr(Comparison) forward =
        compare_runs(options, NULL, random_run(seed), random_run(seed + 1), random_run(seed + 2), NULL);
    g_autoptr(Comparison) backward =
        compare_runs(options, NULL, random_run(seed + 2), random_run(seed + 1), random_run(seed), NULL);
    g_assert_cmpuint(forward->pairing->row_count, ==, backward->pairing->row_count);
    for (guint run = 0; run < RUNS; run++)
        for (guint i = 0; i < comparison_digest(forward, run)->count; i++) {
            guint index = forward->pairing->row_of[run][i];
            const PairedRow *row = &forward->pairing->rows[index];
            const PairedRow *mirrored =
                &backward->pairing->rows[backward->pairing->row_of[RUNS - 1 - run][i]];
            char key[PAIRED_KEY_SIZE];
            paired_key_write(row->key, key);
            g_assert_cmpuint(pairing_find(forward->pairing, key), ==, index);
            g_assert_cmphex(row->key, ==, mirrored->key);
            g_assert_cmpstr(row->name, ==, mirrored->name);
            g_assert_cmpstr(row->module, ==, mirrored->module);
        }
}

UNIT_TEST(column_order_changes_nothing) {
    for_each_kind(check_order);
}

static void check_itself(CompareOptions options, guint32 seed) {
    g_autoptr(Comparison) comparison = compare_runs(options, NULL, random_run(seed), random_run(seed), NULL);
    g_assert_cmpint(comparison_column(comparison, 1)->change.verdict, ==, VERDICT_SAME);
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        g_assert_true(comparison->paired[row]);
        g_assert_cmpfloat(comparison_delta(comparison, row, 1), ==, 0);
    }
    g_autofree char *sentence = sentence_of(comparison);
    assert_contains(sentence, "as long as");
}

UNIT_TEST(a_run_against_itself_shows_no_change) {
    for_each_kind(check_itself);
}
