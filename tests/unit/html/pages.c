/* Pages that come alone, in a heap or damaged. */
#include <string.h>

#include "import/importing.h"

/* The text lives until the test ends. */
static char *page(const char *name) {
    g_autofree char *fixture = g_strconcat("oneview-html/", name, NULL);
    char *text = NULL;
    g_assert_true(g_file_get_contents(fixture_path(fixture), &text, NULL, NULL));
    g_test_queue_free(text);
    return text;
}

static char *changed(const char *name, const char *before, const char *after) {
    GString *text = g_string_new(page(name));
    g_assert_cmpuint(g_string_replace(text, before, after, 0), >, 0);
    g_test_queue_free(text->str);
    return g_string_free(text, FALSE);
}

static char *cut_off(const char *name) {
    char *text = page(name);
    text[strlen(text) / 2] = '\0';
    return text;
}

UNIT_TEST(each_table_page_imports_alone_under_any_name) {
    static const struct {
        const char *page;
        guint runs, functions, loops;
    } CASES[] = {
        {"2019/fcts_and_loops.html", 1, 2, 2}, {"2019/loops_index.html", 1, 0, 1},
        {"2026/loops_index.html", 1, 0, 2},    {"scaling/fcts_and_loops.html", 2, 2, 1},
        {"scaling/loops_index.html", 2, 0, 1}, {"compare/functions.html", 2, 2, 0},
        {"compare/loops.html", 2, 0, 2},       {"stability/functions.html", 1, 2, 2},
        {"stability/loops.html", 1, 0, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) report = import_text("pasted", page(CASES[i].page));
        g_assert_cmpuint(report->runs->len, ==, CASES[i].runs);
        g_assert_cmpuint(report_run(report, 0)->functions->len, ==, CASES[i].functions);
        g_assert_cmpuint(report_run(report, 0)->loops->len, ==, CASES[i].loops);
    }
}

UNIT_TEST(a_stability_page_alone_is_the_median_repeat) {
    g_autoptr(Report) report = import_texts(
        (const char *[]){"a", page("stability/functions.html"), "b", page("stability/index.html"), NULL});
    assert_near(report_run(report, 0)->repeat, 2);
    assert_near(report_run(report, 0)->wall_s, 10.1);
    assert_warned(report_run(report, 0), "median repeat");
}

UNIT_TEST(loose_pages_of_one_report_make_one_run) {
    g_autoptr(Report) report =
        import_texts((const char *[]){"a", page("2026/index.html"), "b", page("2026/loops_index.html"), "c",
                                      page("2026/fcts_and_loops.html"), NULL});
    const Run *run = report_run(report, 0);
    assert_near(run->wall_s, 21);
    g_assert_cmpuint(run->loops->len, ==, 3);
    assert_near(row_get(loop_numbered(run, 7), METRIC_SPEEDUP_FULLY_VECTORIZED), 8);
}

UNIT_TEST(two_trees_of_one_program_are_two_runs_named_after_their_files) {
    const char *tree = page("2026/fcts_and_loops.html");
    g_autoptr(Import) import =
        try_import_texts((const char *[]){"after.html", tree, "before.html", tree, NULL}, NULL);
    g_assert_cmpuint(import->reports->len, ==, 2);
    g_assert_cmpstr(report_run(import->reports->pdata[1], 0)->name, ==, "before");
}

UNIT_TEST(folders_at_any_depth_are_separate_reports) {
    g_autoptr(Import) import =
        try_import_texts((const char *[]){"x/fcts_and_loops.html", page("2026/fcts_and_loops.html"),
                                          "x/loops/functions.html", page("compare/functions.html"),
                                          "y/z/fcts_and_loops.html", page("2019/fcts_and_loops.html"), NULL},
                         NULL);
    g_assert_cmpuint(import->reports->len, ==, 3);
}

UNIT_TEST(a_page_with_a_new_title_is_known_by_its_name) {
    g_autoptr(Report) report = import_text(
        "x/fcts_and_loops.html", changed("2026/fcts_and_loops.html", "Functions and Loops", "Hotspots"));
    g_assert_cmpuint(report_run(report, 0)->functions->len, ==, 2);
}

UNIT_TEST(a_loops_page_of_another_run_is_left_out) {
    g_autoptr(Report) report =
        import_texts((const char *[]){"a", page("2026/fcts_and_loops.html"), "b",
                                      changed("2026/loops_index.html", "20.00", "35.00"), NULL});
    assert_warned(report_run(report, 0), "another run");
    assert_missing(row_get(loop_numbered(report_run(report, 0), 6), METRIC_VECTORIZATION_RATIO));
}

UNIT_TEST(a_page_with_windows_line_ends_reads_the_same) {
    g_autoptr(Report) report = import_text("a", changed("2026/fcts_and_loops.html", "\n", "\r\n"));
    g_assert_cmpuint(row_region_count(loop_numbered(report_run(report, 0), 5)), ==, 2);
}

UNIT_TEST(a_compared_run_without_loops_is_left_out_of_a_lone_loops_page) {
    g_autoptr(GString) text =
        g_string_new(changed("compare/loops.html", "<td>3</td><td>3</td><td>3</td>", ""));
    g_string_replace(text, "<td>4</td>", "", 0);
    g_autoptr(Report) report = import_text("a", text->str);
    g_assert_cmpuint(report->runs->len, ==, 1);
    assert_warned(report_run(report, 0), "/scratch/xp/tuned");
}

