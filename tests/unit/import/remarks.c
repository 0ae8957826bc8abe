#include <string.h>

#include "base/error.h"
#include "import/remarks/attach.h"
#include "unit.h"

typedef struct {
    const char *file;
    int first, last;
    LoopLevel level;
} MadeLoop;

#define LOOPS(...) ((const MadeLoop[]){__VA_ARGS__, {NULL}})
#define ONE_LOOP LOOPS({"/src/a.c", 10, 12, LEVEL_SINGLE})

static Run *run_with(const MadeLoop *loops) {
    Run *run = run_new();
    for (; loops->file; loops++) {
        Row *loop = run_add_loop(run, NULL, "app", NO_NUMBER);
        loop->level = (guint8)loops->level;
        row_add_region(loop, (Region){run_text(run, loops->file), loops->first, loops->last});
    }
    return run;
}

/* Returns a line "LOOP: LINE KIND TEXT" for each remark, starred if it is on vectorization, and then the
 * warnings; or the error. */
static char *outcome_for(const Run *run, const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Bundle) bundle = remark_bundle_new();
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    bundle_add_bytes(bundle, "build.log", bytes);
    g_autoptr(RemarkLog) log = remark_log_read(bundle, &error);
    g_autoptr(LoopRemarks) remarks = log ? remarks_for_loops(log, run, &error) : NULL;
    GString *out = g_string_new(error ? error->message : "");
    for (guint i = 0; remarks && i < run->loops->len; i++) {
        g_autoptr(cJSON) list = cJSON_Parse(g_hash_table_lookup(remarks->by_loop, run_loop(run, i)));
        for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
            g_string_append_printf(out, "%u: %.0f %s%s %s\n", i + 1, json_get_number(item, "line"),
                                   json_get_text(item, "kind"),
                                   g_strcmp0(json_get_text(item, "topic"), TOPIC_VECTORIZATION) ? "" : "*",
                                   json_get_text(item, "text"));
    }
    for (guint i = 0; remarks && i < remarks->warnings->len; i++)
        g_string_append(out, remarks->warnings->pdata[i]);
    return g_string_free(out, FALSE);
}

/* `wanted` is a glob. */
static void expect(const MadeLoop *loops, const char *log, const char *wanted) {
    g_autoptr(Run) run = run_with(loops);
    g_autofree char *got = outcome_for(run, log);
    if (!g_pattern_match_simple(wanted, got) ||
        (!g_str_has_suffix(wanted, "*") && strlen(got) != strlen(wanted)))
        g_assert_cmpstr(got, ==, wanted);
}

UNIT_TEST(gcc_lines_are_read_once_among_other_output) {
    expect(ONE_LOOP,
           "cc -O3 -c a.c\r\n"
           "a.c:11:3: warning: unused variable\r\n"
           "a.c:11:9: missed:   not inlinable: f/1 -> g/2\r\n"
           "2026-03-01T10:00:00.1Z a.c:10:3: optimized: loop vectorized using 32 byte vectors\r\n"
           "a.c:10:3: optimized: loop vectorized using 32 byte vectors\n"
           "a.c:12:1: note: ***** Analysis failed with vector mode V4DF\n"
           "a.c:13:1: missed: of no loop",
           "1: 10 optimized* loop vectorized using 32 byte vectors\n"
           "1: 11 missed not inlinable: f/1 -> g/2\n");
}

UNIT_TEST(an_old_gcc_calls_all_notes) {
    expect(ONE_LOOP,
           "a.c:10:3: note: misalign = 0 bytes\na.c:10:3: note: not vectorized: control flow in loop.\n",
           "1: 10 missed* not vectorized: control flow in loop.\n");
}

UNIT_TEST(clang_lines_lose_colours_tags_and_bookkeeping) {
    expect(ONE_LOOP,
           "\033[1ma.c:10:5: \033[0m\033[0;1;34mremark: \033[0m\033[1mloop not vectorized "
           "[-Rpass-missed=loop-vectorize]\033[0m\n   10 |   for (;;)\n\033[0;1;32m  ^\n"
           "\033[0ma.c:11:7: remark: loop not vectorized: unsafe dependence\n"
           "Same as at a.c:12:7 [-Rpass-analysis=loop-vectorize]\n"
           "a.c:10:1: remark: BasicBlock: body\nADD: 1\nMUL: 2\n [-Rpass-analysis=asm-printer]\n"
           "a.c:10:1: remark: 3 instructions in function [-Rpass-analysis=asm-printer]\n"
           "a.c:10:5: remark: unrolled loop by 4 [-Rpass=loop-unroll]\n"
           "a.c:12:5: warning: loop not vectorized: as asked [-Wpass-failed=transform-warning]\n"
           "remark: a.c:12:5: vectorized loop (width: 2)\n",
           "1: 10 missed* loop not vectorized\n"
           "1: 11 analysis* loop not vectorized: unsafe dependence Same as at a.c:12:7\n"
           "1: 12 missed* loop not vectorized: as asked\n"
           "1: 12 optimized* vectorized loop (width: 2)\n"
           "1: 10 optimized unrolled loop by 4\n");
}

