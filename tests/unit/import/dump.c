/* The text of golden files. Numbers have six digits, so that the last bits of a sum do not matter. */
#include "import/importing.h"
#include "model/detail.h"
#include "model/stacks.h"

static void dump_text(GString *out, const char *key, const char *text) {
    if (!text || !*text)
        return;
    g_string_append_printf(out, " %s=", key);
    json_append_text(out, text);
}

static void dump_number(GString *out, const char *key, double number) {
    if (is_known(number))
        g_string_append_printf(out, " %s=%.6g", key, fabs(number) < 1e-7 ? 0 : number);
}

static void dump_categories(GString *out, const Categories *categories) {
    for (guint i = 0; categories && i < categories->len; i++) {
        const CategoryShare *share = &g_array_index(categories, CategoryShare, i);
        g_string_append_printf(out, " [%s %.6g%%]", share->name, share->percent);
    }
}

static void dump_row_texts(GString *out, const Row *row) {
    dump_text(out, "name", row->name);
    dump_text(out, "module", row->module);
    dump_text(out, "link_name", row->link_name);
    dump_text(out, "compile_options", row->compile_options);
    dump_text(out, "bottlenecks", row->bottlenecks);
    for (guint i = 0; i < row_region_count(row); i++) {
        const Region *region = row_region(row, i);
        g_string_append_printf(out, " @%s:%d-%d", region->file ? region->file : "", region->first_line,
                               region->last_line);
    }
}

static void dump_row(GString *out, const Row *row) {
    g_string_append_printf(out, "  %s %u", row->kind == ROW_LOOP ? "loop" : "function", row->id);
    dump_number(out, "number", row->number == NO_NUMBER ? MISSING : (double)row->number);
    if (row->kind == ROW_LOOP) {
        dump_number(out, "function", row->function ? row->function->id : MISSING);
        dump_number(out, "parent", row->parent ? row->parent->id : MISSING);
        dump_text(out, "level", LEVEL_NAMES[row->level]);
        dump_text(out, "nesting", NESTING_NAMES[row->nesting]);
    }
    dump_row_texts(out, row);
    g_string_append(out, "\n   ");
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        dump_number(out, METRICS[metric].key, row_get(row, metric));
    dump_categories(out, row->categories);
    for (guint i = 0; row->thread_times && i < row->thread_times->len; i++) {
        const ThreadTime *time = &g_array_index(row->thread_times, ThreadTime, i);
        g_string_append_printf(out, " t%u=%.6g", time->thread, time->time_s);
    }
    g_string_append_c(out, '\n');
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        if (row_detail(row, part))
            g_string_append_printf(out, "    %s %s\n", DETAIL_NAMES[part], row_detail(row, part));
}

static void dump_thread(GString *out, guint index, const Thread *thread) {
    g_string_append_printf(out, "  thread t%u", index);
    dump_text(out, "node", thread->node);
    dump_text(out, "process", thread->process);
    dump_text(out, "name", thread->name);
    dump_number(out, "rank", thread->rank == NO_NUMBER ? MISSING : thread->rank);
    dump_number(out, "time_s", thread->time_s);
    dump_categories(out, thread->categories);
    g_string_append_c(out, '\n');
}

static void dump_site(GString *out, const Stacks *stacks, const CallSite *site) {
    const char *name = routine_at(stacks, site->routine)->name;
    g_string_append_printf(out, "%s%s", name ? name : UNKNOWN_CALLERS_LABEL,
                           site->is_inlined ? " inlined" : "");
    dump_number(out, "loop", site->loop ? site->loop : MISSING);
    if (site->file)
        g_string_append_printf(out, " @%s:%d", site->file, site->line);
}

static void dump_stacks(GString *out, const Stacks *stacks) {
    g_autofree double *own = stacks_own_values(stacks, NO_THREAD);
    g_autofree int *depths = g_new0(int, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        depths[node] = depths[node_parent(stacks, node)] + 1;
        g_string_append_printf(out, "  frame%*s", 2 * depths[node] - 1, "");
        dump_site(out, stacks, node_site(stacks, node));
        dump_number(out, "own", own[node] > 0 ? own[node] : MISSING);
        g_string_append_c(out, '\n');
    }
    for (guint i = 0; i < stacks->calls->len; i++) {
        const CallEdge *call = &g_array_index(stacks->calls, CallEdge, i);
        dump_site(g_string_append(out, "  call from "), stacks, site_at(stacks, call->site));
        dump_text(out, "callee", routine_at(stacks, call->callee)->name);
        dump_number(out, "count", call->count);
        dump_number(out, "value", call->value);
        g_string_append(out, call->is_recursive ? " recursive\n" : "\n");
    }
}

static void dump_run(GString *out, const Run *run, gboolean with_name) {
    g_string_append(out, "run");
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        if (!field->is_text)
            dump_number(out, field->key, RUN_NUMBER(run, field));
        else if (with_name || !g_str_equal(field->key, "name"))
            dump_text(out, field->key, RUN_TEXT(run, field));
    g_string_append(out, run->profiled_inferred ? " profiled_inferred" : "");
    for (guint i = 0; i < run->tags->len; i++)
        dump_text(out, "tag", g_ptr_array_index(run->tags, i));
    dump_categories(out, run->categories);
    g_string_append_c(out, '\n');
    for (guint i = 0; i < run->warnings->len; i++)
        g_string_append_printf(out, "  warning %s\n", (const char *)g_ptr_array_index(run->warnings, i));
    for (guint i = 0; i < run->thread_list->len; i++)
        dump_thread(out, i, run_thread(run, i));
    for (guint i = 0; i < run->functions->len; i++)
        dump_row(out, run_function(run, i));
    for (guint i = 0; i < run->loops->len; i++)
        dump_row(out, run_loop(run, i));
    if (run->call_stacks)
        dump_stacks(out, run->call_stacks);
}

char *dump_report(const Report *report, gboolean with_run_names) {
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < report->runs->len; i++)
        dump_run(out, report_run(report, i), with_run_names);
    return g_string_free(out, FALSE);
}
