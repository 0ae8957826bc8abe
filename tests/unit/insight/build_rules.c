#include "analysis/insight/findings.h"
#include "expect_findings.h"

UNIT_TEST(flag_rules_fire_and_stay_quiet) {
    static const char *const CASES[][2] = {
        {"GNU C17 12.2.0 -march=znver4 -g -O3", ""},
        {"GNU C17 12.2.0 -march=znver4 -g -O0", "unoptimised 80"},
        {"GNU C17 12.2.0 -march=znver4 -g", "unoptimised 80"},
        {"GNU C17 12.2.0 -march=znver4 -O0 -Ofast", ""},
        {"GNU C17 11.4.0 -march=znver3 -O2", "modest_optimisation 20"},
        {"GNU C17 12.2.0 -march=znver3 -Os", "modest_optimisation 20"},
        {"GNU C17 12.2.0 -march=znver3 -O2", "modest_optimisation ?"},
        {"GNU C17 12.2.0 -mtune=generic -march=x86-64 -O3", "generic_target 20"},
        {"GNU C17 12.2.0 -march=x86-64 -mavx2 -O3", ""},
        {"GNU C17 12.2.0 -mlittle-endian -O3", "generic_target 20"},
        {"GNU C17 12.2.0 -mcpu=neoverse-v2 -O3", ""},
        {"clang based Intel(R) oneAPI DPC++/C++ Compiler -xHost -g", ""},
        {"clang version 17.0.6 (Build#1 - release)", ""}, /* no flags were recorded */
        {"GNU C17 12.2.0 -I/usr/incl...", ""},
        {"GNU AS 2.40", ""},
        {"Intel(R) Fortran Compiler -O3 -xCASCADELAKE", ""},
        {"Intel(R) C Compiler -O3 -x icelake-server", ""},
        {"Intel(R) C Compiler -O3 -xSSE2", "generic_target 20"},
        {"clang version 17 -O3 -x c++ -I/opt/Intel", "generic_target 20"},
        {"clang version 17 -O3 -target-cpu x86-64", "generic_target 20"},
        {"clang version 17 -O3 -target-cpu znver4", ""},
        {"nvfortran -O3", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *function = made_function(run, "solve", 80);
        function->compile_options = run_text(run, CASES[i][0]);
        row_set(made_loop(run, function, 40), METRIC_SPEEDUP_FULLY_VECTORIZED, 2);
        assert_findings(run, CASES[i][1]);
    }
}

UNIT_TEST(a_vector_flag_needs_loops_that_could_gain) {
    for (int has_figures = 0; has_figures <= 1; has_figures++) {
        g_autoptr(Run) run = made_run(1);
        run->executable = run_text(run, "/home/me/app");
        run->flags = run_text(run, "-O3 -g");
        Row *loop = made_loop(run, made_function(run, "solve", 80), 40);
        row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, has_figures ? 1 : MISSING);
        assert_findings(run, has_figures ? "" : "generic_target ?");
    }
}

UNIT_TEST(a_generic_target_is_not_blamed_for_scalar_loops) {
    g_autoptr(Run) run = made_run(1);
    Row *function = made_function(run, "solve", 80), *loop = made_loop(run, function, 40);
    function->compile_options = run_text(run, "GNU C17 12.2.0 -march=x86-64 -O2");
    row_set(loop, METRIC_VECTORIZATION_RATIO, 0);
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 4);
    assert_findings(run, "scalar_loop 30, generic_target ?, modest_optimisation ?");
    assert_first_finding_says(run, "Try -O3 first");
}

UNIT_TEST(a_little_unoptimised_code_is_let_be) {
    g_autoptr(Run) run = made_run(1);
    made_function(run, "solve", 90);
    made_function(run, "parse", 4)->compile_options = run_text(run, "-O0 -march=native");
    assert_findings(run, "");
}

UNIT_TEST(loops_without_source_ask_for_debug_information) {
    for (int coverage = 4; coverage <= 5; coverage++) {
        g_autoptr(Run) run = made_run(1);
        made_loop(run, made_function(run, "solve", 80), coverage)->place = (Region){0};
        assert_findings(run, coverage == 5 ? "no_debug_information ?" : "");
    }
}

UNIT_TEST(code_that_is_not_the_users_gets_no_advice_on_builds_or_loops) {
    static const char *const MODULES[] = {"libm.so.6", "libc.so.6", "libgfortran.so.5", "anon", "[unknown]"};
    for (size_t i = 0; i < G_N_ELEMENTS(MODULES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *function = sample_function(run, MODULES[i], "work", 80), *loop = made_loop(run, function, 40);
        function->compile_options = run_text(run, "GNU C17 11.4.0 -march=x86-64 -O2");
        loop->module = function->module;
        row_set(loop, METRIC_VECTORIZATION_RATIO, 0);
        row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 4);
        assert_findings(run, i == 0 ? "math_library 80" : i == 2 ? "" : "system_module 80");
    }
}

UNIT_TEST(advice_on_a_loop_fits_its_build_and_language) {
    static const struct {
        const char *options, *file;
        double vectorized;
        const char *says, *never;
    } CASES[] = {
        {"GNU C17 13 -O3 -march=znver4", "a.c", 100, "-mprefer-vector-width=512", "-march"},
        {"GNU C17 13 -O3 -march=native -mprefer-vector-width=512", "a.c", 100, "trip count", " -m"},
        {"Intel(R) C -O3 -xHost", "a.c", 100, "-qopt-zmm-usage=high", "-march"},
        {"GNU C17 13 -O3 -march=native", "a.c", 0, "restrict", "-Rpass"},
        {"clang 17 -O3 -march=native", "a.c", 0, "-Rpass", "-fopt-info"},
        {NULL, "a.F90", 0, "do concurrent", "restrict"},
        {"GNU Fortran2008 13 -O3 -march=native", "a.inc", 0, "do concurrent", "restrict"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *function = made_function(run, "solve", 80), *loop = made_loop(run, function, 40);
        function->compile_options = run_text(run, CASES[i].options);
        loop->place.file = run_text(run, CASES[i].file);
        row_set(loop, METRIC_VECTORIZATION_RATIO, CASES[i].vectorized);
        row_set(loop, METRIC_VECTOR_LENGTH_USE, 50);
        Costs costs = finished_costs(run);
        g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
        g_assert_cmpuint(findings->len, ==, 1);
        assert_contains(g_array_index(findings, Finding, 0).advice, CASES[i].says);
        g_assert_null(strstr(g_array_index(findings, Finding, 0).advice, CASES[i].never));
    }
}

UNIT_TEST(a_function_with_the_programs_source_is_its_own_work_however_it_is_filed) {
    static const char *const CATEGORIES[] = {CATEGORY_IO, CATEGORY_MPI, CATEGORY_MEMORY, CATEGORY_OPENMP};
    for (size_t i = 0; i < G_N_ELEMENTS(CATEGORIES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *function = made_function(run, "write_grid", 100);
        function->place = (Region){run_text(run, "src/grid.c"), 10, 40};
        categories_add(&function->categories, CATEGORIES[i], 100);
        categories_add(&run->categories, CATEGORIES[i], 100);
        assert_findings(run, "");
    }
}