UNIT_TEST(a_damaged_optional_page_costs_only_its_own_data) {
    g_autoptr(Report) report = import_texts(
        (const char *[]){"x/fcts_and_loops.html", page("2026/fcts_and_loops.html"), "x/index.html",
                         cut_off("2026/index.html"), "x/loops_index.html", page("2026/loops_index.html"),
                         "x/loops/wave_6.html", cut_off("2026/loops/wave_6.html"), NULL});
    const Run *run = report_run(report, 0);
    assert_warned(run, "x/index.html, line");
    assert_warned(run, "x/loops/wave_6.html, line");
    assert_missing(run->wall_s);
    assert_near(row_get(loop_numbered(run, 6), METRIC_VECTORIZATION_RATIO), 100);
}

UNIT_TEST(a_damaged_first_page_is_refused_with_its_cause) {
    static const char TREE[] = "2026/fcts_and_loops.html";
    assert_text_refused("a.html", cut_off(TREE), ERROR_MALFORMED, "cut off");
    assert_text_refused("a.html", changed(TREE, "_tree_table", "x"), ERROR_MALFORMED,
                        "no table of functions");
    assert_text_refused("a.html", changed(TREE, "_tr_9_1_1_1", "_tr_9_1_1_1_1_1"), ERROR_MALFORMED, "line 7");
    assert_text_refused("a.html", changed(TREE, "<td>0.00</td>", ""), ERROR_MALFORMED, "fewer cells");
    assert_text_refused("a.html", changed("compare/functions.html", "data-run=\"1\"", ""), ERROR_MALFORMED,
                        "every run");
    assert_text_refused("a.html", page("2026/loops/wave_6.html"), ERROR_MALFORMED, "report's folder");
    assert_text_refused("a.html", page("2026/index.html"), ERROR_MALFORMED, "fcts_and_loops.html");
}

UNIT_TEST(endless_nesting_is_refused) {
    g_autoptr(GString) opening = g_string_new("<body>");
    for (int i = 0; i < 5000; i++)
        g_string_append(opening, "<div>");
    assert_text_refused("a.html", changed("2026/fcts_and_loops.html", "<body>", opening->str), ERROR_LIMIT,
                        "nested");
}

/* Whatever stretch of a page is lost, the import ends in runs or in a message. */
UNIT_TEST(a_page_with_a_hole_is_read_or_refused) {
    static const char *const PAGES[] = {"2026/fcts_and_loops.html", "2019/loops_index.html",
                                        "compare/functions.html", "compare/loops.html",
                                        "stability/functions.html"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (guint i = 0; i < 100; i++) {
        g_autoptr(GString) text = g_string_new(page(PAGES[i % G_N_ELEMENTS(PAGES)]));
        g_string_erase(text, g_rand_int_range(random, 100, (int)text->len - 120),
                       g_rand_int_range(random, 1, 100));
        g_autoptr(GError) error = NULL;
        g_autoptr(Import) import = try_import_texts((const char *[]){"a", text->str, NULL}, &error);
        g_assert_true(import ? import->reports->len == 1 : strlen(error->message) > 20);
    }
}

UNIT_TEST(a_list_of_regions_is_not_one_file_name) {
    g_autoptr(Report) report = import_text(
        "loops.html", changed("stability/loops.html", "cg.c:20-22", "vec.h:1-90,cg.c:20-20,cg.c:25-28"));
    Region place = loop_numbered(report_run(report, 0), 5)->place;
    g_assert_cmpstr(place.file, ==, "cg.c");
    g_assert_cmpint(place.first_line, ==, 20);
    g_assert_cmpint(place.last_line, ==, 28);
}

UNIT_TEST(the_next_modules_name_is_no_flag) {
    g_autoptr(Report) report = import_texts((const char *[]){
        "functions.html", page("compare/functions.html"), "index.html",
        changed("compare/index.html", "-O1</td>", "-O1 <hr><strong>libc.so.6</strong>: </td>"), NULL});
    g_assert_cmpstr(report_run(report, 0)->flags, ==, "-O1");
}

UNIT_TEST(pages_that_a_browser_saved_are_read) {
    g_autoptr(Report) old =
        import_text("ONEVIEW.htm", changed("2019/fcts_and_loops.html", "href=\"", "href=\"file:///a/"));
    g_assert_cmpuint(report_run(old, 0)->functions->len, ==, 2);
    g_autoptr(Report) report =
        import_text("saved/OV - Compare Functions.htm", page("compare/functions.html"));
    g_assert_cmpuint(report->runs->len, ==, 2);
}

UNIT_TEST(an_index_of_another_run_is_left_out) {
    g_autoptr(Report) alone = import_text("functions.html", page("compare/functions.html"));
    g_autoptr(Report) report = import_texts(
        (const char *[]){"functions.html", page("compare/functions.html"), "index.html",
                         changed("compare/index.html", "(s)</td><td>10", "(s)</td><td>20"), NULL});
    assert_warned(report_run(report, 0), "of another run");
    assert_near(report_run(report, 0)->profiled_s, report_run(alone, 0)->profiled_s);
}
