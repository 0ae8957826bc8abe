#include "import/importing.h"

#define PERF_TITLES                                                                                          \
    "# Overhead  Command  Shared Object  Symbol\n# ........  .......  .............  ......\n#\n"
#define PPROF_TITLES "      flat  flat%   sum%        cum   cum%\n"

UNIT_TEST(printed_profiles_give_self_figures) {
    static const struct {
        const char *text;
        double seconds;
    } CASES[] = {
        {"Flat profile:\n\n  %   cumulative   self              self     total\n"
         " time   seconds   seconds    calls  ms/call  ms/call  name\n"
         " 75.00      1.50     1.50       10   150.00   200.00  f(int, char)\n"
         " 25.00      2.00     0.50                             g\n\n"
         "index % time    self  children    called     name\n"
         "                1.50    0.50      10/10          g [2]\n",
         1.5},
        {"# Samples: 4  of event 'cycles'\n" PERF_TITLES
         "    75.00%  my app   app            [.] f(int, char)\n"
         "    25.00%  my app   [kernel]       [k] g\n",
         MISSING},
        {"# Children      Self  Command  Shared Object  Symbol\r\n   100.00%    25.00%  app  app  [.] g\r\n"
         "            |--75.00%--f\r\n\r\n    75.00%    75.00%  app  app  [.] f(int, char)\r\n",
         MISSING},
        {"# Overhead,Shared Object,Symbol\n 75.00% ,app,\"[.] f(int, char)\"\n 25.00% ,app,[k] g\n", MISSING},
        {"   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n"
         "     10/2    1.500    0.150    1.500    0.750 f(int, char)\n"
         "        1    0.500    0.500    2.000    2.000 g\n",
         1.5},
        {PPROF_TITLES "     1.50s 75.00% 75.00%      1.50s 75.00%  f(int, char)\n"
                      "     500ms 25.00%   100%         2s   100%  g\n",
         1.5},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = import_text("profile.txt", CASES[i].text);
        const Run *run = report_run(report, 0);
        g_assert_cmpuint(run->functions->len, ==, 2);
        g_assert_cmpuint(run->warnings->len, ==, 0);
        assert_near(row_get(function_named(run, "g"), METRIC_COVERAGE), 25);
        assert_near(known_or(row_get(function_named(run, "f(int, char)"), METRIC_TIME), -1),
                    known_or(CASES[i].seconds, -1));
    }
}

UNIT_TEST(printed_profiles_that_are_not_one_list_of_times_are_refused) {
    assert_text_refused("a.txt",
                        PERF_TITLES " 100.00%  a  a  [.] f\n\n" PERF_TITLES " 100.00%  a  a  [.] f\n",
                        ERROR_MALFORMED, "several profiles");
    assert_text_refused("a.txt", PPROF_TITLES "  12MB   100%   100%  12MB   100%  f\n", ERROR_MALFORMED,
                        "is not a row of times");
}

#define CLOCK "# Samples: 1K of event 'cpu-clock'\n# Event count (approx.): 1000\n#\n"

/* Asserts that f has 75% and g 25%, and returns the report. */
static Report *three_to_one(const char *text, const char *module) {
    Report *report = import_text("profile.txt", text);
    const Run *run = report_run(report, 0);
    g_assert_cmpuint(run->functions->len, ==, 2);
    assert_near(row_get(function_named(run, "f(int, char)"), METRIC_COVERAGE), 75);
    assert_near(row_get(function_named(run, "g"), METRIC_COVERAGE), 25);
    g_assert_cmpstr(function_named(run, "g")->module, ==, module);
    return report;
}

