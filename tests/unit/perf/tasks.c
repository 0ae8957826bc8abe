#include "import/importing.h"

#define FORK(parent, process, thread)                                                                        \
    "app " #parent "/" #parent " 1.0: PERF_RECORD_FORK(" #process ":" #thread "):(" #parent ":" #parent ")"  \
    "\n"
#define EXIT(process, thread) "app " #process "/" #thread " 1.0: PERF_RECORD_EXIT(0:0):(0:0)\n"
#define SECOND(process, thread) "app " #process "/" #thread " 1.0: 1000000000 cpu-clock: 10 f (/app)\n"
#define WHOLE_LIFE(parent, process, thread)                                                                  \
    FORK(parent, process, thread) SECOND(process, thread) EXIT(process, thread)
#define EXEC(process, path)                                                                                  \
    "app " #process "/" #process " 1.0: PERF_RECORD_COMM exec: app\n"                                        \
    "app " #process "/" #process " 1.0: PERF_RECORD_MMAP2 1/1: [0x1(0x1) @ 0 0]: r-xp " path "\n"            \
    "app " #process "/" #process " 1.0: PERF_RECORD_MMAP2 1/1: [0x2(0x1) @ 0 0]: r-xp /lib/ld.so\n"

static void check_shape(const char *text, double profiled_s, double threads, double processes) {
    g_autoptr(Report) report = import_text("out", text);
    const Run *run = report_run(report, 0);
    assert_near(run->profiled_s, profiled_s);
    assert_near(run->threads, threads);
    assert_near(run->processes, processes);
}

UNIT_TEST(threads_that_follow_one_another_add_up) {
    check_shape(WHOLE_LIFE(1, 1, 2) WHOLE_LIFE(1, 1, 3) WHOLE_LIFE(1, 1, 4) SECOND(1, 1), 3, 2, 1);
}

UNIT_TEST(threads_that_overlap_stay_apart) {
    check_shape(FORK(1, 1, 2) WHOLE_LIFE(1, 1, 3) SECOND(1, 2) EXIT(1, 2), 1, 2, 1);
}

UNIT_TEST(a_thread_never_follows_one_of_another_living_process) {
    check_shape(FORK(1, 2, 2) FORK(1, 3, 3) WHOLE_LIFE(2, 2, 4) WHOLE_LIFE(3, 3, 5), 1, 2, 2);
}

UNIT_TEST(a_process_follows_its_sibling_with_its_threads) {
    check_shape(FORK(1, 2, 2) WHOLE_LIFE(2, 2, 3) EXIT(2, 2) FORK(1, 4, 4) WHOLE_LIFE(4, 4, 5), 2, 1, 1);
}

UNIT_TEST(a_repeated_exit_frees_one_seat) {
    check_shape(FORK(1, 1, 2) EXIT(1, 2) EXIT(1, 2) FORK(1, 1, 3) WHOLE_LIFE(1, 1, 4) SECOND(1, 3), 1, 2, 1);
}

UNIT_TEST(the_program_is_the_busiest_executable_not_its_launcher) {
    g_autoptr(Report) report = import_text("out", EXEC(1, "/bin/mpirun") SECOND(1, 1) FORK(1, 2, 2) EXEC(
                                                      2, "/opt/solver") SECOND(2, 2) WHOLE_LIFE(2, 2, 3));
    g_assert_cmpstr(report_run(report, 0)->executable, ==, "solver");
}

UNIT_TEST(text_without_forks_says_when_its_threads_are_short) {
    g_autoptr(Report) report =
        import_text("out", SECOND(1, 2) "app 1/3 9.0: 1000000000 cpu-clock: 10 f (/app)\n");
    assert_warned(report_run(report, 0), "--show-task-events");
}

UNIT_TEST(threads_too_brief_to_be_sampled_are_reported) {
    g_autoptr(GString) text = g_string_new(SECOND(1, 1));
    for (int i = 0; i < 60; i++)
        g_string_append(text, FORK(1, 1, 2) EXIT(1, 2));
    g_autoptr(Report) report = import_text("out", text->str);
    assert_warned(report_run(report, 0), "60 threads or processes ended before");
}
