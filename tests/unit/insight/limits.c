#include <string.h>

#include "analysis/insight/answer.h"
#include "analysis/limits/cause.h"
#include "analysis/limits/change.h"
#include "expect_findings.h"
#include "model/detail.h"

/* What every made loop has, unless its own fields, which come first, say otherwise. */
#define USUAL                                                                                                \
    "'path_percent':100,'elements':1,'instructions':8,'loads':2,'stores':1,'calls':0,'divides':0,"           \
    "'arithmetic_cycles':0.5,'load_store_cycles':1,'front_end_cycles':0.9,'model':'a "                       \
    "model','l2_bytes':1048576,"                                                                             \
    "'streams':[{'kind':'contiguous','percent':50}]"
#define SUM                                                                                                  \
    "'chain_kind':'reduction','chain_operator':'+','chain_is_float':true,'chain_variable':'sum','chain_"     \
    "line':19,"
#define ORDERED_SUM SUM "'dependency_cycles':4,"
#define RECURRENCE "'chain_kind':'recurrence','dependency_cycles':4,"
#define COLUMNS "'streams':[{'kind':'strided','stride_bytes':4096,'percent':90}],"
#define SEARCH                                                                                               \
    "'memory_cycles':8,'memory_percent':83,'streams':[{'kind':'unknown','range_bytes':6e6,'percent':83}],"
#define GCC "GNU C17 13 -O3 -march=native"

static Row *add_evident_loop(Run *run, Row *function, double coverage, const char *fields) {
    Row *loop = made_loop(run, function, coverage);
    g_autofree char *json = g_strconcat("{", fields, USUAL, "}", NULL);
    loop->evidence = evidence_from_text(g_strdelimit(json, "'", '"'));
    g_assert_nonnull(loop->evidence);
    row_set(loop, METRIC_WORKING_SET, loop->evidence->memory_cycles > 0 ? 1 << 30 : 4096);
    row_set(loop, METRIC_VECTORIZATION_RATIO, 0);
    row_set(loop, METRIC_VECTOR_LENGTH_USE, 25);
    return loop;
}

