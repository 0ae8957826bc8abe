#include <string.h>

#include "import/importing.h"
#include "import/run_file/write.h"
#include "model/source_view.h"
#include "model/stated_limits.h"

UNIT_TEST(fixtures) {
    static const char *const FIXTURES[] = {
        "formats/heat.cubex",
        "formats/heap.pprof",
        "formats/recursive.callgrind",
        "formats/lines.cachegrind",
        "formats/sampled.speedscope.json",
        "formats/evented.speedscope.json",
        "formats/script.folded",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(FIXTURES); i++)
        check_fixture(FIXTURES[i]);
}

UNIT_TEST(routines_that_call_one_another_count_once) {
    g_autoptr(Report) report = import_fixture("formats/recursive.callgrind");
    const Run *run = report_run(report, 0);
    g_autoptr(Run) view = source_view_new(run, run->call_stacks, SOURCE_OWN);
    assert_near(row_get(function_named(view, "expression"), METRIC_COVERAGE), 49);
    assert_near(function_named(view, "main")->total_coverage, 100);
    assert_near(function_named(view, "expression")->total_coverage, 99);
    assert_near(function_named(view, "term")->total_coverage, 84);
}

UNIT_TEST(folded_stacks_read_the_same_as_people_save_them) {
    static const char *const TEXTS[] = {
        "main;step 3\nmain 1\n",
        "main;step 3\r\nmain 1\r\n",
        "\xEF\xBB\xBFmain;step 3\n\n\nmain   1",
        "main;step 2\nmain 1.0\nmain;step 1 \n",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autoptr(Report) report = import_text("pasted", TEXTS[i]);
        assert_near(row_get(function_named(report_run(report, 0), "step"), METRIC_COVERAGE), 75);
        assert_near(report_run(report, 0)->amount, 4);
    }
}

UNIT_TEST(cold_lines_of_a_huge_file_count_towards_their_function) {
    enum {
        LINES = 310000
    };
    g_autoptr(GString) text = g_string_new("events: Ir\nfl=a.c\nfn=cold\n");
    for (guint line = 1; line <= LINES; line++)
        g_string_append_printf(text, "%u 1\n", line);
    g_string_append_printf(text, "fn=hot\n7 %u\n", LINES);
    g_autoptr(Report) report = import_text("pasted", text->str);
    const Run *run = report_run(report, 0);
    assert_near(row_get(function_named(run, "cold"), METRIC_AMOUNT), LINES);
    g_assert_cmpuint(run->call_stacks->sites->len, <, LINES);
    g_assert_cmpint(site_at(run->call_stacks, run->call_stacks->sites->len - 1)->line, ==, 7);
    assert_warned(run, "count only towards their function");
}

UNIT_TEST(a_run_with_very_many_calls_comes_back_from_its_run_file) {
    const guint calls = LIMIT_ROW_ITEMS / 14;
    g_autoptr(GString) text = g_string_new("events: Ir\nfl=a.c\nfn=leaf\n1 9\nfn=main\ncfn=leaf\n");
    for (guint call = 0; call < calls; call++)
        g_string_append(text, "calls=1 1\n+1 0\n");
    g_autoptr(Report) report = import_text("pasted", text->str);
    g_autoptr(GBytes) file = run_file_write(report_run(report, 0));
    g_autofree char *json = g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    g_autoptr(Report) again = import_text("pasted", json);
    g_assert_cmpuint(report_run(again, 0)->call_stacks->calls->len, ==, calls);
}

UNIT_TEST(a_long_path_on_many_lines_is_past_the_limit_on_text) {
    g_autofree char *path = g_strnfill(4000, 'x');
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "events: Ir\nfl=%s\nfn=f\n", path);
    for (guint line = 1; line <= 200000; line++)
        g_string_append(text, "+1 1\n");
    assert_text_refused("pasted", text->str, ERROR_LIMIT, "text per run");
}

#define FRAMES                                                                                               \
    "{\"shared\": {\"frames\": [{\"name\": \"a\"}, {\"name\": \"b\"}]}, \"profiles\": [{\"unit\": "          \
    "\"seconds\", "

UNIT_TEST(a_refusal_names_its_cause) {
    static const char *const CASES[][3] = {
        {"a.folded", "main;step 3\nmain;halo\n",
         "line 2: a folded stack must end with a space and its count"},
        {"pasted", "// note\na;b 1\na;c 2\na;  3\na 4\na;d 1\na;e 1\nstray\n",
         "line 8: a folded stack must end"},
        {"a.folded", "main;step 0\n", "no stack has"},
        {"a.folded", "main;step 3 5\nmain 2 1\n", "two counts"},
        {"pasted", "events: Ir\nfn=(4)\n1 10\n", "line 2: the name (4) is used before it is defined"},
        {"pasted", "events: Ir\nfn=f\n1 10x\n", "line 3: \"x\" is not a cost"},
        {"pasted", "events: Ir\nfn=f\n1 10\ncfn=g\ncalls=1 2", "cut off"},
        {"pasted", "version: 1\ncreator: callgrind-3.19\nevents: Ir\nfn=f\n1 10\n", "cut off"},
        {"pasted", FRAMES "\"type\": \"sampled\", \"samples\": [[0]], \"weights\": [1]", "cut off"},
        {"pasted", FRAMES "\"type\": \"sampled\", \"samples\": [[2]], \"weights\": [1]}]}", "does not list"},
        {"pasted", FRAMES "\"type\": \"sampled\", \"samples\": [[0]], \"weights\": []}]}",
         "weight is missing"},
        {"pasted",
         FRAMES "\"type\": \"evented\", \"events\": [{\"type\": \"O\", \"frame\": 0, \"at\": 0},"
                "{\"type\": \"C\", \"frame\": 1, \"at\": 2}]}]}",
         "not the innermost"},
        {"a.pprof", "text", "cut off or damaged"},
        {"a.cubex", "text", "no anchor.xml"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_text_refused(CASES[i][0], CASES[i][1], ERROR_MALFORMED, CASES[i][2]);
}
