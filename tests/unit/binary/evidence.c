/* Loops written in assembly, with made-up samples and registers, so that each fact has one right value. */
#include "unit.h"

#ifdef __x86_64__

#include <string.h>

#include "binary/evidence/study.h"
#include "model/detail.h"

/* `2b` is the top of the loop. */
#define LOOP_AFTER(name, setup, body)                                                                        \
    __asm__(".pushsection .rodata\n.intel_syntax noprefix\n" #name "_start:\n" setup "\n2:\n" body           \
            "\nret\n" #name "_end:\n.att_syntax\n.popsection");                                              \
    extern const guint8 name##_start[], name##_end[]
#define LOOP(name, body) LOOP_AFTER(name, "nop", body)
#define NEXT "\ninc rax\ncmp rax, rdx\njne 2b"
#define CODE(name) name##_start, name##_end

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSI = 6,
    RDI,
    ADDRESS = 0x1000,
    SAMPLES = 600,
};

static const double PERIOD_S = 5e-4, HERTZ = 3e9;
static const guint64 FIRST_ARRAY = 0x7f0000000000, SECOND_ARRAY = 0x7f8000000000;

/* The loop counts rax up to rdx, again and again, with arrays in rdi and rsi. */
typedef struct {
    const char *samples; /* a digit for each instruction from the loop's top; NULL for the same on each */
    guint64 trips;       /* 0 for no registers */
    double iteration_s;
    double jitter; /* the share by which the time between two samples varies */
    guint at;      /* the instruction at which the registers are sampled, from the top */
    void (*adjust)(guint64 *registers, guint64 pass);
} Scene;

static GArray *make_registers(const Scene *scene, guint64 address) {
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(RegisterSample));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double done = 0;
    for (guint i = 0; scene->trips && i < SAMPLES; i++) {
        done += PERIOD_S / scene->iteration_s * (1 + scene->jitter * g_rand_double_range(random, -1, 1));
        RegisterSample sample = {address, 0, i, PERIOD_S};
        sample.registers[RAX] = (guint64)done % scene->trips;
        sample.registers[RDX] = scene->trips;
        sample.registers[RDI] = FIRST_ARRAY;
        sample.registers[RSI] = SECOND_ARRAY;
        if (scene->adjust)
            scene->adjust(sample.registers, (guint64)done / scene->trips);
        g_array_append_val(samples, sample);
    }
    return samples;
}

/* Returns the row of the code's outermost loop, which lives until the next call. */
static const Row *study(const guint8 *start, const guint8 *end, Scene scene) {
    static Run *run;
    g_clear_pointer(&run, run_unref);
    run = run_new();
    Code *code = code_new(ADDRESS, (guint64)(end - start));
    g_assert_true(code_add_bytes(code, ADDRESS, start, code->size) && code_close(code));
    CompiledFunction *function = function_new(code, NULL, 0);
    g_autoptr(SourceFiles) sources = function->sources = source_files_new(NULL);
    const Loop *loop = loop_nest_loop(function->nest, function->nest->loops->len - 1);
    guint top = flow_graph_block(function->graph, loop->header)->first;
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(AddressTally));
    double total = 0;
    for (guint i = top; i + 1 < code->instructions->len; i++) {
        guint count = 20 * (!scene.samples ? 1 : (guint)(scene.samples[i - top] - '0'));
        g_array_append_vals(hits, &(AddressTally){code_instruction(code, i)->address, 0, count, count}, 1);
        total += count;
    }
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(AddressTally));
    g_autoptr(GArray) registers = make_registers(&scene, code_instruction(code, top + scene.at)->address);
    Sampling sampling = {run,
                         total,
                         total,
                         PERIOD_S,
                         {32 << 10, 1 << 20, 32 << 20, HERTZ, 256},
                         TRUE,
                         TRUE,
                         g_ptr_array_new()};
    function_add_rows(function, &sampling, run_add_function(run, "program", "kernel"), hits, calls,
                      registers);
    studies_finish(&sampling, FALSE);
    function_free(function);
    return run_loop(run, 0);
}

static const LoopEvidence *evidence_of(const guint8 *start, const guint8 *end) {
    return study(start, end, (Scene){0})->evidence;
}

