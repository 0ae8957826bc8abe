#include "import/perf/script_runs.h"

#include <string.h>

#include "base/date.h"
#include "base/path.h"
#include "import/perf/frame_tree.h"

enum {
    FEW_SAMPLES = 100,
    FEW_TASKS = 50,
};

static const char *header_text(Run *run, const Script *script, const char *key) {
    return run_text(run, g_hash_table_lookup(script->header, key));
}

static void describe_run(Run *run, const Script *script) {
    run->tool = run_text(run, "perf");
    run->tool_version = header_text(run, script, "perf version");
    run->host = header_text(run, script, "hostname");
    run->cpu = header_text(run, script, "cpudesc");
    run->architecture = header_text(run, script, "arch");
    const char *program = tasks_busiest_program(script->tasks);
    run->executable = program ? run_text(run, base_name(program)) : NULL;
    run->wall_s = tasks_wall_time(script->tasks);
    run->page_faults = script->outcome.page_faults;
    run->unsampled_system_s = script->excludes_kernel ? script->outcome.system_s : MISSING;

    const char *release = g_hash_table_lookup(script->header, "os release");
    const char *captured = g_hash_table_lookup(script->header, "captured on");
    const char *dashes = strstr(script->command->str, " -- ");
    g_autofree char *os = release ? g_strconcat("Linux ", release, NULL) : NULL;
    g_autofree char *date = captured ? date_parse(captured, NULL) : NULL;
    run->os = run_text(run, os);
    run->date = run_text(run, date);
    run->command = dashes ? run_text(run, dashes + strlen(" -- ")) : NULL;
}

static void add_threads(Run *run, const Profile *profile) {
    for (guint i = 0; i < profile->threads->len; i++) {
        const ProfileThread *thread = g_ptr_array_index(profile->threads, i);
        g_autofree char *process =
            thread->process == NO_PROCESS ? NULL : g_strdup_printf("%d", thread->process);
        g_autofree char *name = g_strdup_printf("%d", thread->id);
        run_add_thread(run, run->host, process, name)->time_s = thread->weight * profile->seconds_per_weight;
    }
}

/* What each function spent on each thread on MPI's behalf, such as the kernel's polling or a message's
 * memcpy. */
typedef struct {
    IdMap ids;
    GArray *weights; /* double */
} MpiWork;

static guint64 work_id(const ProfileFunction *function, guint thread) {
    return hash_mix(hash_mix(0, GPOINTER_TO_SIZE(function)), thread);
}

static void find_mpi_work(const FrameTree *tree, MpiWork *work) {
    g_autofree guint8 *in_mpi = g_new0(guint8, tree->nodes->len);
    for (guint node = TREE_FIRST_NODE; node < tree->nodes->len; node++) {
        CodeKind kind = tree_frame(tree, frame_node(tree, node)->frame)->function->kind;
        in_mpi[node] = kind == CODE_MPI || (kind != CODE_PROGRAM && in_mpi[frame_node(tree, node)->parent]);
    }
    for (guint i = 0; i < tree->tallies->len; i++) {
        const TreeTally *tally = tree_tally(tree, i);
        if (!in_mpi[tally->node])
            continue;
        const ProfileFunction *function = tree_frame(tree, frame_node(tree, tally->node)->frame)->function;
        guint index = id_map_add(&work->ids, work_id(function, tally->thread));
        g_array_index(g_array_set_size(work->weights, work->ids.count), double, index) += tally->weight;
    }
}

static double mpi_weight(const MpiWork *work, const ProfileFunction *function, guint thread) {
    guint index = work ? id_map_find(&work->ids, work_id(function, thread)) : NO_INDEX;
    return index == NO_INDEX ? 0 : g_array_index(work->weights, double, index);
}

static void add_shares(Categories **categories, const char *category, double percent, double mpi_percent) {
    const double rounding = 1e-9;
    categories_add(categories, CATEGORY_MPI, mpi_percent);
    if (percent - mpi_percent > rounding)
        categories_add(categories, category, percent - mpi_percent);
}

