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