static void assert_chain(const LoopEvidence *evidence, const char *kind, const char *combines,
                         double cycles) {
    g_assert_cmpstr(evidence->chain_kind, ==, kind);
    g_assert_cmpstr(evidence->chain_operator, ==, combines);
    assert_near(known_or(evidence->dependency_cycles, 0), cycles);
}

/* `wanted` has the counts of constant, contiguous, strided, unknown and indirect streams. */
static void assert_streams(const Row *loop, const char *wanted) {
    g_autofree char *found =
        g_strdup_printf("%g %g %g %g %g", row_get(loop, METRIC_STRIDE_0), row_get(loop, METRIC_STRIDE_1),
                        row_get(loop, METRIC_STRIDE_N), row_get(loop, METRIC_STRIDE_UNKNOWN),
                        row_get(loop, METRIC_STRIDE_INDIRECT));
    g_assert_cmpstr(found, ==, wanted);
}

static void assert_within(double value, double wanted, double share) {
    g_assert_cmpfloat_with_epsilon(value, wanted, share * wanted);
}

LOOP(mixed,
     "vmovupd ymm0, [rsi+8*rax]\nvfmadd231pd ymm0, ymm1, [rsp+8]\nvdivsd xmm2, xmm0, [rsp+64]\n"
     "vsqrtpd ymm3, ymm0\nvpermilpd ymm3, ymm3, 5\nvcvtsi2sd xmm4, xmm4, rax\nvaddsd xmm17, xmm2, xmm4\n"
     "vmovupd [rdi+8*rax], ymm3\nadd rax, 4\ncmp rax, rdx\njne 2b");

UNIT_TEST(the_mix_counts_each_sort_and_the_lanes_that_work) {
    const LoopEvidence *mix = evidence_of(CODE(mixed));
    const double found[] = {mix->instructions, mix->arithmetic, mix->integer, mix->divides,
                            mix->roots,        mix->loads,      mix->stores,  mix->shuffles,
                            mix->conversions,  mix->spills,     mix->flops};
    const double wanted[] = {11, 2, 2, 1, 1, 3, 1, 1, 1, 2, 8 + 1 + 4 + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++)
        assert_near(found[i], wanted[i]);
    g_assert_true(mix->divisor_is_invariant);
    g_assert_null(mix->chain_kind);
}

LOOP(dot, "vmovsd xmm1, [rsi+8*rax]\nvfmadd231sd xmm0, xmm1, [rdi+8*rax]" NEXT);
LOOP(sum_in_memory, "movsd xmm0, [rdi]\naddsd xmm0, [rsi+8*rax]\nmovsd [rdi], xmm0" NEXT);
LOOP(largest, "movsd xmm1, [rsi+8*rax]\nmaxsd xmm1, xmm0\nmovapd xmm0, xmm1" NEXT);
LOOP(largest_int, "mov ecx, [rsi+4*rax]\ncmp ebx, ecx\ncmovl ebx, ecx" NEXT);

UNIT_TEST(what_may_be_reordered_is_a_reduction) {
    assert_chain(evidence_of(CODE(dot)), CHAIN_REDUCTION, "+", 4);
    assert_chain(evidence_of(CODE(largest)), CHAIN_REDUCTION, "max", 3);
    assert_chain(evidence_of(CODE(largest_int)), CHAIN_REDUCTION, NULL, 2);
    const LoopEvidence *stored = evidence_of(CODE(sum_in_memory));
    assert_chain(stored, CHAIN_REDUCTION, "+", 8);
    g_assert_true(stored->chain_through_memory && stored->chain_is_float);
}

LOOP(damped, "vfmadd213sd xmm0, xmm1, [rsi+8*rax]" NEXT);
LOOP(prefix_sum, "addsd xmm0, [rsi+8*rax]\nmovsd [rdi+8*rax], xmm0" NEXT);
LOOP(alternating, "vmovsd xmm1, [rsi+8*rax]\nvsubsd xmm0, xmm1, xmm0" NEXT);
LOOP(until_large, "addsd xmm0, [rsi+8*rax]\ninc rax\ncomisd xmm0, xmm1\njb 2b");
LOOP(two_back, "movsd xmm0, [rdi+8*rax-16]\nmulsd xmm0, xmm1\nmovsd [rdi+8*rax], xmm0" NEXT);
LOOP(list, "mov rdi, [rdi+8]\ntest rdi, rdi\njne 2b");

