#include "analysis/compare/setup.h"

#include <string.h>

#include "analysis/insight/build_flags.h"
#include "analysis/insight/wording.h"
#include "base/containers.h"
#include "base/path.h"

/* The kernel's figures differ if one is this many times the other, and they are this far apart. */
#define KERNEL_RATIO 1.25
#define LEAST_KERNEL_SHARE_OF_RUN 0.05
#define LEAST_PAGE_FAULTS 10000

static const struct {
    const char *key, *label;
    SetupPart part; /* 0 for what only a comparison lists */
    const char *word;
} FIELDS[] = {
    {"compiler", "Compiler", SETUP_BUILD, "compiler"},
    {"flags", "Flags", SETUP_BUILD, "flags"},
    {"threads", "Threads", SETUP_THREADS, "threads"},
    {"processes", "Processes", SETUP_LAUNCH, "processes"},
    {"nodes", "Nodes", SETUP_LAUNCH, "nodes"},
    {"host", "Host"},
    {"cpu", "CPU", SETUP_MACHINE, "CPU"},
    {"architecture", "Architecture"},
    {"microarchitecture", "Microarchitecture"},
    {"os", "Operating system"},
    {"executable", "Executable", SETUP_BUILD, "executable"},
    {"command", "Command", SETUP_LAUNCH, "command"},
    {"commit_id", "Commit", SETUP_COMMIT, "commit"},
    {"branch", "Branch"},
    {"measure", "Measure"},
    {"tool", "Profiler"},
    {"tool_version", "Profiler version"},
};

static char *field_text(const Run *run, const char *key) {
    const RunField *field = run_field(key);
    if (field->is_text)
        return g_strdup(RUN_TEXT(run, field));
    return is_known(RUN_NUMBER(run, field)) ? g_strdup_printf("%.0f", RUN_NUMBER(run, field)) : NULL;
}

char *setup_differences(const Run *a, const Run *b, guint parts) {
    const char *words[G_N_ELEMENTS(FIELDS) + 1] = {NULL};
    guint count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        if (!(parts & FIELDS[i].part))
            continue;
        g_autofree char *one = field_text(a, FIELDS[i].key), *other = field_text(b, FIELDS[i].key);
        if (one && other && !g_str_equal(one, other))
            words[count++] = FIELDS[i].word;
    }
    return count ? g_strjoinv(", ", (char **)words) : NULL;
}

gboolean runs_are_alike(const Run *a, const Run *b) {
    if (runs_are_repeats(a, b))
        return TRUE;
    g_autofree char *differences =
        setup_differences(a, b, SETUP_BUILD | SETUP_MACHINE | SETUP_LAUNCH | SETUP_COMMIT);
    return a->executable && b->executable && !differences;
}

/* "app" for "main/app (2)" or "app-04"; but "O2" and "gcc13" are whole. The caller frees it. */
static char *name_stem(const Run *run) {
    g_autoptr(GRegex) counter = g_regex_new("(?:(?:^|[ #._(-]+|(?<=run|rep))[0-9]+\\)?)+$", 0, 0, NULL);
    return g_regex_replace_literal(counter, base_name(run->name ?: ""), -1, 0, "", 0, NULL);
}

gboolean runs_look_like_repeats(const Run *a, const Run *b) {
    /* A thread or process with little work is sampled in one repeat and not in the next. */
    gboolean are_stated =
        is_known(a->repeat) && is_known(b->repeat) && g_strcmp0(a->command, b->command) == 0;
    g_autofree char *differences = setup_differences(
        a, b, SETUP_BUILD | SETUP_MACHINE | SETUP_COMMIT | (are_stated ? 0 : SETUP_LAUNCH | SETUP_THREADS));
    g_autofree char *one = name_stem(a), *other = name_stem(b);
    return ((a->executable && b->executable) || (a->command && b->command)) && !differences &&
           g_strcmp0(a->unit, b->unit) == 0 && g_str_equal(one, other);
}

/* Repeats ought to agree. Where they do not, the column shows each value that they have. */
static char *column_text(const Comparison *comparison, const Column *column, const char *key) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint run = column->first; run < column->first + column->count; run++) {
        g_autofree char *text = field_text(comparison_run(comparison, run), key);
        if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_ptr_array_add(texts, g_steal_pointer(&text));
    }
    g_ptr_array_add(texts, NULL);
    return texts->len > 1 ? g_strjoinv(" / ", (char **)texts->pdata) : NULL;
}

