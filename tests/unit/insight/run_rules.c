#include "expect_findings.h"

static Row *add_spread(Run *run, const char *name, double threads, double most, double mean) {
    Row *function = made_function(run, name, mean * threads / run->threads);
    row_set(function, METRIC_THREADS, threads);
    row_set(function, METRIC_MAX_TIME, most);
    row_set(function, METRIC_MEAN_TIME, mean);
    return function;
}

UNIT_TEST(serial_work_is_costed_on_its_thread_not_by_coverage) {
    g_autoptr(Run) run = made_run(8);
    add_spread(run, "setup", 1, 32, 32);
    add_spread(run, "solve", 8, 60, 50);
    assert_findings(run, "serial_section 28, imbalance 10");
}

UNIT_TEST(a_parallel_region_is_not_told_to_share_its_loop) {
    g_autoptr(Run) uneven = made_run(2), single = made_run(2), plain = made_run(2);
    add_spread(uneven, "solve._omp_fn.0", 2, 90, 50);
    assert_findings(uneven, "imbalance 40");
    add_spread(single, "solve._omp_fn.0", 1, 90, 90);
    assert_findings(single, "serial_section 45");
    assert_first_finding_says(single, "Look for `single`");
    add_spread(plain, "solve", 2, 90, 50);
    assert_findings(plain, "serial_section 40");
    assert_first_finding_says(plain, "Share its outermost loop");
}

UNIT_TEST(ranks_of_one_thread_are_not_told_to_change_a_schedule) {
    g_autoptr(Run) run = made_run(8);
    run->processes = 8;
    add_spread(run, "solve", 8, 60, 40);
    assert_findings(run, "imbalance 20");
    assert_first_finding_says(run, "among the processes");
}

UNIT_TEST(serial_time_in_a_library_is_left_to_its_callers) {
    g_autoptr(Run) run = made_run(8);
    add_spread(run, "pow", 1, 32, 32)->module = "libm.so.6";
    assert_findings(run, "serial_section 28");
    assert_first_finding_says(run, "Find what calls it");
}

UNIT_TEST(one_thread_of_each_rank_is_serial) {
    g_autoptr(Run) run = made_run(8);
    run->processes = 2;
    add_spread(run, "setup", 2, 20, 20);
    assert_findings(run, "serial_section 15");
}

UNIT_TEST(nothing_is_serial_in_a_run_of_one_thread_or_on_every_rank) {
    g_autoptr(Run) single = made_run(1), ranks = made_run(8);
    add_spread(single, "solve", 1, 90, 90);
    assert_findings(single, "");
    ranks->processes = 8;
    add_spread(ranks, "solve", 8, 90, 80);
    assert_findings(ranks, "");
}

UNIT_TEST(work_beside_the_longest_thread_counts_only_while_that_waits) {
    for (int waiting = 0; waiting <= 8; waiting += 8) {
        g_autoptr(Run) run = made_run(2);
        made_thread(run, 100, waiting);
        made_thread(run, 8, 0);
        row_add_thread_time(made_function(run, "helper", 4), 1, 8);
        assert_findings(run, waiting ? "serial_section 4" : "");
    }
}

UNIT_TEST(the_longest_thread_may_wait_asleep) {
    g_autoptr(Run) run = made_run(2);
    run->wall_s = 120;
    made_thread(run, 100, 0);
    made_thread(run, 30, 0);
    Row *function = made_function(run, "solve", 30);
    row_add_thread_time(function, 0, 10);
    row_add_thread_time(function, 1, 30);
    assert_findings(run, "imbalance 10");
}

UNIT_TEST(a_nearly_idle_thread_is_a_worker_only_if_it_runs_the_program) {
    for (int waiting = 0; waiting <= 100; waiting += 100) {
        g_autoptr(Run) run = made_run(2);
        made_thread(run, 100, 0);
        made_thread(run, 0.05, waiting);
        row_add_thread_time(made_function(run, "solve", 99), 0, 99);
        assert_findings(run, waiting ? "" : "serial_section 49.5");
    }
}

