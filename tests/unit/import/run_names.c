#include "import/importing.h"

#define PAGE(seconds)                                                                                        \
    "<html><head><title>OV - app - Functions and Loops</title></head><body><table class='_treed_table'>"     \
    "<tr><th>Name</th><th>Module</th><th>Time (s)</th></tr><tr "                                             \
    "id='_tr_1_1'><td>f</td><td>app</td><td>" seconds "</td></tr></table></body></html>"
#define FUNCTIONS(seconds) "function_id;module;function_name;time_p;time_s;\n1;app;f;100;" seconds ";\n"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): files are pieced together
UNIT_TEST(runs_are_named_by_what_tells_their_paths_apart) {
    static const char *const CASES[][4] = {
        {"all/small_one_html/fcts_and_loops.html", "all/large_one_html/fcts_and_loops.html", "large",
         "small"},
        {"all/amd/O3/fcts_and_loops.html", "all/intel/O3/fcts_and_loops.html", "amd/O3", "intel/O3"},
        {"all/a/app_one_html/fcts_and_loops.html", "all/b/app_one_html/fcts_and_loops.html", "a/app",
         "b/app"},
        {"all/before.html", "all/after.htm", "after", "before"},
        {"all/amd/x/shared/lprof/lprof_functions.csv", "all/intel/x/shared/lprof/lprof_functions.csv",
         "amd/x", "intel/x"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        gboolean is_table = g_str_has_suffix(CASES[i][0], ".csv");
        g_autoptr(Import) import =
            try_import_texts((const char *[]){CASES[i][0], is_table ? FUNCTIONS("1") : PAGE("1"), CASES[i][1],
                                              is_table ? FUNCTIONS("2") : PAGE("2"), NULL},
                             NULL);
        g_assert_cmpuint(import->reports->len, ==, 2);
        const char *first = report_run(g_ptr_array_index(import->reports, 0), 0)->name;
        const char *second = report_run(g_ptr_array_index(import->reports, 1), 0)->name;
        gboolean is_in_order = g_strcmp0(first, second) < 0;
        g_assert_cmpstr(is_in_order ? first : second, ==, CASES[i][2]);
        g_assert_cmpstr(is_in_order ? second : first, ==, CASES[i][3]);
    }
}
// NOLINTEND(bugprone-suspicious-missing-comma)
