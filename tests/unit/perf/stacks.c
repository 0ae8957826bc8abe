#include "import/importing.h"
#include "model/source_view.h"

/* `stacks` holds a thread's id and its frames, outermost first, for each sample: "7 main f@libgomp.so". */
static Report *import_stacks(const char *const *stacks) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; stacks[i]; i++) {
        g_auto(GStrv) words = g_strsplit(stacks[i], " ", -1);
        g_string_append_printf(text, "app 7/%s 1.%03u: 1000000 cpu-clock:\n", words[0], i);
        for (guint frame = g_strv_length(words); frame-- > 1;) {
            g_auto(GStrv) parts = g_strsplit(words[frame], "@", 2);
            g_string_append_printf(text, "\t%x %s (%s)\n", frame, parts[0], parts[1] ? parts[1] : "/bin/app");
        }
        g_string_append_c(text, '\n');
    }
    return import_text("out", text->str);
}

#define STACKS(...) import_stacks((const char *const[]){__VA_ARGS__, NULL})

static double total_of(const Report *report, const char *name) {
    const Run *run = report_run(report, 0);
    g_autoptr(Run) view = source_view_new(run, run->call_stacks, SOURCE_OWN);
    return function_named(view, name)->total_coverage;
}

UNIT_TEST(a_worker_goes_under_the_opener_even_if_it_is_sampled_first) {
    g_autoptr(Report) report = STACKS(
        "8 start_thread@libc.so.6 gomp_thread_start@libgomp.so.1 sweep._omp_fn.0 leaf",
        "7 main step sweep GOMP_parallel@libgomp.so.1 sweep._omp_fn.0 leaf",
        "8 start_thread@libc.so.6 gomp_thread_start@libgomp.so.1 sweep._omp_fn.0 leaf", "7 main output");
    assert_near(total_of(report, "step"), 75);
    assert_near(total_of(report, "main"), 100);
    assert_missing(report_run(report, 0)->cut_stacks_percent);
}

UNIT_TEST(a_stack_that_ends_early_has_no_false_root) {
    g_autoptr(Report) report =
        STACKS("7 main solve leaf", "7 main", "7 solve leaf", "7 [unknown]@[unknown] solve leaf");
    const Run *run = report_run(report, 0);
    assert_near(run->cut_stacks_percent, 50);
    assert_near(total_of(report, "main"), 50);
    assert_near(total_of(report, "solve"), 75);
    assert_warned(run, "--call-graph dwarf");
    for (guint i = 0; i < run->call_stacks->routines->len; i++)
        g_assert_cmpstr(routine_at(run->call_stacks, i)->name, !=, "[unknown]");
}

UNIT_TEST(deep_recursion_counts_once) {
    g_autoptr(GString) deep = g_string_new("7 main");
    for (int level = 0; level < 20000; level++)
        g_string_append(deep, level % 2 ? " odd" : " even");
    g_autoptr(Report) report = STACKS(deep->str, "7 main even", "7 main", "7 main");
    assert_near(total_of(report, "even"), 50);
    assert_near(total_of(report, "odd"), 25);
    g_assert_cmpuint(report_run(report, 0)->call_stacks->nodes->len, >, 20000);
}
