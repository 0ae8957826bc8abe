#include "import/perf/recorder.h"

#include "unit.h"

static Pace pace_after(int threads, int seconds) {
    Pace pace = {0};
    for (int step = 0; step < 40 * seconds; step++)
        pace_update(&pace, threads / 40.0, 1 / 40.0);
    return pace;
}

UNIT_TEST(the_rate_falls_as_threads_and_time_grow) {
    g_assert_cmpuint(pace_after(1, 45).rate, ==, 0);
    g_assert_cmpuint(pace_after(1, 55).rate, ==, 1);
    g_assert_cmpuint(pace_after(16, 1).rate, ==, 1);
    g_assert_cmpuint(pace_after(128, 1).rate, ==, 3);
    g_assert_cmpuint(pace_after(128, 3600).rate, ==, RATE_COUNT - 1);
}
