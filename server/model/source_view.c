#include "model/source_view.h"

#include <string.h>

#include "model/code_kind.h"
#include "model/derive.h"
#include "model/evidence.h"
#include "model/keys.h"

static void add_value(Row *row, MetricId coverage, const Stacks *stacks, const StackValue *value) {
    row_set(row, coverage, known_or(row_get(row, coverage), 0) + 100 * value->value / stacks->whole);
    if (value->thread == NO_THREAD)
        return;
    /* Values come thread by thread. */
    GArray *times = row->thread_times;
    ThreadTime *last = times ? &g_array_index(times, ThreadTime, times->len - 1) : NULL;
    if (last && last->thread == value->thread)
        last->time_s += value->value * stacks->value_s;
    else
        row_add_thread_time(row, value->thread, value->value * stacks->value_s);
}

static Row *add_function(Run *run, const Routine *routine) {
    Row *row = run_add_function(run, routine->module, routine->name);
    row_add_region(row, (Region){run_text(run, routine->file), routine->line, routine->line});
    row_set(row, METRIC_COVERAGE, 0);
    categories_add(&row->categories, code_category(row->module, row->name), 100);
    return row;
}

static void derive_functions(Run *run, Stacks *stacks) {
    g_autofree guint32 *symbols = g_new0(guint32, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        guint above = symbols[node_parent(stacks, node)];
        gboolean is_within =
            node_site(stacks, node)->is_inlined && above && node_routine(stacks, above)->name;
        symbols[node] = is_within ? above : node;
    }
    g_autofree Row **rows = g_new0(Row *, stacks->routines->len);
    for (guint i = 0; i < stacks->values->len; i++) {
        guint routine = node_site(stacks, symbols[value_at(stacks, i)->node])->routine;
        if (!rows[routine])
            rows[routine] = add_function(run, routine_at(stacks, routine));
        add_value(rows[routine], METRIC_COVERAGE, stacks, value_at(stacks, i));
    }
    for (guint i = 0; i < stacks->sites->len; i++) {
        CallSite *site = &g_array_index(stacks->sites, CallSite, i);
        if (!site->is_inlined && rows[site->routine])
            site->function = rows[site->routine]->id;
    }
    if (run->thread_list->len == 0)
        run->profiled_s = known_or(run->profiled_s, stacks->whole * stacks->value_s);
}

void derive_from_stacks(Run *run) {
    Stacks *stacks = run->call_stacks;
    if (run->functions->len == 0)
        derive_functions(run, stacks);
    if (run->unit)
        run->amount = stacks->whole;
    g_autofree double *totals = stacks_total_values(stacks, NO_THREAD);
    double cut = 0;
    for (guint node = 1; node < stacks->nodes->len; node++)
        if (node_parent(stacks, node) == ROOT_NODE && !node_routine(stacks, node)->name)
            cut += totals[node];
    run->cut_stacks_percent = run_has_callers(run) && cut > 0 ? 100 * cut / stacks->whole : MISSING;
}

typedef struct {
    double *routines; /* by index */
    double *loops;    /* by Row.id */
} Totals;

/* A stack counts once for each routine and loop on it, however deep the recursion. */
static Totals totals_of(const Run *run, const Stacks *stacks, guint thread) {
    guint routines = stacks->routines->len, slots = routines + run->loops->len + 1;
    double *sums = g_new0(double, slots);
    g_autofree double *totals = stacks_total_values(stacks, thread);
    g_autofree guint32 *outermost = g_new0(guint32, slots), *ends = stacks_subtree_ends(stacks);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        const CallSite *site = node_site(stacks, node);
        guint slot = site->loop ? routines + site->loop : site->routine;
        if (outermost[slot] && node < ends[outermost[slot]])
            continue;
        outermost[slot] = node;
        sums[slot] += totals[node];
    }
    for (guint i = 0; i < stacks->calls->len; i++) {
        const CallEdge *call = &g_array_index(stacks->calls, CallEdge, i);
        guint caller = site_at(stacks, call->site)->routine;
        if (caller != call->callee)
            sums[caller] += call->value;
        if (caller != call->callee && call->is_recursive)
            sums[call->callee] -= call->value;
    }
    /* A tool that marks no recursion counts routines that call one another once a round. */
    for (guint i = 0; stacks->calls->len && i < routines; i++)
        sums[i] = CLAMP(sums[i], 0, totals[ROOT_NODE]);
    return (Totals){sums, sums + routines};
}

