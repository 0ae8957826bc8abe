/* Small files of tiny items, which would take many times their size once parsed. */
#include "import/importing.h"
#include "model/stated_limits.h"

static void assert_past_limit(const char *start, const char *item, guint count, const char *limit) {
    g_autoptr(GString) text = g_string_new(start);
    for (guint i = 0; i < count; i++)
        g_string_append(text, item);
    assert_text_refused("big", text->str, ERROR_LIMIT, limit);
}

UNIT_TEST(tables_stop_at_their_limits) {
    const guint rows = LIMIT_ROWS_PER_RUN + 2000;
    assert_past_limit("Name,Time (s)\n", "a,1\n", rows, "rows per run");
    assert_past_limit("|Name|Time (s)|\n", "|a|1|\n", rows, "rows per run");
    assert_past_limit("function_id;module;function_name;time_p\n", ";\n", rows, "rows per run");
    assert_past_limit("Name,Time (s)\na,1", ",", LIMIT_TABLE_COLUMNS,
                      "line 2: it is past the limit on columns");
    assert_past_limit("|Name|Time (s)|\n|a|1", "|1", LIMIT_TABLE_COLUMNS, "columns");
    assert_past_limit("Name,Time (s)", ",x", LIMIT_TABLE_COLUMNS, "columns");
}

UNIT_TEST(many_runs_of_many_rows_are_refused) {
    g_autoptr(GString) header = g_string_new("Name");
    g_autoptr(GString) row = g_string_new("f");
    for (guint i = 0; i < LIMIT_RUNS_PER_REPORT; i++) {
        g_string_append_printf(header, ",Time r%u (s)", i);
        g_string_append(row, ",1");
    }
    assert_past_limit(g_string_append_c(header, '\n')->str, g_string_append_c(row, '\n')->str,
                      LIMIT_ROWS_PER_REPORT / LIMIT_RUNS_PER_REPORT + 1, "rows per report");
}

UNIT_TEST(a_refusal_names_its_file_however_short_the_name) {
    g_autofree char *name = g_strnfill(LIMIT_NAME_BYTES + 1, 'x');
    g_autofree char *text = g_strconcat("Name,Time (s)\n", name, ",1\n", NULL);
    assert_text_refused("f", text, ERROR_LIMIT, "f: ");
}

UNIT_TEST(every_text_of_a_run_has_a_limit) {
    static const char *const PLACES[] = {
        "\"host\": \"@\"",
        "\"flags\": \"@\"",
        "\"categories\": {\"@\": 1}",
        "\"thread_list\": [{\"node\": \"@\"}]",
        "\"loops\": [{\"file\": \"@\"}]",
        "\"loops\": [{\"name\": \"@\"}]",
        "\"loops\": [{\"compile_options\": \"@\"}]",
        "\"loops\": [{\"regions\": [{\"file\": \"a\"}, {\"file\": \"@\"}]}]",
    };
    g_autofree char *long_text = g_strnfill(LIMIT_NAME_BYTES + 1, 'x');
    for (gsize i = 0; i < G_N_ELEMENTS(PLACES); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text,
                        "{\"format\": \"loopscope-run\", \"version\": 1, \"runs\": [{%s, \"functions\": "
                        "[{\"name\": \"f\"}]}]}",
                        PLACES[i]);
        g_string_replace(text, "@", long_text, 1);
        assert_text_refused("a", text->str, ERROR_LIMIT, "length limit");
    }
}

UNIT_TEST(a_text_counts_for_each_row_that_takes_it_over) {
    g_autofree char *module = g_strnfill(LIMIT_NAME_BYTES, 'x');
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "{\"format\": \"loopscope-run\", \"version\": 1, \"runs\": [{\"functions\": [{\"id\": 1, "
                    "\"name\": \"f\", \"module\": \"%s\"}], \"loops\": [{}",
                    module);
    for (guint i = 0; i < LIMIT_RUN_TEXT_BYTES / LIMIT_NAME_BYTES; i++)
        g_string_append(text, ",{\"function\": 1}");
    assert_text_refused("a", g_string_append(text, "]}]}")->str, ERROR_LIMIT, "text per run");
}

UNIT_TEST(one_endless_stack_is_refused_while_it_is_read) {
    assert_past_limit("sim 100 10.0: 1000 cpu-clock: \n", "\t4a0 f (/a)\n", LIMIT_CHAIN_FRAMES + 2,
                      "frames of a call chain");
}

UNIT_TEST(trees_are_counted_before_they_are_parsed) {
    assert_past_limit("{\"format\":\"loopscope-run\",\"runs\":[", "0,0,0,0,", LIMIT_FILE_ITEMS / 4,
                      "items in one file");
    assert_past_limit("<html><title>OV - a - Loops</title>", "<p><p>", LIMIT_FILE_ITEMS / 4,
                      "items in one file");
}

#define PAGE_START "<html><title>OV - a - Functions and Loops</title>"

UNIT_TEST(pages_that_would_cost_their_square_are_refused) {
    g_autoptr(GString) wide = g_string_new(PAGE_START "<p");
    for (guint i = 0; i < 100000; i++)
        g_string_append_printf(wide, " a%u", i);
    assert_text_refused("a", g_string_append(wide, "></html>")->str, ERROR_LIMIT, "limit on attributes");
    g_autofree char *tooltip = g_strnfill(100000, 'x');
    g_autoptr(GString) shared = g_string_new(NULL);
    g_string_printf(shared, PAGE_START "<script>var tooltips_texts = ['%s'];\n</script>", tooltip);
    for (guint i = 0; i < 1000; i++)
        g_string_append(shared, "<p tooltip_id='0'></p>");
    assert_text_refused("a", g_string_append(shared, "</html>")->str, ERROR_LIMIT, "tooltips");
}
