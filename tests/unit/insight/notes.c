#include "analysis/insight/notes.h"
#include "made_runs.h"

/* Takes `notes`, and compares their topics, joined by spaces. */
static void assert_topics(GArray *notes, const char *wanted) {
    g_autoptr(GString) got = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++)
        g_string_append_printf(got, "%s%s", i ? " " : "", g_array_index(notes, Note, i).topic);
    g_array_unref(notes);
    g_assert_cmpstr(got->str, ==, wanted);
}

UNIT_TEST(cautions_fire_and_stay_quiet) {
    static const struct {
        double profiled_s, wall_s, samples;
        int functions;
        double each;
        const char *wanted;
    } CASES[] = {
        {10, 11, 2000, 2, 50, ""},
        {10, MISSING, MISSING, 2, 50, ""},
        {0.5, 0.9, 2000, 2, 50, "short_run"},
        {10, 10, 400, 2, 50, "short_run"},
        {10, 20, 2000, 2, 50, "unprofiled_time"},
        {10, 10, 2000, 400, 0.25, "few_samples"},
        {10, 10, 2000, 2, 30, "partial_list"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        run->profiled_s = CASES[i].profiled_s;
        run->wall_s = CASES[i].wall_s;
        run->samples = CASES[i].samples;
        for (int j = 0; j < CASES[i].functions; j++)
            made_function(run, "f", CASES[i].each);
        finished_costs(run);
        assert_topics(cautions_of_run(run, NULL), CASES[i].wanted);
        assert_topics(cautions_of_run(run, run_function(run, 0)), CASES[i].each < 1 ? "few_samples" : "");
    }
}

UNIT_TEST(says_what_is_missing) {
    g_autoptr(Run) run = made_run(4);
    Row *function = made_function(run, "solve", 100);
    assert_topics(missing_from_run(run), "loops threads categories flags");
    Row *loop = made_loop(run, function, 50);
    made_thread(run, 100, 0);
    categories_add(&run->categories, CATEGORY_APPLICATION, 100);
    run->flags = run_text(run, "-O3");
    assert_topics(missing_from_run(run), "speedups strides");
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 1);
    row_set(loop, METRIC_STRIDE_1, 0);
    assert_topics(missing_from_run(run), "");
}
