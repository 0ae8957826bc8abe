#include "import/importing.h"

static void assert_three_to_one(const char *text) {
    g_test_message("%s", text);
    g_autoptr(Report) report = import_text("a.csv", text);
    const Run *run = report_run(report, 0);
    g_assert_cmpuint(run->functions->len, ==, 2);
    g_assert_cmpuint(run->warnings->len, ==, 0);
    assert_near(run->profiled_s, 2);
    assert_near(row_get(function_named(run, "f"), METRIC_TIME), 1.5);
    assert_near(row_get(function_named(run, "g"), METRIC_COVERAGE), 25);
}

UNIT_TEST(the_form_of_a_table_changes_nothing) {
    static const char *const FORMS[] = {
        "Name,Time (s)\nf,1.5\ng,0.5",
        "\xEF\xBB\xBFNAME;TIME (S)\r\nf;1,5\r\n\r\n;\r\ng;0,5\r\n",
        "Name,Time (s)\rf,1.5\rg,0.5\r",
        "sep=;\nMy \"best profile, March\n\nFunction;seconds\nf;1,500\ng;0,500\nTotal;2\n\nPrinted by the "
        "lab\n",
        "calls\ttime_ms\tsymbol\n7\t1 500\t\u00a0f\u00a0\n9\t500\tg\n",
        "```text\nRoutine | Time | Share\n--- | ---: | ---:\n`f` | 1.5 s | 75%\ng | 500 ms | 25 %\n**Total** "
        "| 2 s | 100%\n```\n",
        "Name,\"Time\n(ms)\"\nf,\"1,500.0\"\nName,\"Time\n(ms)\"\n# a comment\ng,500\n,2000\n",
        "Name,Time\n,ms\nf,1500\ng,500\n",
        "Symbol,Children,Self,Total time (s),Self time (s)\nf,100%,75%,2,1.5\ng,25%,25%,0.5,0.5\n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(FORMS); i++)
        assert_three_to_one(FORMS[i]);
}

UNIT_TEST(bad_tables_are_refused_with_line_and_cause) {
    static const char *const CASES[][2] = {
        {"Title\nName,Time (s)\nf,1\ng,fast\n", "a.csv, line 4: \"fast\" in column 2 (Time) is not a number"},
        {"Name,Time (s)\nf,\"1,234\"\n", "line 2: \"1,234\" in column 2 (Time) may have a decimal comma"},
        {"Name,Time (s)\nf(int, int),1\n", "line 2: this row has 3 cells and the header 2"},
        {"Name,Time (s),Note\nf,1,\"open\ng,2,\n", "line 2: a quote opens here and is never closed"},
        {"Name,Time (s)\nf,-1\n", "line 2: \"-1\" in column 2 (Time) is negative"},
        {"Name,Coverage\nf,250\n", "is more than 100%"},
        {"Name,Time (s)\nf,5%\n", "not a number in that column's unit"},
        {"Name,Time (s)\n", "line 1: no row under this header"},
        {"Name,Time (cycles)\nf,3\n", "line 1: this header has no column of times"},
        {"Thing,Time (s)\nf,3\n", "line 1: this header has no column of names"},
        {"kind,name,time_s\nloop,f,2\n", "line 1: this exported list holds only loops"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_text_refused("a.csv", CASES[i][0], ERROR_MALFORMED, CASES[i][1]);
}

UNIT_TEST(assumptions_are_said) {
    static const struct {
        const char *text, *warning;
        double coverage_of_f;
    } CASES[] = {
        {"Name,Time\nf,3\ng,1\n", "read as seconds", 75},
        {"Name,Share\nf,0.75\ng,0.25\n", "read as shares of 1", 75},
        {"Name,Total time (s)\nf,3\ng,1\n", "counts callees", 75},
        {"Name,Time (s),Time (ms)\nf,3,1\ng,1,1\n", "Columns 2 and 3 both hold Time", 75},
        {"Name,Time (s)\nf,3\nh,NA\ng,1\n", "The first is line 3", 75},
        {"Name,Time (s),Threads\nf,3,many\ng,1,2\n", "The first is on line 2", 75},
        {"Name,Time (s)\nf,3\ng,1\nTotal,10\n", "taken as the run's time", 30},
        {"Name,Coverage (%)\nf,100\ng,60\n", "add up to 160%", 100},
        {"kind,name,time_s\nfunction,f,3\nloop,f,2\nfunction,g,1\n", "Only the functions", 75},
        {"Type,Time (%),Time (s),Name\nGPU,100,3,f\nAPI,100,1,g\n", "not in proportion", 75},
        {"Name,Percent,Self (s)\nmain,100,0\nf,75,3\nh,1,1\n", "not in proportion", 75},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = import_text("a.csv", CASES[i].text);
        assert_warned(report_run(report, 0), CASES[i].warning);
        assert_near(row_get(function_named(report_run(report, 0), "f"), METRIC_COVERAGE),
                    CASES[i].coverage_of_f);
    }
}

UNIT_TEST(our_own_lists_read_back_with_their_figures) {
    static const char *const LISTS[] = {"kind,key,name,coverage,time_s,self_coverage,self_time_s,"
                                        "function\nfunction,f1,f,100,4,25,1,\nloop,l1,f,75,3,75,3,1\n",
                                        "name,coverage,time_s,functions,loops\nf,100,4,11,43\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        g_autoptr(Report) report = import_text("a.csv", LISTS[i]);
        assert_near(report_run(report, 0)->profiled_s, 4);
        assert_near(row_get(function_named(report_run(report, 0), "f"), METRIC_TIME), 4);
    }
    g_autoptr(Report) compared = import_text("a.csv", "name,time_s old,time_s new\nf,4,3\n");
    g_assert_cmpuint(report_run(compared, 1)->warnings->len, ==, 0);
}

UNIT_TEST(rounded_times_do_not_overrule_coverage) {
    g_autoptr(Report) report =
        import_text("a.csv", "Name,Coverage (%),Time (s)\nf,80,0.08\ng,14,0.01\nh,6,0.01\n");
    assert_near(row_get(function_named(report_run(report, 0), "h"), METRIC_COVERAGE), 6);
}

UNIT_TEST(odd_names_are_still_functions) {
    g_autoptr(Report) report =
        import_text("a.csv", "Name,Time (s)\nsum,1\nLoop 1,2\n'=x,3\n#0x40,4\ntotal,5\nName,6\n");
    g_assert_cmpuint(report_run(report, 0)->functions->len, ==, 6);
    assert_near(row_get(function_named(report_run(report, 0), "=x"), METRIC_TIME), 3);
}

UNIT_TEST(times_titled_with_names_are_runs) {
    g_autoptr(Report) report = import_text("a.csv", "Name,Time before (s),Time after (ms)\nf,4,1000\ng,2,\n");
    g_assert_cmpstr(report_run(report, 1)->name, ==, "after");
    assert_near(report_run(report, 0)->profiled_s, 6);
    assert_near(report_run(report, 1)->profiled_s, 1);
}

#define PICK(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

UNIT_TEST(random_tables_read_back_as_written) {
    static const char *const SEPARATORS[] = {",", ";", "\t", " | "}, *const ENDS[] = {"\n", "\r\n", "\r",
                                                                                      "\n\n"};
    static const char *const NAMES[] = {"f(int, char*)", "a;b", "std::map<K, V>::at", "\u00e9t\u00e9",
                                        "operator||(A)"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 150; round++) {
        const char *separator = PICK(random, SEPARATORS), *end = PICK(random, ENDS);
        const char *quote = separator[0] == ' ' ? "" : "\"", *names[6];
        gboolean name_first = g_rand_boolean(random), has_commas = g_rand_boolean(random);
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, name_first ? "Name%sTime (ms)%s" : "Time (ms)%sName%s", separator, end);
        double times[G_N_ELEMENTS(names)];
        for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
            names[i] = PICK(random, NAMES);
            times[i] = g_rand_int_range(random, 1, 10000000) / 100.0;
            g_autofree char *time =
                g_strdelimit(g_strdup_printf("%.2f", times[i]), ".", has_commas ? ',' : '.');
            g_string_append_printf(text, "%s%s%s%s%s%s%s%s", quote, name_first ? names[i] : time, quote,
                                   separator, quote, name_first ? time : names[i], quote, end);
        }
        g_autoptr(Report) report = import_text("a.csv", text->str);
        g_assert_cmpuint(report_run(report, 0)->functions->len, ==, G_N_ELEMENTS(names));
        for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
            g_assert_cmpstr(run_function(report_run(report, 0), i)->name, ==, names[i]);
            assert_near(row_get(run_function(report_run(report, 0), i), METRIC_TIME), times[i] / 1000);
        }
    }
}

UNIT_TEST(damaged_files_are_read_or_refused_with_their_name) {
    static const char *const FIXTURES[] = {"tables/compare.txt",
                                           "tables/compare.md",
                                           "tables/tree.md",
                                           "tables/loops.txt",
                                           "tables/loops-glued.txt",
                                           "tables/plain.csv",
                                           "run-file/version-1.loopscope.json"};
    static const char DAMAGE[] = "\t|;,\"\n\r\\%(-.09 ";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 500; round++) {
        g_autofree char *text = NULL;
        gsize size;
        g_assert_true(g_file_get_contents(fixture_path(PICK(random, FIXTURES)), &text, &size, NULL));
        for (int i = g_rand_int_range(random, 1, 6); i > 0; i--)
            text[g_rand_int_range(random, 0, (int)size)] = PICK(random, DAMAGE);
        g_autoptr(GError) error = NULL;
        g_autoptr(Import) import = try_import_texts((const char *[]){"damaged", text, NULL}, &error);
        if (!import)
            assert_contains(error->message, "damaged");
        g_assert_true(!error || g_utf8_validate(error->message, -1, NULL));
    }
}