UNIT_TEST(what_may_not_is_a_recurrence) {
    assert_chain(evidence_of(CODE(damped)), CHAIN_RECURRENCE, NULL, 4);
    assert_chain(evidence_of(CODE(prefix_sum)), CHAIN_RECURRENCE, NULL, 3);
    assert_chain(evidence_of(CODE(alternating)), CHAIN_RECURRENCE, NULL, 3);
    assert_chain(evidence_of(CODE(until_large)), CHAIN_RECURRENCE, NULL, 3);
    assert_chain(evidence_of(CODE(two_back)), CHAIN_RECURRENCE, NULL, 4.5);
    assert_chain(evidence_of(CODE(list)), CHAIN_POINTER, NULL, 5);
    assert_near(row_get(study(CODE(damped), (Scene){0}), METRIC_SPEEDUP_FULLY_VECTORIZED), 1);
}

LOOP(one_ahead, "movsd xmm0, [rdi+8*rax+8]\nmulsd xmm0, xmm1\nmovsd [rdi+8*rax], xmm0" NEXT);
LOOP(cleared, "pxor xmm0, xmm0\naddsd xmm0, [rsi+8*rax]\nmovsd [rdi+8*rax], xmm0" NEXT);
LOOP(indices, "vpaddd ymm0, ymm0, ymm1\nvmovdqu [rdi+8*rax], ymm0" NEXT);
LOOP(horner, "vmovsd xmm1, [rsi+8*rax]\nvmovapd xmm0, xmm2\n.rept 60\nvfmadd213sd xmm0, xmm1, xmm2\n.endr\n"
             "vmovsd [rdi+8*rax], xmm0" NEXT);

LOOP(last_value,
     "movsd xmm1, [rsi+8*rax]\naddsd xmm0, xmm1\nmovsd [rdi+8*rax], xmm0\nmovapd xmm0, xmm1" NEXT);
LOOP(read_late, "movsd [rdi+8*rax], xmm1\nmovsd xmm0, [rdi+8*rax+8]\nmovsd [rsi+8*rax], xmm0" NEXT);
LOOP(odd_from_even, "movsd xmm0, [rdi+8*rax-8]\nmulsd xmm0, xmm1\nmovsd [rdi+8*rax], xmm0\ninc rax" NEXT);

UNIT_TEST(iterations_may_share_values_without_a_chain) {
    g_assert_true(evidence_of(CODE(last_value))->shares_values);
    g_assert_true(evidence_of(CODE(read_late))->shares_values);
    g_assert_false(evidence_of(CODE(one_ahead))->shares_values);
    g_assert_false(evidence_of(CODE(odd_from_even))->shares_values);
    g_assert_false(evidence_of(CODE(cleared))->shares_values);
    g_assert_false(evidence_of(CODE(indices))->shares_values);
}

LOOP(scaled_pairs, "movupd xmm0, [rsi+8*rax]\nmulpd xmm0, xmm1\nmovups [rdi+8*rax], xmm0\ninc rax" NEXT);

UNIT_TEST(vectors_that_are_only_moved_have_the_elements_of_the_arithmetic) {
    assert_near(evidence_of(CODE(scaled_pairs))->elements, 2);
}

UNIT_TEST(independent_iterations_carry_nothing) {
    assert_chain(evidence_of(CODE(one_ahead)), NULL, NULL, 0);
    assert_chain(evidence_of(CODE(cleared)), NULL, NULL, 0);
    assert_chain(evidence_of(CODE(indices)), NULL, NULL, 0);
    g_assert_cmpstr(evidence_of(CODE(horner))->chain_kind, ==, CHAIN_EXPRESSION);
}

LOOP(spilled, "mov rcx, [rsp+8]\nmov rax, [rsp+16]\nmovsd xmm0, [rcx+8*rax]\nmov rcx, [rbx+24]\n"
              "movsd [rcx+8*rax], xmm0\nadd qword ptr [rsp+16], 1\ncmp rdx, [rsp+16]\njne 2b");
LOOP_AFTER(halves, "lea rcx, [rdi+32]",
           "vmovupd [rdi+rax], ymm0\nvmovupd [rcx+rax], ymm0\nadd rax, 64\ncmp rax, rdx\njne 2b");
