#include "model/sample_run.h"

#include "model/finish.h"

Row *sample_function(Run *run, const char *module, const char *name, double coverage) {
    Row *function = run_add_function(run, module, name);
    row_set(function, METRIC_COVERAGE, coverage);
    return function;
}

Row *sample_loop(Run *run, Row *function, Row *parent, gint64 number, double own_coverage) {
    Row *loop = run_add_loop(run, function, "app", number);
    loop->parent = parent;
    loop->nesting = NESTING_KNOWN;
    row_set(loop, METRIC_SELF_COVERAGE, own_coverage);
    return loop;
}

void sample_finish(Run *run) {
    g_autoptr(GError) error = NULL;
    run_finish(run, &error);
    g_assert_no_error(error);
}

Run *sample_run(void) {
    Run *run = run_new();
    run->name = "sample";
    run->profiled_s = 10;
    Row *setup = sample_function(run, "app", "setup", 10);
    Row *solve = sample_function(run, "app", "solve", 60);
    sample_function(run, "libomp", "barrier", 30);
    Row *outer = sample_loop(run, solve, NULL, 1, 5);
    Row *inner = sample_loop(run, solve, sample_loop(run, solve, outer, 2, 0), 3, 40);
    row_add_region(inner, (Region){"solve.c", 12, 14});
    sample_loop(run, solve, NULL, 4, 10);
    sample_loop(run, setup, NULL, 5, 8);
    return run;
}
