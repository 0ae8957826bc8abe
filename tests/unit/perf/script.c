#include "import/perf/script.h"
#include "import/importing.h"

#define SAMPLE "app 7 1.000000: 1000 cpu-clock: "

static double coverage_of(const Run *run, const char *name) {
    return row_get(function_named(run, name), METRIC_COVERAGE);
}

UNIT_TEST(call_chains_give_functions_and_threads) {
    check_fixture("perf/call-chains.perf");
    g_autoptr(Report) report = import_fixture("perf/call-chains.perf");
    const Run *run = report_run(report, 0);
    assert_near(coverage_of(run, "relax(Grid&, int)"), 30);
    assert_near(run->profiled_s, 0.007);
    assert_near(run->threads, 2);
    assert_near(categories_percent(run->categories, CATEGORY_OPENMP), 40);
    g_assert_cmpuint(run->functions->len, ==, 4);
    g_assert_cmpstr(run->command, ==, "./solver big.dat");
    g_assert_cmpstr(run->date, ==, "2026-03-03T09:15:00");
}

UNIT_TEST(a_command_may_span_lines) {
    g_autoptr(Report) report = import_text("out", "# ========\n"
                                                  "# cmdline : perf record -- python3 -c \n"
                                                  "while True:\n"
                                                  "    work()\n"
                                                  "# ========\n" SAMPLE "10 f (/app)\n"
                                                  "stray\n");
    const Run *run = report_run(report, 0);
    g_assert_cmpstr(run->command, ==, "python3 -c while True: work()");
    assert_warned(run, "skipped: 1, starting at line 7");
}

UNIT_TEST(awkward_names_are_kept_whole) {
    static const char *const CASES[][3] = {
        {SAMPLE "4005d0 operator+ (/bin/app)", "operator+", "app"},
        {SAMPLE "4005d0 operator++0x1f (/bin/app)", "operator+", "app"},
        {SAMPLE "4005d0 F::operator()+0x1f (/bin/app)\r\n", "F::operator()", "app"},
        {SAMPLE "4005d0 call<void (int)>+0x2 (/a (b/lib c.so (deleted))", "call<void (int)>", "lib c.so"},
        {SAMPLE "4005d0 add (app (deleted))", "add", "app"},
        {SAMPLE "4005d0 _ZN1a1bEi+0x1 (/bin/app)", "_ZN1a1bEi", "app"},
        {SAMPLE "4005d0 f(int)", "f(int)", ""},
        {SAMPLE "ffffffff81000010 schedule+0x10 ([kernel.kallsyms])", "schedule", "[kernel.kallsyms]"},
        {"  Web [1] 2: x 7 [003] 1.5: 1 cpu-clock: 10 f (/bin/app)", "f", "app"},
        {"#worker 1.5: 7/8 1.000000123: cpu-clock: 10 f (/bin/app)", "f", "app"},
        {":-1 -1 [000] 1.5: 1 cpu-clock: 10 f (/bin/app)", "f", "app"},
        {"app 7/7 [001] U     1.5: 1 cpu-clock: 10 f (/bin/app)", "f", "app"},
        {SAMPLE "4005d0 f+0x4 (/bin/app) ilen: 2 insn: 74 05", "f", "app"},
        {SAMPLE "4005d0 f+0x4 ([vdso]) ABI:2    AX:0x1", "f", "[vdso]"},
        {SAMPLE "4005d0 F::at (int) const", "F::at (int) const", ""},
        {"app 7 1.5: 401000 f (/bin/app)", "f", "app"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = import_text("out", CASES[i][0]);
        g_assert_cmpstr(function_named(report_run(report, 0), CASES[i][1])->module, ==, CASES[i][2]);
    }
}

UNIT_TEST(events_are_never_summed) {
    g_autoptr(Report) report = import_text("two.perf", "app 7 1.0: 3000000 cpu-clock: 10 f (/app)\n"
                                                       "app 7 1.1: 10 page-faults: 10 f (/app)\n"
                                                       "app 7 1.2: 1000000 cpu-clock: 20 g (/app)\n"
                                                       "app 7 1.3: 90 page-faults: 20 g (/app)\n");
    const Run *clock = report_run(report, 0), *faults = report_run(report, 1);
    g_assert_cmpstr(faults->name, ==, "two (page-faults)");
    assert_near(coverage_of(clock, "f"), 75);
    assert_near(coverage_of(faults, "f"), 10);
    assert_near(clock->profiled_s, 0.004);
    assert_missing(faults->profiled_s);
    assert_missing(row_get(function_named(faults, "f"), METRIC_TIME));
    assert_warned(faults, "no times");
    g_assert_null(clock->unit);
    g_assert_cmpstr(faults->unit, ==, "page-faults");
    assert_near(row_get(function_named(faults, "g"), METRIC_AMOUNT), 90);
}

UNIT_TEST(cycles_become_time_without_the_waits) {
    g_autoptr(Report) report = import_text("out", "app 7 1.000: 2000000 cycles:u: 10 f (/app)\n"
                                                  "app 7 1.001: 2000000 cycles:u: 10 f (/app)\n"
                                                  "app 7 1.003: 4000000 cycles:u: 20 g (/app)\n"
                                                  "app 7 9.000: 2000000 cycles:u: 10 f (/app)\n");
    const Run *run = report_run(report, 0);
    assert_near(run->profiled_s, 0.005);
    assert_near(coverage_of(run, "g"), 40);
    g_assert_true(run->profiled_inferred);
    assert_warned(run, "estimated");
}

UNIT_TEST(a_caller_never_gets_the_sample) {
    g_autoptr(Report) report =
        import_text("out", SAMPLE "\n\t20 inner (inlined)\n\t20 clone (inlined)\n\t90 main (/app)\n\n" SAMPLE
                                  "\n\n" SAMPLE "\n\t10 f (/app)\n  f.c:12\n\t90 main (/app)\n");
    const Run *run = report_run(report, 0);
    g_assert_cmpuint(run->functions->len, ==, 3);
    assert_near(coverage_of(run, "clone"), 100.0 / 3);
    assert_near(coverage_of(run, UNKNOWN_SYMBOL), 100.0 / 3);
    assert_warned(run, "--no-inline");
}

UNIT_TEST(other_lines_are_reported) {
    g_autoptr(Report) report = import_text(
        "out", "Warning:\n" SAMPLE "10 f (/app)\napp 7 1.1: PERF_RECORD_LOST lost 12\n    app 7 1.");
    assert_warned(report_run(report, 0), "2, starting at line 1");
    assert_warned(report_run(report, 0), "lost 12 events");
    assert_warned(report_run(report, 0), "too few samples");
}

UNIT_TEST(refusals_say_what_to_do) {
    assert_text_refused("out", SAMPLE "\n", ERROR_MALFORMED, "-F comm,pid,tid");
    assert_text_refused("out", "# ========\n# perf version : 6.1\n", ERROR_MALFORMED, "no sample");
    assert_text_refused("perf.data", "PERFILE2h", ERROR_MALFORMED, "loopscope import");
}

UNIT_TEST(a_child_keeps_the_mappings_that_it_was_forked_with) {
    static const char *const LINES[] = {
        "1/1 1.0: PERF_RECORD_MMAP2 1/1: [0x5000(0x1000) @ 0x2000 fe:00 1 0]: r-xp /a [b] (deleted)",
        "1/1 1.1: PERF_RECORD_FORK(2:2):(1:1)",
        "1/1 1.2: PERF_RECORD_MMAP2 1/1: [0x5000(0x1000) @ 0x7000 <ab12>]: r-xp /a [b]",
    };
    g_autoptr(Script) script = script_new(TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(LINES); i++) {
        g_autofree char *line = g_strdup(LINES[i]);
        g_assert_true(script_read_line(script, line, NULL));
    }
    PrintedPlace place = {.address = 0x5010, .module = "/a [b]"};
    g_assert_cmphex(mappings_offset(script->mappings, 1, &place), ==, 0x7010);
    g_assert_cmphex(mappings_offset(script->mappings, 2, &place), ==, 0x2010);
    g_assert_cmphex(mappings_offset(script->mappings, 3, &place), ==, NO_OFFSET);
}

UNIT_TEST(repeated_places_stay_with_their_thread_and_symbol) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 600; i++)
        g_string_append_printf(text, "app %d 1.0: 1000000 cpu-clock: ffffffff81000010 %s (/app)\n", i % 2,
                               i % 3 ? "f" : "g");
    g_autoptr(Report) report = import_text("out", text->str);
    assert_near(row_thread_time(function_named(report_run(report, 0), "f"), 0), 0.2);
    assert_near(row_thread_time(function_named(report_run(report, 0), "g"), 1), 0.1);
}