static void add_row(const Profile *profile, ProfileFunction *function, const MpiWork *work, Run *run) {
    Row *row = function->row = run_add_function(run, base_name(function->module), function->symbol);
    const char *category = code_category(row->module, function->symbol);

    const AddressTally *hits = (const AddressTally *)(gpointer)function->hits->data;
    double samples = 0, all_for_mpi = 0;
    guint threads = 0;
    for (guint i = 0; i < function->hits->len; threads++) {
        const ProfileThread *thread = g_ptr_array_index(profile->threads, hits[i].thread);
        double weight = 0;
        for (; i < function->hits->len && hits[i].thread == thread->index; i++) {
            weight += hits[i].weight;
            samples += hits[i].samples;
        }
        double for_mpi = MIN(mpi_weight(work, function, thread->index), weight);
        all_for_mpi += for_mpi;
        if (!profile_has_threads(profile))
            continue;
        if (is_known(profile->seconds_per_weight))
            row_add_thread_time(row, thread->index, weight * profile->seconds_per_weight);
        add_shares(&run_thread(run, thread->index)->categories, category, 100 * weight / thread->weight,
                   100 * for_mpi / thread->weight);
    }
    add_shares(&row->categories, category, 100, all_for_mpi > 0 ? 100 * all_for_mpi / function->weight : 0);
    row_set(row, METRIC_COVERAGE, 100 * function->weight / profile->weight);
    row_set(row, METRIC_SAMPLES, samples);
    row_set(row, METRIC_THREADS, profile_has_threads(profile) ? threads : MISSING);
}

void profile_add_row(const Profile *profile, ProfileFunction *function, Run *run) {
    add_row(profile, function, NULL, run);
}

/* The unit is the event without its modifiers. */
static void set_unit(Run *run, const Profile *profile) {
    g_autoptr(GRegex) modifiers = g_regex_new(":[ukhpPGH]+$", G_REGEX_RAW, 0, NULL);
    g_autofree char *unit = g_regex_replace_literal(modifiers, profile->event, -1, 0, "", 0, NULL);
    run->unit = run_text(run, unit);
    run->amount = profile->has_periods ? profile->weight : run->amount;
}

void profile_add_rows(const Profile *profile, Run *run) {
    g_autoptr(GArray) weights = g_array_new(FALSE, TRUE, sizeof(double));
    MpiWork work = {.weights = weights};
    id_map_init(&work.ids, 0);
    find_mpi_work(profile->tree, &work);
    if (profile_has_threads(profile))
        add_threads(run, profile);
    for (guint i = 0; i < profile->functions->len; i++) {
        ProfileFunction *function = g_ptr_array_index(profile->functions, i);
        if (function->hits->len)
            add_row(profile, function, &work, run);
    }
    id_map_clear(&work.ids);
    run->samples = (double)profile->samples;
    run->profiled_inferred = profile->is_time_estimated;
    if (profile->counts_other_things)
        set_unit(run, profile);
    if (!profile_has_threads(profile))
        run->profiled_s = profile->weight * profile->seconds_per_weight;
}

/* `recorded_with` is perf's command line, or "". */
static const char *cut_stacks_remedy(const char *recorded_with) {
    if (strstr(recorded_with, "dwarf," G_STRINGIFY(MOST_STACK_BYTES)))
        return "Build with -fno-omit-frame-pointer and record with `--stacks fp`.";
    if (strstr(recorded_with, "dwarf"))
        return "Record with `--stack-bytes " G_STRINGIFY(
            MOST_STACK_BYTES) "`, or build with -fno-omit-frame-pointer and use `--stacks fp`.";
    return "Use `loopscope record` with its default stacks, or `perf record --call-graph dwarf`: they need "
           "no frame pointers.";
}

static void warn_of_stacks(Run *run, const Script *script, const Profile *profile) {
    const double least_notable_percent = 2;
    double cut =
        profile->tree->has_callers ? 100 * frame_tree_cut_weight(profile->tree) / profile->weight : 0;
    if (cut >= least_notable_percent)
        run_warn(
            run,
            "%.0f%% of the run has a stack that ends early, so the totals of outer functions are too low. %s",
            cut, cut_stacks_remedy(script->command->str));
}

static void warn_of_event(Run *run, const Profile *profile) {
    const char *event = *profile->event ? profile->event : "an unnamed event";
    if (profile->is_time_estimated)
        run_warn(
            run,
            "Shares are of %s, and times are estimated from the gaps between samples. For measured times, "
            "record with `-e cpu-clock` and keep the period in the output.",
            event);
    else if (!is_known(profile->seconds_per_weight))
        run_warn(run, "Shares are of %s, and the run has no times. Record with `-e cpu-clock` to get them.",
                 event);
    if (profile->absurd_periods)
        run_warn(run,
                 "Samples with a period over 100 times that of all others were counted as ordinary ones: %u.",
                 profile->absurd_periods);
    if (!profile_has_threads(profile) && is_known(profile->seconds_per_weight))
        run_warn(run, "The samples name no thread, so times are those of all threads together. `perf script "
                      "-F +tid` names them.");
    if (profile->samples < FEW_SAMPLES)
        run_warn(run,
                 "The run has too few samples for its shares to be trusted: %" G_GUINT64_FORMAT
                 ". Give the program more work, or sample more often.",
                 profile->samples);
}