UNIT_TEST(a_launcher_is_not_a_worker) {
    for (int seconds = 9; seconds <= 10; seconds++) {
        g_autoptr(Run) run = made_run(2);
        made_thread(run, 100, 0);
        made_thread(run, seconds, 0);
        run_thread(run, 0)->process = "0";
        row_add_thread_time(made_function(run, "solve", 90), 0, 100);
        assert_findings(run, seconds == 10 ? "serial_section 45" : "");
    }
}

UNIT_TEST(work_cannot_be_shared_with_threads_that_are_busy) {
    g_autoptr(Run) run = made_run(2);
    made_thread(run, 100, 0);
    made_thread(run, 96, 0);
    row_add_thread_time(made_function(run, "produce", 51), 0, 100);
    row_add_thread_time(made_function(run, "consume", 49), 1, 96);
    assert_findings(run, "serial_section 2");
}

UNIT_TEST(kernel_functions_are_reported_once_as_system_time) {
    g_autoptr(Run) run = made_run(8);
    Row *function = add_spread(run, "clear_page", 1, 48, 48);
    function->module = "kernel";
    categories_add(&function->categories, CATEGORY_SYSTEM, 100);
    assert_findings(run, "system_time 6");
    assert_first_finding_says(run, "6 s goes to the kernel");
}

UNIT_TEST(copying_gets_advice_on_copying) {
    g_autoptr(Run) run = made_run(1);
    categories_add(&sample_function(run, "libc.so.6", "__memmove_avx", 20)->categories, CATEGORY_STRING, 100);
    assert_findings(run, "string_time 20");
    assert_first_finding_says(run, "work in place");
}

UNIT_TEST(a_stripped_library_needs_symbols) {
    g_autoptr(Run) run = made_run(1);
    made_loop(run, made_function(run, "main", 50), 10);
    sample_function(run, "libsolver.so", "[unknown]", 40);
    assert_findings(run, "unanalysed_module 40");
    assert_first_finding_says(run, "debug symbols");
}

UNIT_TEST(work_that_is_nearly_all_on_one_thread_is_serial) {
    g_autoptr(Run) run = made_run(10);
    add_spread(run, "read", 10, 45, 5);
    assert_findings(run, "serial_section 40");
}

UNIT_TEST(a_serial_section_leads_the_findings_on_its_loops) {
    g_autoptr(Run) run = made_run(8);
    Row *loop = made_loop(run, add_spread(run, "setup", 1, 32, 32), 4);
    row_set(loop, METRIC_THREADS, 1);
    row_set(loop, METRIC_SELF_MAX_TIME, 32);
    row_set(loop, METRIC_VECTORIZATION_RATIO, 0);
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 16);
    row_set(loop, METRIC_SPEEDUP_NO_SCALAR_INTEGER, 1.25);
    add_spread(run, "solve", 8, 60, 50);
    assert_findings(run, "serial_section 28 or scalar_loop 30 or scalar_integer 6.4, imbalance 10");
}

UNIT_TEST(own_code_on_a_spawned_thread_is_not_waiting) {
    g_autoptr(Run) run = made_run(1);
    categories_add(&made_function(run, "worker", 80)->categories, CATEGORY_PTHREAD, 100);
    categories_add(&sample_function(run, "libc.so.6", "lock", 20)->categories, CATEGORY_PTHREAD, 100);
    assert_findings(run, "pthread_waiting 20");
}

UNIT_TEST(system_time_is_costed_on_the_longest_thread) {
    g_autoptr(Run) run = made_run(1);
    categories_add(&sample_function(run, "kernel", "read", 5)->categories, CATEGORY_SYSTEM, 100);
    made_thread(run, 100, 0);
    categories_add(&run_thread(run, 0)->categories, CATEGORY_SYSTEM, 40);
    assert_findings(run, "system_time 40");
}

UNIT_TEST(a_flat_list_of_loops_shows_imbalance) {
    g_autoptr(Run) run = made_run(52);
    Row *loop = made_loop(run, NULL, 4);
    row_set(loop, METRIC_THREADS, 52);
    row_set(loop, METRIC_SELF_MAX_TIME, 10);
    row_set(loop, METRIC_SPEEDUP_BALANCED, 2.5);
    assert_findings(run, "imbalance 6");
}