static void add_flag_changes(SetupDifference *difference, guint baseline) {
    char **texts = (char **)difference->values->pdata;
    difference->added = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    difference->removed = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < difference->values->len; i++) {
        g_ptr_array_add(difference->added, flags_missing_from(texts[i], texts[baseline]));
        g_ptr_array_add(difference->removed, flags_missing_from(texts[baseline], texts[i]));
    }
}

/* A value that one report gives and another does not is no known difference. */
static gboolean known_values_differ(const GPtrArray *texts) {
    const char *first = NULL;
    for (guint i = 0; i < texts->len; i++) {
        first = first ? first : texts->pdata[i];
        if (texts->pdata[i] && !g_str_equal(first, texts->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static void clear_difference(gpointer data) {
    SetupDifference *difference = data;
    g_ptr_array_unref(difference->values);
    g_clear_pointer(&difference->added, g_ptr_array_unref);
    g_clear_pointer(&difference->removed, g_ptr_array_unref);
}

KernelUse column_kernel_use(const Comparison *comparison, const Column *column) {
    KernelUse use = {0};
    for (guint position = column->first; position < column->first + column->count; position++) {
        use.unsampled_s += comparison_run(comparison, position)->unsampled_system_s / column->count;
        use.page_faults += comparison_run(comparison, position)->page_faults / column->count;
    }
    return use;
}

static gboolean are_far_apart(double a, double b, double least) {
    return fabs(a - b) > least && fmax(a, b) > KERNEL_RATIO * fmin(a, b);
}

gboolean kernel_time_differs(const Comparison *comparison, const Column *column) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    return comparison->in_seconds && are_far_apart(column_kernel_use(comparison, baseline).unsampled_s,
                                                   column_kernel_use(comparison, column).unsampled_s,
                                                   LEAST_KERNEL_SHARE_OF_RUN * baseline->total.mean);
}

gboolean page_faults_differ(const Comparison *comparison, const Column *column) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    return are_far_apart(column_kernel_use(comparison, baseline).page_faults,
                         column_kernel_use(comparison, column).page_faults, LEAST_PAGE_FAULTS);
}

static void add_kernel_differences(GArray *differences, const Comparison *comparison) {
    g_autoptr(GPtrArray) times = g_ptr_array_new_with_free_func(g_free),
                         faults = g_ptr_array_new_with_free_func(g_free);
    gboolean times_differ = FALSE, faults_differ = FALSE;
    for (guint i = 0; i < comparison->columns->len; i++) {
        const Column *column = comparison_column(comparison, i);
        KernelUse use = column_kernel_use(comparison, column);
        g_ptr_array_add(times,
                        is_known(use.unsampled_s) ? g_strdup(seconds_phrase(use.unsampled_s).text) : NULL);
        g_ptr_array_add(
            faults, is_known(use.page_faults) ? g_strdup(amount_phrase(use.page_faults, NULL).text) : NULL);
        times_differ |= kernel_time_differs(comparison, column);
        faults_differ |= page_faults_differ(comparison, column);
    }
    if (times_differ)
        g_array_append_vals(
            differences,
            &(SetupDifference){"unsampled_system_s", "Kernel time, not sampled", g_steal_pointer(&times)}, 1);
    if (faults_differ)
        g_array_append_vals(differences,
                            &(SetupDifference){"page_faults", "Page faults", g_steal_pointer(&faults)}, 1);
}

GArray *comparison_differences(const Comparison *comparison) {
    GArray *differences = array_new_with_clear(sizeof(SetupDifference), clear_difference);
    add_kernel_differences(differences, comparison);
    for (size_t field = 0; field < G_N_ELEMENTS(FIELDS); field++) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 0; i < comparison->columns->len; i++)
            g_ptr_array_add(texts,
                            column_text(comparison, comparison_column(comparison, i), FIELDS[field].key));
        if (!known_values_differ(texts))
            continue;
        SetupDifference difference = {FIELDS[field].key, FIELDS[field].label, g_steal_pointer(&texts)};
        if (g_str_equal(difference.key, "flags"))
            add_flag_changes(&difference, comparison->options.baseline);
        g_array_append_val(differences, difference);
    }
    return differences;
}
