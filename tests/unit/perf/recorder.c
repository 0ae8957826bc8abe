#include "import/perf/recorder.h"

#include <glib/gstdio.h>

#include "base/error.h"
#include "unit.h"

static Pace pace_after(int threads, int seconds) {
    Pace pace = {0};
    for (int step = 0; step < 40 * seconds; step++)
        pace_update(&pace, threads / 40.0, 1 / 40.0);
    return pace;
}

UNIT_TEST(the_rate_falls_as_threads_and_time_grow) {
    g_assert_cmpuint(pace_after(1, 95).rate, ==, 0);
    g_assert_cmpuint(pace_after(1, 105).rate, ==, 1);
    g_assert_cmpuint(pace_after(24, 1).rate, ==, 1);
    g_assert_cmpuint(pace_after(128, 1).rate, ==, 3);
    g_assert_cmpuint(pace_after(128, 3600).rate, ==, RATE_COUNT - 1);
}

static void check_limit_on_size(void) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "perf.data", NULL);
    char *command[] = {"sh", "-c", "i=0; while [ $i -lt 400000 ]; do i=$((i+1)); done; exit 7", NULL};
    RecorderOutcome outcome;
    g_autoptr(GError) error = NULL;
    if (recorder_run(command, &(RecorderOptions){0, UNWIND_DWARF, DEFAULT_STACK_BYTES, 10000}, path, &outcome,
                     &error)) {
        g_assert_cmpfloat(outcome.cut_after_s, >, 0);
        g_assert_cmpint(WEXITSTATUS(outcome.wait_status), ==, 7);
        assert_missing(outcome.system_s);
    } else {
        g_assert_true(error->code == ERROR_FORBIDDEN || error->code == ERROR_NOT_FOUND);
        g_test_skip(error->message);
    }
    g_unlink(path);
    g_rmdir(folder);
}

UNIT_TEST(a_full_file_stops_the_sampling_and_not_the_command) {
    check_limit_on_size();
    g_autofree char *perf = g_find_program_in_path("perf"), *path = g_strdup(g_getenv("PATH"));
    g_autofree char *old_first =
        g_strconcat(g_test_get_filename(G_TEST_DIST, "fixtures/perf/rhel8", NULL), ":", path, NULL);
    if (!perf)
        return;
    g_setenv("REAL_PERF", perf, TRUE);
    g_setenv("PATH", old_first, TRUE);
    check_limit_on_size();
    g_setenv("PATH", path, TRUE);
}
