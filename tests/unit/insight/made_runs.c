#include "made_runs.h"

Run *made_run(double threads) {
    Run *run = run_new();
    run->name = run_text(run, "made");
    run->profiled_s = 100;
    run->threads = threads;
    return run;
}

Row *made_function(Run *run, const char *name, double coverage) {
    return sample_function(run, "app", name, coverage);
}

Row *made_loop(Run *run, Row *function, double coverage) {
    Row *loop = run_add_loop(run, function, function ? NULL : "app", run->loops->len);
    loop->nesting = NESTING_KNOWN;
    row_set(loop, METRIC_SELF_COVERAGE, coverage);
    row_add_region(loop, (Region){run_text(run, "app.c"), (int)loop->id, (int)loop->id + 1});
    return loop;
}

void made_thread(Run *run, double time_s, double waiting_percent) {
    g_autofree char *name = g_strdup_printf("%u", run->thread_list->len);
    Thread *thread = run_add_thread(run, "node", "1", name);
    thread->time_s = time_s;
    categories_add(&thread->categories, CATEGORY_OPENMP, waiting_percent);
    categories_add(&thread->categories, CATEGORY_APPLICATION, 100 - waiting_percent);
}

Costs finished_costs(Run *run) {
    sample_finish(run);
    return costs_of_run(run);
}
