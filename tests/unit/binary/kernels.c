/* Each test runs on what GCC and Clang make of tests/fixtures/perf/kernels.c. */
#include <elf.h>
#include <string.h>

#include "binary/compiled.h"
#include "model/detail.h"

#define KERNELS "perf/kernels.c"

static Row *loop_at(const Compiled *compiled, const Run *run, const char *mark, LoopLevel level) {
    for (guint i = 0; i < run->loops->len; i++) {
        Row *loop = run_loop(run, i);
        if (loop->place.first_line == marked_line(compiled, mark) && loop->level == level)
            return loop;
    }
    g_error("no %s loop starts at %s", LEVEL_NAMES[level], mark);
}

/* Returns a metric of the kernel's loop. Of several versions of the loop, the highest counts. */
static double kernel_metric(const Compiled *compiled, const char *kernel, MetricId metric) {
    g_autoptr(Run) run = analyse_compiled(compiled, kernel, NULL);
    double highest = MISSING;
    for (guint i = 0; i < run->loops->len; i++) {
        g_assert_cmpint(run_loop(run, i)->place.first_line, ==, marked_line(compiled, kernel));
        g_assert_cmpint(run_loop(run, i)->place.last_line, ==, marked_line(compiled, kernel) + 1);
        highest = fmax(highest, row_get(run_loop(run, i), metric));
    }
    return highest;
}

static double listed_samples(const Row *row, DetailPart part) {
    g_autoptr(cJSON) lines = cJSON_Parse(row_detail(row, part));
    const cJSON *line;
    double samples = 0;
    cJSON_ArrayForEach(line, lines) {
        samples += json_get_number(line, "samples");
    }
    return samples;
}

static void check_nest(const Compiled *compiled) {
    g_autoptr(Run) run = analyse_compiled(compiled, "nest", NULL);
    Row *function = run_function(run, 0), *middle = loop_at(compiled, run, "nest-middle", LEVEL_IN_BETWEEN);
    g_assert_true(middle->parent == loop_at(compiled, run, "nest-outer", LEVEL_OUTERMOST));
    g_assert_true(g_str_has_suffix(middle->place.file, "/kernels.c"));
    g_assert_cmpint(middle->place.last_line, ==, marked_line(compiled, "nest-inner") + 1);
    double own = row_get(function, METRIC_SELF_COVERAGE), inside = 0;
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        own += row_get(loop, METRIC_SELF_COVERAGE);
        if (loop->parent == middle) {
            g_assert_cmpint(loop->place.first_line, ==, marked_line(compiled, "nest-inner"));
            inside += row_get(loop, METRIC_SAMPLES);
        }
        assert_near(row_get(loop, METRIC_SAMPLES), listed_samples(loop, DETAIL_ASSEMBLY));
        assert_near(row_get(loop, METRIC_SELF_COVERAGE) / 100 * run->samples / 1000,
                    row_thread_time(loop, 0) + row_thread_time(loop, 1));
    }
    assert_near(own, 100);
    g_assert_cmpfloat(inside, >, 0);
    assert_near(row_get(middle, METRIC_SAMPLES),
                inside + row_get(middle, METRIC_SELF_COVERAGE) / 100 * run->samples);
    assert_contains(row_detail(middle, DETAIL_SOURCE), "c[i * n + j] += a[i * n + k] * b[k * n + j];");
}

static void check_inlining(const Compiled *compiled) {
    g_autoptr(Run) run = analyse_compiled(compiled, "inlined", NULL);
    Row *inner = loop_at(compiled, run, "stir", LEVEL_INNERMOST);
    g_assert_cmpint(inner->place.last_line, ==, marked_line(compiled, "stir") + 1);
    g_assert_cmpint(row_region(inner, 1)->first_line, ==, marked_line(compiled, "mix"));
    g_assert_true(inner->parent == loop_at(compiled, run, "inlined", LEVEL_OUTERMOST));
    assert_contains(row_detail(inner->parent, DETAIL_ASSEMBLY), "<report");
}

static void check_jumps(const Compiled *compiled) {
    g_autoptr(Run) switches = analyse_compiled(compiled, "switches", NULL);
    g_assert_true(loop_at(compiled, switches, "in-case", LEVEL_INNERMOST)->parent ==
                  loop_at(compiled, switches, "first-switch", LEVEL_OUTERMOST));
    g_assert_cmpint(loop_at(compiled, switches, "second-switch", LEVEL_SINGLE)->place.last_line, ==,
                    marked_line(compiled, "second-switch") + 7);
    g_autoptr(Run) threaded = analyse_compiled(compiled, "threaded", NULL);
    g_assert_cmpuint(threaded->loops->len, >, 0);
    g_autoptr(Run) no_loop = analyse_compiled(compiled, "no_loop", NULL);
    g_assert_cmpuint(no_loop->loops->len, ==, 0);
    g_autoptr(Run) guarded = analyse_compiled(compiled, "guarded", NULL);
    g_assert_cmpuint(guarded->loops->len, ==, 1);
    g_assert_cmpint(run_loop(guarded, 0)->place.first_line, ==, marked_line(compiled, "guarded"));
}