LOOP(corners,
     "movsxd rcx, dword ptr [rsi+8*rax]\naddsd xmm0, [rdi+8*rcx]\nmovsxd rcx, dword ptr [rsi+8*rax+4]\n"
     "addsd xmm0, [rdi+8*rcx]" NEXT);
LOOP(column, "addsd xmm0, [rdi]\nadd rdi, rcx" NEXT);

UNIT_TEST(streams_are_followed_through_spills_and_copies) {
    const Row *loop = study(CODE(spilled), (Scene){0});
    assert_streams(loop, "2 2 0 0 0");
    g_assert_null(loop->evidence->chain_kind);
    assert_streams(study(CODE(halves), (Scene){0}), "0 1 0 0 0");
    assert_streams(study(CODE(corners), (Scene){0}), "0 1 0 0 1");
    assert_streams(study(CODE(column), (Scene){0}), "0 0 0 1 0");
}

static void walk_one_column(guint64 *registers, G_GNUC_UNUSED guint64 pass) {
    registers[RCX] = 80000;
    registers[RDI] += registers[RAX] * registers[RCX];
}

static void walk_all_columns(guint64 *registers, guint64 pass) {
    walk_one_column(registers, pass);
    registers[RDI] += pass % 10000 * 8;
}

UNIT_TEST(registers_give_the_stride_and_tell_a_range_from_a_footprint) {
    Scene scene = {"09100", 500, 3e-9, 0.5, .adjust = walk_all_columns};
    const Row *loop = study(CODE(column), scene);
    assert_streams(loop, "0 0 1 0 0");
    assert_near(g_array_index(loop->evidence->streams, Stream, 0).stride_bytes, 80000);
    assert_near(loop->evidence->trip_count, 500);
    assert_within(row_get(loop, METRIC_WORKING_SET), 500 * 80000, 0.1);
    g_assert_cmpfloat(loop->evidence->memory_cycles, >, loop->evidence->dependency_cycles);
    scene.adjust = walk_one_column;
    loop = study(CODE(column), scene);
    assert_within(row_get(loop, METRIC_WORKING_SET), 500 * 64, 0.2);
    assert_missing(loop->evidence->memory_cycles);
}

LOOP(scale, "movsd xmm0, [rsi+8*rax]\nmulsd xmm0, xmm1\nmovsd [rdi+8*rax], xmm0" NEXT);

static void take_turns(guint64 *registers, guint64 pass) {
    registers[RSI] += pass % 3 << 32;
}

static void work_in_place(guint64 *registers, G_GNUC_UNUSED guint64 pass) {
    registers[RSI] = registers[RDI] - 8;
}

UNIT_TEST(a_working_set_holds_each_array_once_and_no_gap_between_them) {
    Scene scene = {NULL, 10000, 1e-9, 0.5, .adjust = take_turns};
    assert_within(row_get(study(CODE(scale), scene), METRIC_WORKING_SET), 4 * 80000, 0.1);
    scene.adjust = work_in_place;
    const Row *loop = study(CODE(scale), scene);
    assert_within(row_get(loop, METRIC_WORKING_SET), 80000, 0.1);
    assert_chain(loop->evidence, CHAIN_RECURRENCE, NULL, 9);
}

static void take_rows(guint64 *registers, guint64 pass) {
    guint64 row = 8 * registers[RDX] * (pass % ((4 << 20) / (8 * registers[RDX])));
    registers[RSI] += row;
    registers[RDI] += row;
}

UNIT_TEST(rows_beyond_l2_are_far_unless_they_may_be_a_tile) {
    Scene scene = {"090100", 1024, 1e-9, 0.9, .adjust = take_rows};
    g_assert_cmpfloat(study(CODE(scale), scene)->evidence->memory_cycles, >, 0);
    scene.trips = 32;
    assert_missing(study(CODE(scale), scene)->evidence->memory_cycles);
}

UNIT_TEST(a_long_pass_is_timed_and_its_excess_goes_to_memory) {
    const Row *loop = study(CODE(scale), (Scene){"090100", 20000000, 4e-9, 0.3});
    assert_within(row_get(loop, METRIC_GFLOPS), 0.25, 0.03);
    assert_within(row_get(loop, METRIC_BANDWIDTH), 4, 0.03);
    assert_within(loop->evidence->memory_cycles, 12, 0.03);
    assert_near(row_get(loop, METRIC_SPEEDUP_FULLY_VECTORIZED), 1);
    loop = study(CODE(dot), (Scene){"00900", 20000000, 4 / HERTZ, 0.1});
    g_assert_cmpfloat(loop->evidence->memory_cycles, <, loop->evidence->dependency_cycles);
}