static Run *view_without_rows(const Run *run, Stacks *stacks) {
    Run *view = run_new();
    view->id = run->id;
    view->revision = run->revision;
    view->report_id = run->report_id;
    view->report_runs = run->report_runs;
    view->imported_at = run_text(view, run->imported_at);
    view->profiled_inferred = run->profiled_inferred;
    view->categories = categories_copy(run->categories);
    view->call_stacks = stacks_ref(stacks);
    run_copy_fields(view, run);
    for (guint i = 0; i < run->tags->len; i++)
        g_ptr_array_add(view->tags, (gpointer)run_text(view, g_ptr_array_index(run->tags, i)));
    for (guint i = 0; i < run->warnings->len; i++)
        g_ptr_array_add(view->warnings, (gpointer)run_text(view, g_ptr_array_index(run->warnings, i)));
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        Thread *copy = run_add_thread(view, NULL, NULL, NULL);
        *copy = *thread;
        copy->node = run_text(view, thread->node);
        copy->process = run_text(view, thread->process);
        copy->name = run_text(view, thread->name);
        copy->categories = categories_copy(thread->categories);
    }
    return view;
}

/* Returns the rows by routine: NULL for one that is borrowed, or on no stack. */
static Row **add_source_functions(Run *view, const Run *run, const guint32 *sources) {
    const Stacks *stacks = view->call_stacks;
    Row **rows = g_new0(Row *, stacks->routines->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        const CallSite *site = node_site(stacks, node);
        if (sources[node] != node || rows[site->routine] || !routine_at(stacks, site->routine)->name)
            continue;
        Row *row = rows[site->routine] = add_function(view, routine_at(stacks, site->routine));
        const Row *symbol = site->function ? run_function(run, site->function - 1) : NULL;
        if (symbol)
            row->compile_options = run_text(view, symbol->compile_options);
        if (symbol && symbol->categories) {
            g_array_unref(row->categories);
            row->categories = categories_copy(symbol->categories);
        }
    }
    return rows;
}

/* Where a loop of borrowed code is placed at the line that used it, it belongs to that line's function, and
 * lies within the loops around the line. Fills both arrays, which are by Row.id. */
static void adopt_borrowed_loops(const Stacks *stacks, Row *const *functions, const guint32 *sources,
                                 Row **holders, guint32 *parents) {
    g_autofree guint32 *own_loops = g_new0(guint32, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        const CallSite *site = node_site(stacks, node), *user = node_site(stacks, sources[node]);
        if (sources[node] != node)
            own_loops[node] = site->loop && site->routine == user->routine
                                  ? site->loop
                                  : own_loops[node_parent(stacks, node)];
        if (!site->loop || holders[site->loop] || !site->file || site->line != user->line ||
            g_strcmp0(site->file, user->file) != 0)
            continue;
        holders[site->loop] = functions[user->routine];
        parents[site->loop] = own_loops[node];
    }
}

/* `adopters` is by Row.id. Only a nest whose top is not adopted takes in another loop, so that stacks which
 * contradict the rows cannot lead in a circle. */
static void nest_loops(Run *view, const Run *run, const guint32 *adopters) {
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *parent = run_loop(run, i)->parent;
        if (parent && run_loop(view, parent->id - 1)->function == run_loop(view, i)->function)
            run_loop(view, i)->parent = run_loop(view, parent->id - 1);
    }
    for (guint i = 0; i < run->loops->len; i++) {
        if (run_loop(run, i)->parent || !adopters[i + 1])
            continue;
        Row *adopter = run_loop(view, adopters[i + 1] - 1), *top = adopter;
        while (top->parent && !adopters[top->id])
            top = top->parent;
        if (!adopters[top->id] && adopter->function == run_loop(view, i)->function)
            run_loop(view, i)->parent = adopter;
    }
}