static void check_strides(const Compiled *compiled) {
    assert_near(kernel_metric(compiled, "axpy", METRIC_STRIDE_1), 2);
    assert_near(kernel_metric(compiled, "axpy", METRIC_ARRAY_ACCESS_EFFICIENCY), 100);
    assert_near(kernel_metric(compiled, "column", METRIC_STRIDE_N), 1);
    assert_near(kernel_metric(compiled, "column", METRIC_STRIDE_1), 0);
    g_assert_cmpfloat(kernel_metric(compiled, "spaced", METRIC_STRIDE_UNKNOWN), >=, 1);
    assert_near(kernel_metric(compiled, "gather", METRIC_STRIDE_INDIRECT), 1);
    assert_near(kernel_metric(compiled, "gather", METRIC_STRIDE_1), 1);
}

static void check_build(const char *command) {
    g_autoptr(Compiled) compiled = compile_fixture(command, KERNELS);
    if (!compiled)
        return;
    check_nest(compiled);
    check_inlining(compiled);
    check_jumps(compiled);
    check_strides(compiled);
    assert_near(kernel_metric(compiled, "axpy", METRIC_VECTORIZATION_RATIO),
                strstr(command, "-O3") ? 100 : 0);
    assert_near(kernel_metric(compiled, "recurrence", METRIC_VECTORIZATION_RATIO), 0);
}

UNIT_TEST(gcc_o1) {
    check_build("gcc -g -O1");
}

UNIT_TEST(gcc_o3) {
    check_build("gcc -g -O3");
}

UNIT_TEST(clang_o1) {
    check_build("clang -g -O1");
}

UNIT_TEST(clang_o3) {
    check_build("clang -g -O3");
}

UNIT_TEST(gcc_fixed_address_avx512) {
    check_build("gcc -g -O3 -march=skylake-avx512 -fno-pie -no-pie");
}

UNIT_TEST(clang_shared_library_avx2) {
    check_build("clang -gdwarf-4 -O3 -march=haswell -fPIC -shared");
}

UNIT_TEST(compiler_and_flags_come_from_debug_data) {
    g_autoptr(Compiled) compiled = compile_fixture("clang -g -O2 -grecord-command-line", KERNELS);
    if (!compiled)
        return;
    g_autoptr(Run) run = analyse_compiled(compiled, "axpy", NULL);
    assert_contains(run->compiler, "clang version");
    g_assert_null(strstr(run->compiler, " /"));
    g_assert_true(g_str_has_prefix(run->flags, "-"));
    assert_contains(run_function(run, 0)->compile_options, " -O2");
}

UNIT_TEST(link_time_optimisation_keeps_the_authors_flags) {
    g_autoptr(Compiled) compiled = compile_fixture("gcc -g -O2 -flto -fPIC -shared", KERNELS);
    if (!compiled)
        return;
    g_autoptr(Run) run = analyse_compiled(compiled, "axpy", NULL);
    g_assert_true(g_str_has_prefix(run->compiler, "GNU C"));
    assert_contains(run->flags, "-flto");
    g_assert_null(strstr(run->flags, "-fltrans"));
}

UNIT_TEST(without_debug_data_loops_have_no_lines) {
    g_autoptr(Compiled) compiled = compile_fixture("gcc -O1", KERNELS);
    if (!compiled)
        return;
    g_autoptr(Run) run = analyse_compiled(compiled, "nest", NULL);
    g_assert_cmpuint(run->loops->len, ==, 3);
    g_assert_null(run_loop(run, 0)->place.file);
    assert_warned(run, "Compile it with -g");
}

UNIT_TEST(another_build_gives_functions_only) {
    g_autoptr(Compiled) compiled = compile_fixture("gcc -g -O1", KERNELS);
    if (!compiled)
        return;
    g_autoptr(Run) run = analyse_compiled(compiled, "nest", "0123456789abcdef");
    g_assert_cmpuint(run->functions->len, ==, 1);
    g_assert_cmpuint(run->loops->len, ==, 0);
    assert_warned(run, "build id has changed");
}

UNIT_TEST(another_architecture_gives_functions_only) {
    g_autoptr(Compiled) compiled = compile_fixture("gcc -g -O1", KERNELS);
    if (!compiled)
        return;
    g_autofree char *content = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(compiled->binary, &content, &size, NULL));
    content[offsetof(Elf64_Ehdr, e_machine)] = (char)EM_AARCH64;
    g_assert_true(g_file_set_contents(compiled->binary, content, (gssize)size, NULL));
    g_autoptr(Run) run = analyse_compiled(compiled, "nest", NULL);
    g_assert_cmpuint(run->loops->len, ==, 0);
    assert_warned(run, "x86-64 code alone");
}

UNIT_TEST(a_stray_line_does_not_stretch_a_loop_over_the_one_before) {
    g_autoptr(Compiled) compiled = compile_fixture("gcc -O1 -g", "perf/stray.c");
    if (!compiled)
        return;
    g_autoptr(Run) run = analyse_compiled(compiled, "stray", NULL);
    g_assert_cmpuint(run->loops->len, ==, 2);
    int one = run_loop(run, 0)->place.first_line, other = run_loop(run, 1)->place.first_line;
    g_assert_cmpint(MIN(one, other), ==, marked_line(compiled, "first"));
    g_assert_cmpint(MAX(one, other), >=, marked_line(compiled, "second"));
}