UNIT_TEST(each_category_fires_from_its_threshold) {
    static const char *const CASES[][2] = {
        {CATEGORY_MPI, "mpi_time 5"},
        {CATEGORY_OPENMP, "openmp_waiting 5"},
        {CATEGORY_TBB, "tbb_waiting 5"},
        {CATEGORY_PTHREAD, "pthread_waiting 5"},
        {CATEGORY_MEMORY, "memory_time 5"},
        {CATEGORY_IO, "io_time 5"},
        {CATEGORY_SYSTEM, "system_time 5"},
        {CATEGORY_STRING, "string_time 5"},
        {CATEGORY_MATH, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        for (int percent = 4; percent <= 5; percent++) {
            g_autoptr(Run) run = made_run(1);
            categories_add(&sample_function(run, "libc.so.6", "call", percent)->categories, CASES[i][0], 100);
            assert_findings(run, percent == 5 ? CASES[i][1] : "");
        }
    }
}

UNIT_TEST(a_runtime_is_known_by_its_module_and_is_not_called_imbalanced) {
    g_autoptr(Run) run = made_run(8);
    made_loop(run, made_function(run, "solve", 60), 60);
    add_spread(run, "barrier", 8, 70, 30)->module = run_text(run, "libgomp.so.1");
    assert_findings(run, "openmp_waiting 30");
}

UNIT_TEST(module_rules_fire_and_stay_quiet) {
    static const struct {
        const char *module;
        double coverage;
        gboolean has_loops;
        const char *wanted;
    } CASES[] = {
        {"libsolver.so", 41, TRUE, "unanalysed_module 41"},
        {"libsolver.so", 9, TRUE, ""},
        {"libsolver.so", 41, FALSE, ""},
        {"libopenblas.so.0", 30, FALSE, "numerical_library 30"},
        {"libopenblas.so.0", 9, FALSE, ""},
        {"libopenblas.so.0", 30, TRUE, "unanalysed_module 30"},
        {"kernel", 41, TRUE, "system_module 41"},
        {"libc.so.6", 4, TRUE, ""},
        {"libm.so.6", 41, FALSE, "math_library 41"},
        {"libm.so.6", 4, TRUE, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *own = made_function(run, "main", 50);
        if (CASES[i].has_loops)
            made_loop(run, own, 10);
        row_set(run_add_function(run, CASES[i].module, "factor"), METRIC_COVERAGE, CASES[i].coverage);
        assert_findings(run, CASES[i].wanted);
    }
}

UNIT_TEST(a_math_library_linked_statically_is_known_by_its_names) {
    g_autoptr(Run) run = made_run(1);
    made_loop(run, made_function(run, "exponents", 50), 10);
    made_function(run, "__libm_tanh_l9", 6);
    made_function(run, "__powr8i4", 3);
    made_function(run, "exp", 1);
    assert_findings(run, "math_library 10");
}

UNIT_TEST(loops_that_name_no_module_could_be_anyones) {
    g_autoptr(Run) run = made_run(1);
    made_function(run, "main", 90);
    made_loop(run, NULL, 50)->module = "";
    assert_findings(run, "");
}

UNIT_TEST(system_time_that_was_not_sampled_is_shared_among_the_threads) {
    g_autoptr(Run) run = made_run(4);
    made_function(run, "solve", 100);
    run->unsampled_system_s = 120;
    assert_findings(run, "unsampled_system_time 30");
}

UNIT_TEST(counts_have_findings_only_if_they_follow_time) {
    for (int is_bytes = 0; is_bytes <= 1; is_bytes++) {
        g_autoptr(Run) run = made_run(1);
        run->profiled_s = MISSING;
        run->unit = is_bytes ? "bytes" : "instructions";
        row_set(run_add_function(run, "libgomp.so.1", "gomp_barrier_wait"), METRIC_COVERAGE, 30);
        assert_findings(run, is_bytes ? "" : "openmp_waiting 30");
    }
}