static void add_loops(Run *view, const Run *run, Row *const *functions, const guint32 *sources) {
    const Stacks *stacks = view->call_stacks;
    g_autofree Row **holders = g_new0(Row *, run->loops->len + 1);
    for (guint i = 0; i < stacks->sites->len; i++)
        if (!holders[site_at(stacks, i)->loop])
            holders[site_at(stacks, i)->loop] = functions[site_at(stacks, i)->routine];
    g_autofree guint32 *parents = g_new0(guint32, run->loops->len + 1);
    adopt_borrowed_loops(stacks, functions, sources, holders, parents);
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        Row *copy = run_add_loop(view, holders[loop->id], loop->module, loop->number);
        if (!copy->function)
            copy->name = run_text(view, loop->name);
        copy->nesting = loop->nesting;
        copy->level = loop->level;
        copy->limit = loop->limit;
        copy->compile_options = run_text(view, loop->compile_options);
        copy->bottlenecks = run_text(view, loop->bottlenecks);
        copy->evidence = loop->evidence ? evidence_ref(loop->evidence) : NULL;
        run_copy_regions(view, copy, loop);
        row_set(copy, METRIC_GFLOPS, row_get(loop, METRIC_GFLOPS));
        for (MetricId metric = FUNCTION_METRIC_COUNT; metric < METRIC_COUNT; metric++)
            row_set(copy, metric, row_get(loop, metric));
        row_set(copy, METRIC_SELF_COVERAGE, 0);
    }
    nest_loops(view, run, parents);
}

static void add_own_figures(Run *view, Row *const *functions, const guint32 *sources, gboolean with_callees) {
    const Stacks *stacks = view->call_stacks;
    g_autofree guint32 *loops = g_new0(guint32, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        guint loop = node_site(stacks, node)->loop;
        if (loop &&
            run_loop(view, loop - 1)->function == functions[node_site(stacks, sources[node])->routine])
            loops[node] = loop;
        else if (loop || sources[node] != node || with_callees)
            loops[node] = loops[node_parent(stacks, node)];
    }
    for (guint i = 0; i < stacks->values->len; i++) {
        const StackValue *value = value_at(stacks, i);
        Row *function = functions[node_site(stacks, sources[value->node])->routine];
        Row *loop = loops[value->node] ? run_loop(view, loops[value->node] - 1) : NULL;
        if (function)
            add_value(function, METRIC_COVERAGE, stacks, value);
        if (loop && (loop->function == function ||
                     (with_callees && function && g_str_equal(function->module, loop->module))))
            add_value(loop, METRIC_SELF_COVERAGE, stacks, value);
    }
}

static void set_totals(Run *view, const Run *run, Row *const *functions) {
    const Stacks *stacks = view->call_stacks;
    Totals totals = totals_of(run, stacks, NO_THREAD);
    for (guint i = 0; i < stacks->routines->len; i++)
        if (functions[i])
            functions[i]->total_coverage = 100 * totals.routines[i] / stacks->whole;
    for (guint i = 0; i < view->loops->len; i++)
        run_loop(view, i)->total_coverage = 100 * totals.loops[i + 1] / stacks->whole;
    g_free(totals.routines);
}

static void use_totals_as_figures(Run *view, const Run *run, Row *const *functions) {
    const Stacks *stacks = view->call_stacks;
    int longest = run_longest_thread(run);
    gboolean by_thread = longest != NO_NUMBER && stacks_have_threads(stacks);
    g_autofree double *on_longest = by_thread ? totals_of(run, stacks, (guint)longest).routines : NULL;
    for (guint i = 0; i < stacks->routines->len; i++) {
        if (!functions[i])
            continue;
        row_set(functions[i], METRIC_COVERAGE, functions[i]->total_coverage);
        if (on_longest)
            row_set(functions[i], METRIC_LONGEST_TIME, on_longest[i] * stacks->value_s);
    }
}

Run *source_view_new(const Run *run, Stacks *stacks, SourceFigures figures) {
    Run *view = view_without_rows(run, stacks);
    g_autofree guint32 *sources = stacks_source_nodes(stacks);
    g_autofree Row **functions = add_source_functions(view, run, sources);
    if (figures != SOURCE_TOTAL) {
        add_loops(view, run, functions, sources);
        add_own_figures(view, functions, sources, figures == SOURCE_LOOPS);
    }
    if (run_has_callers(run))
        set_totals(view, run, functions);
    if (figures == SOURCE_TOTAL)
        use_totals_as_figures(view, run, functions);

    run_derive_figures(view);
    for (guint i = 0; i < run_row_count(view); i++) {
        Row *row = run_row(view, i);
        row->is_by_source = TRUE;
        row->symbol_id = symbol_id(row->module, row->name);
        row->total_time_s = row->total_coverage / 100 * view->profiled_s;
        row->total_amount = amount_of(view, row->total_coverage);
    }
    for (guint i = 0; i < stacks->routines->len; i++)
        if (functions[i])
            memcpy(functions[i]->key, routine_at(stacks, i)->key, ROW_KEY_SIZE);
    for (guint i = 0; i < view->loops->len; i++)
        memcpy(run_loop(view, i)->key, run_loop(run, i)->key, ROW_KEY_SIZE);
    return view;
}