UNIT_TEST(evidence_gives_a_limit_and_a_sentence) {
    static const struct {
        const char *fields, *limit, *says;
    } CASES[] = {
        {ORDERED_SUM, "dependency",
         "Each iteration waits 4 cycles for `sum`, line 19; the processor could do it in 1."},
        {ORDERED_SUM "'elements':4,'model':null,", "dependency", "waits about 1 cycle for"},
        {ORDERED_SUM "'trip_count':3,", "load_store", "not seen to wait"},
        {SUM "'dependency_cycles':1,", "load_store", "loads and stores"},
        {"'divider_cycles':5,'divides':1,'divide_file':'/src/b.h','divide_line':7,", "divider",
         "a division, b.h:7"},
        {"'memory_cycles':14,", "memory", "It streams through 1 GiB, and the L2 cache holds 1 MiB."},
        {"'memory_cycles':60,'path_percent':30," COLUMNS, "memory", "steps of 4 KiB"},
        {"'memory_cycles':14,'memory_percent':94,'access_line':7,", "memory",
         "94% of its samples wait for memory, above all at line 7. It streams"},
        {"'memory_cycles':14,'measured_cycles':14,'memory_percent':94,", "memory", "waits about 14 cycles"},
        {"'memory_cycles':0.7,'memory_percent':88,", "memory", "88% of its samples"},
        {"'memory_cycles':0.5,'memory_percent':88,", "load_store", "not seen to wait"},
        {SEARCH, "memory", "It jumps through 1 GiB"},
        {"'memory_cycles':2," ORDERED_SUM, "dependency", "could do it in 2."},
        {"'call_percent':90,'calls':1,'callee':'exp',", "call",
         "90% of its time goes to what it calls, above all `exp`"},
        {"'branch_cycles':8,'path_percent':40,", "branch", "hard to predict"},
        {"'arithmetic_cycles':3," RECURRENCE, "dependency", "a value from the one before it"},
        {"'arithmetic_cycles':6," RECURRENCE, "arithmetic", "cannot use vectors"},
        {"'front_end_cycles':2,", "front_end", "issue"},
        {"'chain_kind':'expression','dependency_cycles':40,", "dependency", "for its own steps"},
        {"'branch_percent':50,", NULL, "may be hard to predict"},
        {"'branch_percent':50,'measured_cycles':1.2,", "load_store", "not seen to wait"},
        {"'streams':[{'kind':'indirect','percent':90}],", NULL, "which memory it reads"},
        {"'calls':1,", NULL, "no call stacks"},
        {"'path_percent':20,", NULL, "many paths"},
        {"'measured_cycles':30,", NULL, "timed at 30 cycles"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *loop = add_evident_loop(run, NULL, 40, CASES[i].fields);
        finished_costs(run);
        g_autofree char *cause = loop_cause(run, loop);
        g_assert_cmpstr(LIMIT_NAMES[loop->limit], ==, CASES[i].limit);
        assert_contains(cause, CASES[i].says);
    }
}

UNIT_TEST(a_loop_whose_addresses_are_unknown_is_not_said_to_be_in_the_cache) {
    g_autoptr(Run) run = made_run(1);
    Row *loop = add_evident_loop(run, NULL, 40, "");
    row_set(loop, METRIC_WORKING_SET, MISSING);
    finished_costs(run);
    g_assert_cmpint(loop->limit, ==, LIMIT_UNKNOWN);
}

UNIT_TEST(one_views_ports_are_read_by_its_own_legend) {
    static const char LEGEND[] = "Execution ports to units layout:\n - P0: ALU\n - P1: VPU, FP store data\n"
                                 " - P2: store address, load\n\n";
    static const struct {
        const char *bottlenecks, *advice, *limit;
    } CASES[] = {
        {"P2", LEGEND, "load_store"},
        {"micro-operation queue, P0, P1", LEGEND, "arithmetic"},
        {"P4, P5", "reading data (load units are a bottleneck)", "load_store"},
        {"P0", "(the divide/square root unit is a bottleneck)", "divider"},
        {"P0", "Cycles executing div or sqrt instructions: 2.00-4.00", "divider"},
        {NULL, "Longest recurrence chain latency (RecMII): 4.00", "dependency"},
        {"micro-operation queue", "Longest recurrence chain latency (RecMII): 1.00", "front_end"},
        {"P4, P5", "Nothing on units", NULL},
        {NULL, LEGEND, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *loop = made_loop(run, NULL, 40);
        g_autoptr(cJSON) advice = cJSON_CreateArray();
        detail_add_advice(advice, "expert", "Back-end", CASES[i].advice);
        row_set_detail(loop, DETAIL_ADVICE, advice);
        row_set(loop, METRIC_CYCLES, 4);
        loop->bottlenecks = run_text(run, CASES[i].bottlenecks);
        finished_costs(run);
        g_assert_cmpstr(LIMIT_NAMES[loop->limit], ==, CASES[i].limit);
        g_assert_cmpstr(limit_basis(loop), ==, CASES[i].limit ? "l1_model" : NULL);
    }
}

UNIT_TEST(the_one_fix_fits_cause_language_and_flags) {
    static const struct {
        const char *fields, *options, *file, *rule, *says, *never;
    } CASES[] = {
        {ORDERED_SUM, GCC, "a.c", "dependency", "`#pragma omp simd reduction(+:sum)`", "-march"},
        {ORDERED_SUM, GCC " -mpopcnt", "a.c", "dependency", "and build with -fopenmp-simd", "-march"},
        {ORDERED_SUM, GCC " -fno-openmp", "a.c", "dependency", "and build with -fopenmp-simd", "-march"},
        {ORDERED_SUM, GCC " -fopenmp=libomp", "a.c", "dependency", "#pragma omp simd", "-fopenmp"},
        {ORDERED_SUM, GCC " -fopenmp", "a.f90", "dependency", "`!$omp simd reduction(+:sum)`", "-fopenmp"},
        {ORDERED_SUM, GCC " -ffast-math", "a.c", "dependency", "partial results", "simd"},
        {ORDERED_SUM, NULL, "a.rs", "dependency", "reorder", "simd"},
        {"'chain_through_memory':true," ORDERED_SUM, GCC, "a.c", "dependency", "reduction(+:local)", ":sum"},
        {"'chain_variable':'*out'," ORDERED_SUM, GCC, "a.c", "dependency", "local variable", "*out"},
        {"'shares_values':true,", GCC, "a.c", "scalar_loop", "could give wrong results", "#pragma"},
        {RECURRENCE, GCC, "a.c", "dependency", "side by side", "simd"},
        {"'divider_cycles':5,'divisor_is_invariant':true,", GCC, "a.c", "divider", "reciprocal once", "simd"},
        {"'divider_cycles':5,'roots':1,", GCC, "a.c", "divider", "-fno-math-errno", "simd"},
        {"'divider_cycles':5,'roots':1,", GCC, "a.f90", "divider", "!$omp simd", "errno"},
        {SEARCH, GCC, "a.c", "memory_wait", "Sort the look-ups", "merge"},
        {"'memory_cycles':14,", GCC, "a.c", "memory_wait", "fewer bytes", "simd"},
        {"'memory_cycles':60," COLUMNS, GCC, "a.c", "memory_wait", "last index", "simd"},
        {"'memory_cycles':60," COLUMNS, GCC, "a.f90", "memory_wait", "first index", "simd"},
        {"'arithmetic_cycles':6," ORDERED_SUM, GCC, "a.c", "scalar_loop", "reduction(+:sum)", "Ask"},
        {"'divider_cycles':1.1,'divisor_is_invariant':true,", GCC, "a.c", "scalar_loop", "overlap",
         "reciprocal"},
        {"'calls':1,'call_percent':30,'callee':'exp',", GCC, "a.c", "scalar_loop", "vector version",
         "inline"},
        {"'spills':60,'loads':80,'load_store_cycles':40," COLUMNS, GCC, "a.c", "spills", "Split", "simd"},
        {COLUMNS, GCC, "a.c", "strided_access", "last index", "simd"},
        {"'branches':22,'branch_percent':57," COLUMNS, GCC, "a.c", "scalar_loop", "branches", "index"},
        {"'arithmetic_cycles':6,'arithmetic':9,'streams':[{'kind':'indirect','is_written':true,'percent':9}]"
         "," ORDERED_SUM,
         GCC, "a.c", "scalar_loop", "packed array", "simd"},
        {"'exits_early':true,", GCC, "a.c", "scalar_loop", "bisect", "simd"},
        {"'streams':[{'kind':'contiguous','stride_bytes':40,'percent':50}],", GCC, "a.c", "scalar_loop",
         "each field", "simd"},
        {"'branches':2,", GCC, "a.c", "scalar_loop", "branches", "Ask"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *function = made_function(run, "solve", 80),
            *loop = add_evident_loop(run, function, 40, CASES[i].fields);
        function->compile_options = run_text(run, CASES[i].options);
        loop->place.file = run_text(run, CASES[i].file);
        Costs costs = finished_costs(run);
        g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
        g_assert_cmpuint(findings->len, ==, 1);
        const Finding *finding = &g_array_index(findings, Finding, 0);
        g_assert_cmpstr(finding->rule, ==, CASES[i].rule);
        assert_contains(finding->advice, CASES[i].says);
        g_assert_null(strstr(finding->advice, CASES[i].never));
        g_assert_null(strchr(finding->advice, '{'));
    }
}

UNIT_TEST(a_fortran_sum_of_one_line_is_not_taken_for_a_do_loop) {
    for (int lines = 1; lines <= 3; lines += 2) {
        g_autoptr(Run) run = made_run(1);
        Row *function = made_function(run, "sweep", 80),
            *loop = add_evident_loop(run, function, 40, "'chain_variable':'flux(l)'," ORDERED_SUM);
        function->compile_options = run_text(run, "GNU Fortran2008 13 -O3 -march=native");
        loop->place = (Region){run_text(run, "a.f90"), 401, 400 + lines};
        Costs costs = finished_costs(run);
        g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
        const Finding *finding = &g_array_index(findings, Finding, 0);
        assert_contains(finding->statement, lines == 1 ? "in order" : "in memory");
        g_assert_cmpint(strstr(finding->advice, "as a DO loop. Or leave it") != NULL, ==, lines == 1);
    }
}

UNIT_TEST(o3_is_tried_first_unless_branches_take_up_the_loop) {
    for (int heavy = 0; heavy <= 1; heavy++) {
        g_autoptr(Run) run = made_run(1);
        Row *function = made_function(run, "solve", 80);
        add_evident_loop(run, function, 40, heavy ? "'branches':22,'branch_percent':57," : "'branches':1,");
        function->compile_options = run_text(run, "GNU C17 13 -O2 -march=native");
        finished_costs(run);
        assert_first_finding_says(run, heavy ? "Turn the branches" : "Try -O3 first");
    }
}

UNIT_TEST(a_short_sum_is_not_told_to_use_vectors) {
#define GATHER "'streams':[{'kind':'contiguous','percent':30},{'kind':'indirect','percent':3}],"
    static const struct {
        const char *fields, *says;
    } CASES[] = {
        {"'trip_count':27," GATHER ORDERED_SUM, "two partial sums"},
        {GATHER ORDERED_SUM, "two partial sums"},
        {"'trip_count':27,'arithmetic_cycles':6," GATHER ORDERED_SUM, "two partial sums"},
        {"'trip_count':12," ORDERED_SUM, "two partial sums"},
        {"'trip_count':40,'instructions':50," GATHER ORDERED_SUM, "#pragma omp simd"},
        {"'trip_count':500," GATHER ORDERED_SUM, "#pragma omp simd"},
        {"'trip_count':27," ORDERED_SUM, "#pragma omp simd"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *outer = made_loop(run, NULL, 0);
        add_evident_loop(run, NULL, 40, CASES[i].fields)->parent = outer;
        finished_costs(run);
        assert_first_finding_says(run, CASES[i].says);
    }
}

UNIT_TEST(a_recurrence_down_a_column_is_swapped_with_the_loop_around_it) {
    g_autoptr(Run) run = made_run(1);
    Row *outer = made_loop(run, NULL, 0);
    add_evident_loop(run, NULL, 40, RECURRENCE COLUMNS)->parent = outer;
    Costs costs = finished_costs(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    assert_contains(g_array_index(findings, Finding, 0).advice, "Swap this loop");
}

UNIT_TEST(a_saving_is_what_removing_the_cause_could_give) {
    static const struct {
        const char *fields, *wanted;
    } CASES[] = {
        {ORDERED_SUM, "dependency 37.5"},                    /* 4 cycles to a quarter of 1 */
        {"'memory_cycles':2," ORDERED_SUM, "dependency 20"}, /* memory is next */
        {"'memory_cycles':10,", "memory_wait 36"},           /* and nothing for vectors */
        {"'arithmetic_cycles':6," RECURRENCE, ""},           /* it cannot be vectorized */
        {"'memory_cycles':4.2,'memory_percent':55," ORDERED_SUM, "memory_wait 22"}, /* a tie is no silence */
        {"'memory_cycles':0.75,", "scalar_loop 10"},
        {"'measured_cycles':30,", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        add_evident_loop(run, NULL, 40, CASES[i].fields);
        assert_findings(run, CASES[i].wanted);
    }
}

UNIT_TEST(wider_vectors_are_promised_nothing_where_loops_wait_for_memory) {
    g_autoptr(Run) run = made_run(1);
    Row *function = made_function(run, "solve", 40);
    function->compile_options = run_text(run, "GNU C17 13 -O3");
    row_set(add_evident_loop(run, function, 40, "'memory_cycles':10,"), METRIC_VECTORIZATION_RATIO, 100);
    assert_findings(run, "memory_wait 36");
}

UNIT_TEST(loops_with_one_cause_and_fix_are_one_finding) {
    g_autoptr(Run) run = made_run(1);
    add_evident_loop(run, NULL, 8, ORDERED_SUM);
    add_evident_loop(run, NULL, 4, RECURRENCE);
    for (int i = 0; i < 25; i++)
        add_evident_loop(run, NULL, 0.8, "'memory_cycles':10,");
    assert_findings(run, "memory_wait 18, dependency 7.5, dependency 3.75");
    Costs costs = costs_of_run(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    g_assert_cmpuint(g_array_index(findings, Finding, 0).places->len, ==, 25);
    assert_contains(g_array_index(findings, Finding, 0).statement, "like 24 other loops");
    assert_contains(g_array_index(findings, Finding, 0).evidence,
                    "It takes 0.8 s, or 20 s with the rest. Each");
}

UNIT_TEST(a_loop_and_its_remainder_are_one_place) {
    g_autoptr(Run) run = made_run(1);
    Region place = add_evident_loop(run, NULL, 8, ORDERED_SUM)->place;
    add_evident_loop(run, NULL, 8, ORDERED_SUM)->place = place;
    assert_findings(run, "dependency 15");
    Costs costs = costs_of_run(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    g_assert_null(g_array_index(findings, Finding, 0).places);
}

UNIT_TEST(a_remainder_loop_gets_no_advice_of_its_own) {
    g_autoptr(Run) run = made_run(1);
    Region place = add_evident_loop(run, NULL, 70, "'memory_cycles':10,")->place;
    add_evident_loop(run, NULL, 10, "'memory_cycles':10,'streams':[{'kind':'indirect','percent':50}],")
        ->place = place;
    assert_findings(run, "memory_wait 72");
}

UNIT_TEST(start_here_also_names_what_takes_much_more) {
    for (int hot = 8; hot <= 23; hot += 15) {
        g_autoptr(Run) run = made_run(1);
        add_evident_loop(run, made_function(run, "total", 7), 7, ORDERED_SUM);
        add_evident_loop(run, made_function(run, "march", hot), hot, "'arithmetic_cycles':6," RECURRENCE);
        Costs costs = finished_costs(run);
        g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
        g_autoptr(Sentence) answer = run_answer(&costs, findings);
        assert_contains(answer->text->str, "Start here: total");
        g_assert_cmpint(strstr(answer->text->str, "23 s, goes to march, app.c:2-3, which is limited by") !=
                            NULL,
                        ==, hot == 23);
    }
}

UNIT_TEST(start_here_does_not_name_again_what_its_other_loops_cover) {
    g_autoptr(Run) run = made_run(1);
    const char *fields = "'memory_cycles':2.8," ORDERED_SUM;
    add_evident_loop(run, made_function(run, "product", 28), 28, fields);
    Row *smooth = made_function(run, "smooth", 65);
    add_evident_loop(run, smooth, 25, fields);
    add_evident_loop(run, smooth, 24, fields);
    Costs costs = finished_costs(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    g_autoptr(Sentence) answer = run_answer(&costs, findings);
    assert_contains(answer->text->str, "like 2 other loops");
    g_assert_null(strstr(answer->text->str, "More time"));
}

UNIT_TEST(a_change_is_explained_only_by_what_points_its_way) {
    static const struct {
        const char *slow, *fast, *when_faster, *when_slower;
        double vectorized;
    } CASES[] = {
        {"", "", "now vectorized", "no longer vectorized", 100},
        {"'memory_cycles':9,", "", "no longer waits for memory", "now waits for memory"},
        {"'divider_cycles':5,'divides':1,", "", "a divide was removed", "a divide was added"},
        {"'front_end_cycles':2,", "", NULL, NULL},
        {"'memory_cycles':9,", "'path_percent':9,", NULL, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = made_run(1);
        Row *slow = add_evident_loop(run, NULL, 40, CASES[i].slow),
            *fast = add_evident_loop(run, NULL, 10, CASES[i].fast);
        row_set(fast, METRIC_VECTORIZATION_RATIO, CASES[i].vectorized);
        finished_costs(run);
        g_autofree char *faster = loop_change_reason(slow, fast, TRUE),
                        *slower = loop_change_reason(fast, slow, FALSE);
        g_assert_cmpstr(faster, ==, CASES[i].when_faster);
        g_assert_cmpstr(slower, ==, CASES[i].when_slower);
        g_assert_null(loop_change_reason(slow, fast, FALSE));
    }
}

UNIT_TEST(one_views_divider_is_reported_where_vectors_would_not_help) {
    g_autoptr(Run) run = made_run(1);
    Row *loop = made_loop(run, NULL, 90);
    row_set_detail_text(loop, DETAIL_ADVICE, "[{\"text\":\"the divide/square root unit is a bottleneck\"}]");
    row_set(loop, METRIC_VECTORIZATION_RATIO, 100);
    row_set(loop, METRIC_SPEEDUP_FULLY_VECTORIZED, 1);
    assert_findings(run, "divider 90");
}

UNIT_TEST(a_loop_that_holds_loops_is_not_blamed_for_its_strides) {
    g_autoptr(Run) run = made_run(1);
    Row *outer = add_evident_loop(run, NULL, 40, "'memory_cycles':60," COLUMNS);
    outer->level = LEVEL_OUTERMOST;
    made_loop(run, NULL, 0)->parent = outer;
    assert_findings(run, "memory_wait 39.33");
    assert_first_finding_says(run, "Move fewer bytes");
    assert_first_finding_says(run, "It streams through");
}
