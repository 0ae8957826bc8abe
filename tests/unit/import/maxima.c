#include "import/oneview/maxima.h"

#include "model/sample_run.h"
#include "unit.h"

UNIT_TEST(an_own_maximum_that_is_a_sum_is_recomputed) {
    g_autoptr(Run) run = sample_run();
    run_add_thread(run, NULL, "1", "1")->time_s = 6;
    row_add_thread_time(run_function(run, 1), 0, 6);
    row_add_thread_time(run_loop(run, 2), 0, 5);
    row_set(run_function(run, 1), METRIC_MAX_TIME, 6);
    row_set(run_function(run, 1), METRIC_SELF_MAX_TIME, 9);
    oneview_drop_impossible_maxima(run);
    sample_finish(run);
    assert_near(row_get(run_function(run, 1), METRIC_SELF_MAX_TIME), 1);
    assert_contains(g_ptr_array_index(run->warnings, 0), "cannot be true");
}

UNIT_TEST(one_summed_maximum_discredits_the_plausible_ones) {
    g_autoptr(Run) run = sample_run();
    for (guint i = 0; i < 2; i++) {
        row_set(run_function(run, i), METRIC_MAX_TIME, 2);
        row_set(run_function(run, i), METRIC_SELF_MAX_TIME, i == 0 ? 8 : 1.5);
    }
    oneview_drop_impossible_maxima(run);
    sample_finish(run);
    assert_missing(row_get(run_function(run, 1), METRIC_SELF_MAX_TIME));
}