UNIT_TEST(both_kinds_of_core_give_one_run) {
    g_autoptr(Report) report = import_text("out", "app 7 1.0: 3000 cpu_core/cycles/P: 10 f (/app)\n"
                                                  "app 7 1.1: 1000 cpu_atom/cycles/P: 20 g (/app)\n");
    g_assert_cmpuint(report->runs->len, ==, 1);
    assert_near(coverage_of(report_run(report, 0), "f"), 75);
}

UNIT_TEST(the_idle_task_is_no_thread) {
    g_autoptr(Report) report =
        import_text("out", "swapper 0 [001] 1.0: 9000 cpu-clock:\n\t10 idle ([kernel.kallsyms])\n\n"
                           "app 7 [000] 1.0: 1000 cpu-clock:\n\t10 f (/app)\n\n");
    assert_near(report_run(report, 0)->threads, 1);
    assert_near(coverage_of(report_run(report, 0), "f"), 100);
}

UNIT_TEST(an_absurd_period_counts_as_an_ordinary_one) {
    g_autoptr(GString) text = g_string_new("app 7 1.0: 18446744073709551 cpu-clock: 20 g (/app)\n");
    for (int i = 1; i < 200; i++)
        g_string_append_printf(text, "app 7 1.%03d: 1000000 cpu-clock: 10 f (/app)\n", i);
    g_autoptr(Report) report = import_text("out", text->str);
    assert_near(report_run(report, 0)->profiled_s, 0.2);
    assert_warned(report_run(report, 0), "counted as ordinary ones: 1");
}

UNIT_TEST(lost_samples_are_reported) {
    g_autoptr(Report) report =
        import_text("out", SAMPLE "10 f (/app)\napp 7 1.1: PERF_RECORD_LOST lost 42\n");
    assert_warned(report_run(report, 0), "perf lost 42 events");
}

UNIT_TEST(overlapping_rates_count_their_time_once) {
    g_autoptr(Report) report = import_text("out", "app 7 1.0005: 500000 cpu-clock.0: 10 f (/app)\n"
                                                  "app 7 1.0006: 2000000 cpu-clock.1: 10 f (/app)\n"
                                                  "app 7 1.0026: 2000000 cpu-clock.1: 10 f (/app)\n");
    assert_near(report_run(report, 0)->profiled_s, 0.0025);
}