UNIT_TEST(a_reason_stays_with_its_loop_and_other_lines_with_the_innermost) {
    expect(
        LOOPS({"a.c", 10, 20, LEVEL_OUTERMOST}, {"a.c", 12, 14, LEVEL_INNERMOST},
              {"a.c", 13, 13, LEVEL_INNERMOST}),
        "a.c:10:3: missed: couldn't vectorize loop\na.c:14:3: missed: not vectorized: outer\n"
        "a.c:12:3: missed: couldn't vectorize loop\n/usr/include/x.h:7:3: missed: not vectorized: call\n"
        "a.c:13:1: optimized: both copies\na.c:18:1: optimized: after\n",
        "1: 10 missed* couldn't vectorize loop\n1: 14 missed* not vectorized: outer\n1: 18 optimized after\n"
        "2: 12 missed* couldn't vectorize loop\n2: 7 missed* not vectorized: call\n2: 13 optimized both "
        "copies\n"
        "3: 13 optimized both copies\n");
}

UNIT_TEST(a_stretched_place_takes_only_its_regions) {
    g_autoptr(Run) run = run_with(LOOPS({"a.c", 10, 10, LEVEL_SINGLE}));
    Row *loop = run_loop(run, 0);
    row_add_region(loop, (Region){loop->place.file, 90, 92});
    row_add_region(loop, (Region){loop->place.file, 200, 201});
    loop->place.last_line = 92;
    g_autofree char *got =
        outcome_for(run, "a.c:50:1: missed: no\na.c:91:1: missed: yes\na.c:200:1: missed: no\n");
    g_assert_cmpstr(got, ==, "1: 91 missed yes\n");
}

UNIT_TEST(an_outer_loop_takes_no_line_that_may_be_anothers) {
    g_autoptr(Run) run = run_with(LOOPS({"a.c", 10, 10, LEVEL_OUTERMOST}, {"a.c", 20, 21, LEVEL_INNERMOST},
                                        {"a.c", 100, 900, LEVEL_OUTERMOST}));
    Row *outer = run_loop(run, 0);
    row_add_region(outer, (Region){outer->place.file, 20, 25});
    outer->place.last_line = 25;
    g_autofree char *got = outcome_for(
        run, "a.c:20:1: missed: A\na.c:24:1: missed: B\na.c:100:1: missed: C\na.c:500:1: missed: D\n");
    g_assert_cmpstr(got, ==, "1: 24 missed B\n2: 20 missed A\n3: 100 missed C\n");
}

UNIT_TEST(a_verdict_before_the_body_needs_a_full_log) {
#define VECTORIZED "a.c:8:3: optimized: loop vectorized\n"
#define ELSEWHERE "a.c:70:3: missed: couldn't vectorize loop\n"
    expect(ONE_LOOP, VECTORIZED ELSEWHERE, "1: 8 optimized* loop vectorized\n");
    expect(ONE_LOOP, VECTORIZED, "No remark in the log *");
    expect(LOOPS({"a.c", 10, 12, LEVEL_SINGLE}, {"a.c", 7, 9, LEVEL_SINGLE}), VECTORIZED ELSEWHERE,
           "2: 8 optimized* loop vectorized\n");
}

UNIT_TEST(lines_that_two_compilers_mixed_are_left_out) {
    expect(ONE_LOOP,
           "b.c:5:1: missed: a.c:10:3: optimized: loop vectorized\n"
           "a.c:10:1: missed: after a mixed line\n"
           "a.c:12:1: missed: sure\n"
           "a.c:11:3: optimized: the text of b.c\n"
           "the text of a.c\n",
           "1: 12 missed sure\nCompilers wrote to the log at the same time*");
}

UNIT_TEST(files_of_one_name_are_told_apart_or_left_out) {
    const MadeLoop *two = LOOPS({"/p/x/a.c", 10, 12, LEVEL_SINGLE}, {"/p/y/a.c", 10, 12, LEVEL_SINGLE});
    const char *both = "1: 10 missed X\n2: 10 missed Y\n";
    expect(two, "../y/./a.c:10:1: missed: Y\nx/a.c:10:1: missed: X\n", both);
    expect(two, "/moved/y/a.c:10:1: missed: Y\n/moved/build/../x/a.c:10:1: missed: X\n", both);
    expect(two,
           "make[1]: Entering directory '/p/x'\na.c:10:1: missed: X\nmake[1]: Leaving directory '/p/x'\n"
           "make[1]: Entering directory `/p/y'\na.c:10:1: missed: Y\n",
           both);
    expect(two,
           "make[1]: Entering directory '/p/x'\nmake[1]: Entering directory '/p/y'\na.c:10:1: missed: X\n",
           "Remarks on a.c were left out*");
    expect(LOOPS({"a.c", 10, 12, LEVEL_SINGLE}), "x/a.c:10:1: missed: X\ny/a.c:10:1: missed: Y\n",
           "Remarks on a.c were left out*");
    expect(ONE_LOOP, "/src/a.c:10:1: missed: X\n/lib/a.c:10:1: missed: Y\nlib/a.c:10:1: missed: Y\n",
           "1: 10 missed X\n");
    expect(LOOPS({"/my work/a.c", 10, 12, LEVEL_SINGLE}), "/my work/a.c:10:1: missed: X\n",
           "1: 10 missed X\n");
}