/* A pass that takes nearly a whole number of periods seems to creep, as a wheel does in a film. */
UNIT_TEST(a_pace_is_right_or_absent_whatever_the_length_of_a_pass) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    guint timed = 0;
    for (guint i = 0; i < 150; i++) {
        double periods = i % 2 ? 1 / (g_rand_int_range(random, 1, 5) + g_rand_double_range(random, 0.01, 0.3))
                               : exp(g_rand_double_range(random, -5, 5));
        double iteration_s = g_rand_double_range(random, 0.4e-9, 3e-9);
        Scene scene = {NULL, (guint64)(periods * PERIOD_S / iteration_s), iteration_s, 0.04};
        double rate = row_get(study(CODE(scale), scene), METRIC_ITERATION_RATE);
        timed += is_known(rate) ? 1 : 0;
        if (is_known(rate))
            assert_within(rate, 1 / iteration_s, 0.1);
    }
    g_assert_cmpuint(timed, >, 10);
}

LOOP(sometimes, "movsd xmm0, [rsi+8*rax]\ncomisd xmm0, xmm1\njb 3f\ndivsd xmm0, xmm2\naddsd xmm0, xmm2\n"
                "3:\nmovsd [rdi+8*rax], xmm0" NEXT);
LOOP(either, "test byte ptr [rsi+4*rax], 1\nje 3f\nadd rcx, 1\nadd rbx, 1\njmp 4f\n3:\nsub rcx, 1\nsub rbx, "
             "2\n4:" NEXT);

UNIT_TEST(the_path_is_the_one_that_was_sampled) {
    assert_near(study(CODE(sometimes), (Scene){"111001111"})->evidence->divides, 0);
    const LoopEvidence *evidence = study(CODE(sometimes), (Scene){"010091000"})->evidence;
    assert_near(evidence->divides, 1);
    assert_near(evidence->branches, 1);
}

LOOP(seek, "cmp [rsi+4*rax], ecx\njg 3f" NEXT "\n3:");

LOOP(checked, "cmp rax, rcx\nje 3f\nadd [rsi+4*rax], ebx" NEXT "\n3:");

UNIT_TEST(a_search_or_a_check_exits_early) {
    g_assert_true(study(CODE(checked), (Scene){"111111"})->evidence->exits_early);
    g_assert_true(study(CODE(seek), (Scene){"11111"})->evidence->exits_early);
    g_assert_false(study(CODE(sometimes), (Scene){"111001111"})->evidence->exits_early);
}

UNIT_TEST(only_the_clock_shows_wrong_guesses) {
    Scene scene = {"1309009101", 20000000, 12 / HERTZ, 0.1};
    const LoopEvidence *evidence = study(CODE(either), scene)->evidence;
    assert_within(evidence->branch_cycles, 10, 0.1);
    g_assert_cmpfloat(evidence->memory_cycles, <, evidence->branch_cycles);
    scene.iteration_s = 2.5 / HERTZ;
    assert_missing(study(CODE(either), scene)->evidence->branch_cycles);
    assert_missing(study(CODE(either), (Scene){scene.samples})->evidence->branch_cycles);
}

UNIT_TEST(a_divide_that_is_waited_for_costs_its_share_of_the_time) {
    Scene scene = {"010080100", 20000000, 20 / HERTZ, 0.1};
    assert_within(study(CODE(sometimes), scene)->evidence->divider_cycles, 16, 0.05);
}

UNIT_TEST(a_sample_counts_for_the_slow_instruction_before_it) {
    const Row *loop = study(CODE(sometimes), (Scene){"000090100"});
    assert_near(loop->evidence->divider_percent, 90);
    g_autoptr(cJSON) assembly = cJSON_Parse(row_detail(loop, DETAIL_ASSEMBLY));
    g_autofree char *divide = cJSON_PrintUnformatted(cJSON_GetArrayItem(assembly, 3));
    assert_contains(divide, "\"text\":\"divsd xmm0, xmm2\",\"samples\":180,\"roles\":[\"divide\"]");
    assert_near(json_get_number(cJSON_GetArrayItem(assembly, 4), "samples"), 0);
}

#endif