static void warn_of_threads(Run *run, const Script *script) {
    const double least_notable_share = 0.05, least_notable_s = 0.25;
    if (tasks_reseated_share(script->tasks) >= least_notable_share)
        run_warn(
            run,
            "Threads and processes that ran one after another count as one, so that their times add up.");
    /* Each hides less than one sample's worth of time. */
    if ((double)tasks_unsampled(script->tasks) >= least_notable_share * run->samples + FEW_TASKS)
        run_warn(run,
                 "%" G_GUINT64_FORMAT
                 " threads or processes ended before their first sample, so their work is "
                 "missing. Sample more often (-F).",
                 tasks_unsampled(script->tasks));
    int longest = run_longest_thread(run);
    double most = longest == NO_NUMBER ? MISSING : run_thread(run, (guint)longest)->time_s;
    double elapsed = script->last_sample_s - script->first_sample_s;
    /* A run that has its wall time is cautioned by that. */
    if (!is_known(run->wall_s) && !is_known(script->outcome.cut_after_s) &&
        elapsed > 2 * most + least_notable_s)
        run_warn(run,
                 "The program took %.2f s, but no thread was sampled for more than %.2f s. Time %s is not "
                 "sampled.%s",
                 elapsed, most,
                 script->excludes_kernel ? "in the kernel, asleep or waiting for a core"
                                         : "asleep or waiting for a core",
                 run->thread_list->len == 1
                     ? ""
                     : " If threads ran one after another, `perf script --show-task-events` lets their times "
                       "add up.");
}

static void warn_of_text(Run *run, const Script *script) {
    const double least_notable_share = 0.002;
    if (script->unread_lines)
        run_warn(run,
                 "Lines that are not samples were skipped: %" G_GUINT64_FORMAT
                 ", starting at line %" G_GUINT64_FORMAT ".",
                 script->unread_lines, script->first_unread_line);
    if (script->moduleless_samples)
        run_warn(run, "Some samples name only inlined functions, so their module is unknown. "
                      "`perf script --no-inline` names it.");
    if ((double)script->lost_events >= least_notable_share * run->samples)
        run_warn(run, "perf lost %" G_GUINT64_FORMAT " events, so times are too low. Sample less often.",
                 script->lost_events);
    else if (script->lost_percent > 0)
        run_warn(run, "perf lost %.3g%% of the samples, so times are too low. Sample less often.",
                 script->lost_percent);
}

static void warn_of_outcome(Run *run, const RecorderOutcome *outcome) {
    if (is_known(outcome->cut_after_s))
        run_warn(run,
                 "The recording reached its limit on size after %.0f s, so this is only the start of the "
                 "command's work. Lower --frequency, or use --stacks fp or none.",
                 outcome->cut_after_s);
    else if (was_interrupted(outcome->wait_status))
        run_warn(run, INTERRUPTED_WARNING);
}

static int by_number(gconstpointer a, gconstpointer b) {
    return *(const int *)a - *(const int *)b;
}

static void add_ranks(Run *run, const Script *script, const Profile *profile) {
    const LocalRanks *local = &script->outcome.local;
    const char *program = tasks_busiest_program(script->tasks);
    if (!local->ranks && program && is_launcher(program))
        run_warn(run, "This is the launcher's own time. " RECORD_EACH_RANK);
    if (!local->ranks)
        return;
    for (guint i = 0; i < run->thread_list->len; i++)
        run_thread(run, i)->rank =
            tasks_rank(script->tasks, ((const ProfileThread *)profile->threads->pdata[i])->process);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GList) values = g_hash_table_get_values(local->ranks);
    for (const GList *value = values; value; value = value->next)
        g_array_append_vals(ranks, &(int){GPOINTER_TO_INT(value->data) - 1}, 1);
    g_array_sort(ranks, by_number);
    g_autofree char *absent = absent_ranks_phrase(ranks, local->size);
    if (absent)
        run_warn(run, "This is only part of the job: %s not on this machine. " RECORD_EACH_RANK, absent);
}

void script_add_runs(const Script *script, const char *name, Report *report) {
    for (guint i = 0; i < script->profiles->len; i++) {
        const Profile *profile = g_ptr_array_index(script->profiles, i);
        g_autofree char *with_event = g_strdup_printf("%s (%s)", name, profile->event);
        Run *run = report_add_run(report, script->profiles->len > 1 ? with_event : name);
        describe_run(run, script);
        profile_add_rows(profile, run);
        add_ranks(run, script, profile);
        warn_of_outcome(run, &script->outcome);
        warn_of_event(run, profile);
        warn_of_stacks(run, script, profile);
        warn_of_threads(run, script);
        warn_of_text(run, script);
    }
}