UNIT_TEST(perf_reports_are_read_by_their_titles) {
    static const char *const CASES[][2] = {
        {CLOCK PERF_TITLES
         "\033[31m    75.00%\033[m  a  app  [.] f(int, char)\n \033[32m 25.00%\033[m  a  app  [.] g\n",
         "app"},
        {PERF_TITLES " 50.00%  wk 0  app  [.] f(int, char)\n 25.00%  wk 1  app  [.] g\n 25.00%  wk 1  app  "
                     "[.] f(int, char)\n",
         "app"},
        {"# ========\n# captured on    : Thu Jan  1 00:00:00 2026\n# cmdline : perf record\n# "
         "========\n#\n" CLOCK "# Overhead  Symbol\n 75,00%  [.] f(int, char)\n 25,00%  [k] g\n",
         ""},
        {"# Overhead  Symbol            Shared Object\n 75.00%  [.] f(int, char)  app\n 25.00%  [.] g        "
         "     app\n",
         "app"},
        {"# Overhead  Symbol  IPC   [IPC Coverage]\n 75.00%  [.] f(int, char)  -      -\n 25.00%  [.] g  "
         "1.20  [ 50.0%]\n",
         ""},
        {CLOCK "#  Period  Symbol\n  750  [.] f(int, char)\n  250  [.] g\n", ""},
        {"#  Samples  Symbol\n  3  [.] f(int, char)\n  1  [.] g\n", ""},
        {"# Overhead  Samples  Period  Shared Object  Symbol\n 75.00%  3  9  /opt/app  0x4a0   B [.] f(int, "
         "char)\n"
         " 25.00%  1  3  /opt/app  0x4f0   B [.] g\n",
         "app"},
        {"# Overhead Command Shared Object Symbol\n75.00% a app [.] f(int, char)\n25.00% a app [.] g\n",
         "app"},
        {"# Samples: 3 of event 'cpu_atom/cycles/P'\n# Event count (approx.): 100\n" PERF_TITLES
         " 100.00%  a  app  [.] g\n"
         "# Samples: 9 of event 'cpu_core/cycles/P'\n# Event count (approx.): 300\n" PERF_TITLES
         " 100.00%  a  app  [.] f(int, char)\n",
         "app"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = three_to_one(CASES[i][0], CASES[i][1]);
        g_assert_cmpuint(report_run(report, 0)->warnings->len, ==, 0);
    }
}

#define TWO_ROWS PERF_TITLES " 75.00%  a  app  [.] f(int, char)\n 25.00%  a  app  [.] g\n"

UNIT_TEST(perf_reports_say_what_was_not_read) {
    static const char *const CASES[][2] = {
        {"# Samples: 1K of events 'anon group { page-faults, cycles:u }'\n# Children  Self  Shared Object  "
         "Symbol\n"
         " 100.00% 100.00%  10.00%  75.00%  app  [.] f(int, char)\n 90.00%  25.00%  90.00%  25.00%  app  [.] "
         "g\n",
         "Only cycles:u was read"},
        {"# Samples: 1K of event 'page-faults'\n" PERF_TITLES " 100.00%  a  app  [.] h\n\n" CLOCK TWO_ROWS,
         "Only cpu-clock was read"},
        {"# Samples: 1K of event 'cache-misses'\n" TWO_ROWS, "of cache-misses, not of time"},
        {"# Total Lost Samples: 12\n" CLOCK TWO_ROWS, "lost 12 samples"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = three_to_one(CASES[i][0], "app");
        assert_warned(report_run(report, 0), CASES[i][1]);
    }
    assert_text_refused("a.txt", CLOCK "# Overhead  Shared Object\n 100.00%  app\n", ERROR_MALFORMED,
                        "--sort dso,symbol");
    assert_text_refused("a.txt", PERF_TITLES " 100.00%  0.00%  a  app  [.] f\n", ERROR_MALFORMED,
                        "line 4: this row does not fit");
}

UNIT_TEST(aligned_columns_are_a_table) {
    static const char *const CASES[] = {
        "Hotspots\n\nFunction      Source File  Module  CPU Time\r\n------------  -----------  ------  "
        "--------\r\n"
        "f(int, char)  a.c          app       3.000s\r\ng                          app       1.000s\r\n",
        "Name\u00A0 Module\u00A0\u00A0\033[1mTime (s)\033[0m\nf(int, char)  app     3\ng     app     1\n",
        "           Name  Module  Time (s)\n0  f(int, char)     app       3.0\n1             g     app       "
        "1.0\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = three_to_one(CASES[i], "app");
        assert_near(report_run(report, 0)->profiled_s, 4);
    }
}

UNIT_TEST(gprof_without_samples_is_said) {
    g_autoptr(Report) report =
        import_text("a.txt", "Flat profile:\n\n no time accumulated\n\n"
                             " time   seconds   seconds    calls  Ts/call  Ts/call  name\n  0.00      0.00   "
                             "  0.00        1     0.00     0.00  f\n");
    assert_warned(report_run(report, 0), "took no sample");
}

UNIT_TEST(other_encodings_are_refused_where_they_could_change_a_figure) {
    static const char *const CASES[] = {"Name,Time (\xB5s)\nf,1500\n", "Name,Time\n,\xB5s\nf,1500\n",
                                        "Name,Time\nf,1500 \xB5s\n",
                                        "Name;Dur\xE9"
                                        "e\nf;1\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_text_refused("a.csv", CASES[i], ERROR_MALFORMED, "save it as UTF-8");
    g_autoptr(Report) report = import_text("a.csv", "Name,Time (s)\nr\xE9sout,2\n");
    assert_warned(report_run(report, 0), "save it as UTF-8");
}

UNIT_TEST(files_that_need_converting_are_told_how) {
    assert_text_refused("times.XLS", "\xD0\xCF\x11", ERROR_UNRECOGNISED, "as CSV UTF-8");
    assert_text_refused("upload", "gmon\1", ERROR_UNRECOGNISED, "gprof -p");
    assert_text_refused("a.pstats", "\xFB)", ERROR_UNRECOGNISED, "print_stats");
}
